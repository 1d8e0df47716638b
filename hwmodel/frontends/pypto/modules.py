"""The vendor's modules, by the names that programs import."""

from types import ModuleType
from typing import Any

from hwmodel.base.findings import KernelValueError, ParserError, ParserSyntaxError, ParserTypeError
from hwmodel.frontends.pypto import pl
from hwmodel.frontends.pypto.platform import PlatformInfo, get_platform_info
from hwmodel.frontends.pypto.types.tiling import TilingKeyField, TilingKeySchema


def _module(name: str, *members: Any, **named: Any) -> ModuleType:
    module = ModuleType(name)
    vars(module).update({member.__name__: member for member in members}, **named)
    return module


_ERRORS = (ParserError, ParserSyntaxError, ParserTypeError)
# No public source says which rule raises which of these, so each catches every broken rule.
_LATER_ERRORS = dict.fromkeys(
    ["NotSupported", "InvalidArgument", "InvalidOperation", "InvalidShape", "InvalidType", "InvalidVal"],
    KernelValueError,
)
_SMALL_MODULES = [
    _module("pypto_pro.runtime.tilingkey", TilingKeyField, TilingKeySchema),
    _module("pypto_pro.runtime.platform", PlatformInfo, get_platform_info),
    _module("pypto_pro._errors", *_ERRORS, **_LATER_ERRORS),
    _module("pypto_pro.language.parser.diagnostics", *_ERRORS),
    _module("pypto_pro.language.parser.diagnostics._exceptions", *_ERRORS),
]
MODULES = {"pypto_pro.language": pl} | {module.__name__: module for module in _SMALL_MODULES}
