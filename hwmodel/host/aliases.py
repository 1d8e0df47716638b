"""The vendor's import names. They exist only in a process that asks for them, so no real install is shadowed."""

import importlib
import importlib.util
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import TYPE_CHECKING, Any

from hwmodel.host import queue
from hwmodel.host.patching import set_attribute, set_item

if TYPE_CHECKING:
    from hwmodel.chip.schema import Chip


@dataclass(eq=False)
class _Request:
    modules: Mapping[str, ModuleType]
    chip: "Callable[[], Chip]"
    lasting: bool


_requests: list[_Request] = []  # a later one overrides an earlier one
_undo = ExitStack()


def install(modules: Mapping[str, ModuleType], chip: "Callable[[], Chip]") -> None:
    """Make `modules` importable by their keys for good, and give torch an npu device that is `chip()`."""
    request = _Request(dict(modules), chip, lasting=True)
    for earlier in [earlier for earlier in _requests if earlier.lasting]:
        request.modules = {**earlier.modules, **modules}
        _requests.remove(earlier)
    _requests.append(request)
    _refresh()


@contextmanager
def installed(modules: Mapping[str, ModuleType], chip: "Callable[[], Chip]") -> Iterator[None]:
    """Like `install`, until the block ends."""
    request = _Request(dict(modules), chip, lasting=False)
    _requests.append(request)
    try:
        _refresh()
        with queue.restoring():
            yield
    finally:
        _requests.remove(request)
        _refresh()


def _refresh() -> None:
    _undo.close()
    if not _requests:
        return
    modules = {"pypto": _PYPTO} | {name: module for request in _requests for name, module in request.modules.items()}
    for name in modules:
        _publish(name, modules)
    finder = _TorchFinder()
    sys.meta_path.insert(0, finder)
    _undo.callback(sys.meta_path.remove, finder)
    if sys.modules.get("torch") is not None:
        _attach_device()


def _publish(name: str, modules: dict[str, ModuleType]) -> ModuleType:
    module = modules[name] if name in modules else _packages.setdefault(name, _package(name))
    set_item(_undo, sys.modules, name, module)
    parent, _, child = name.rpartition(".")
    if parent:
        set_attribute(_undo, _publish(parent, modules), child, module)
    return module


def _package(name: str) -> ModuleType:
    return importlib.util.module_from_spec(ModuleSpec(name, None, is_package=True))


@contextmanager
def _options(**compiler_options: object) -> Iterator[None]:
    """Settings of PyPTO's tensor-graph compiler, which a PyPTO Pro kernel does not go through."""
    yield


_packages: dict[str, ModuleType] = {}  # kept, so that a name imported earlier stays the same object
_PYPTO = _package("pypto")
vars(_PYPTO)["options"] = _options


def _attach_device() -> None:
    from hwmodel.host import device, npu

    device.attach(_undo, _requests[-1].chip)
    for package in ("torch.npu", "torch_npu.npu"):
        set_item(_undo, sys.modules, f"{package}.npugraph_ex", npu.npugraph_ex)
        set_item(_undo, sys.modules, f"{package}.npugraph_ex.scope", npu.npugraph_ex.scope)


class _TorchFinder:
    """Attaches the device once torch has been imported. Importing torch_npu imports torch, as the real one does."""

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        if name == "torch_npu":
            return ModuleSpec(name, _TorchNpuLoader())  # type: ignore[arg-type]
        if name != "torch":
            return None
        others = (finder.find_spec(name, path, target) for finder in sys.meta_path if finder is not self)
        spec = next(filter(None, others), None)
        if spec is not None:
            spec.loader = _TorchLoader(spec.loader)  # type: ignore[assignment]
        return spec


class _TorchLoader:
    def __init__(self, loader: Any) -> None:
        self._loader = loader

    def __getattr__(self, name: str) -> Any:
        return getattr(self._loader, name)

    def exec_module(self, module: Any) -> None:
        module.__loader__ = module.__spec__.loader = self._loader
        self._loader.exec_module(module)
        if _requests:
            _attach_device()


class _TorchNpuLoader:
    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        del sys.modules["torch_npu"]
        importlib.import_module("torch")  # attaching the device publishes the real module
