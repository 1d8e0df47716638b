"""The kernels of Ascend C sources, as Python launches them.

Each launch has a process of its own, which takes a few milliseconds. So a failed one leaves nothing behind.
"""

import inspect
import os
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from numbers import Integral, Real
from pathlib import Path

from hwmodel.base.findings import Fault, KernelError, UnknownName, file_name, located
from hwmodel.base.yamlfile import ConfigError, suggest
from hwmodel.frontends.ascendc import program  # noqa: F401  (it loads the commands)
from hwmodel.frontends.ascendc.building.compiler import Compiler
from hwmodel.frontends.ascendc.building.exports import HEADER, Definition, exporting, kernels_in
from hwmodel.frontends.ascendc.building.operators.macros import is_an_operator, operator_options
from hwmodel.frontends.ascendc.building.operators.settling import templates_of
from hwmodel.frontends.ascendc.building.operators.source import error_at
from hwmodel.frontends.ascendc.building.refusals import missing_macro
from hwmodel.frontends.ascendc.building.sides import Side
from hwmodel.frontends.ascendc.building.units import Unit
from hwmodel.frontends.ascendc.operations.calls import Call, Request
from hwmodel.frontends.ascendc.operations.launches import MOST_BLOCKS
from hwmodel.frontends.ascendc.running.wire import Child
from hwmodel.runtime import Launch

_EMPTY = "uses none of its tensors: an #if has left out its work, for this tiling key or for want of a DTYPE_ macro"


class UnknownKernel(UnknownName, KeyError):
    pass


class Kernels:
    """`kernels.add` or `kernels["add"]` is a kernel, and `kernels["add<half, 128>"]` a template's instance.

    It keeps the sources' text, so an instance that is built later is of the same code as the rest.
    """

    def __init__(self, sources: Sequence[str], options: Sequence[str], key: int | None = None) -> None:
        if missing := [path for path in sources if not os.path.isfile(path)] if sources else ["an empty list"]:
            raise ConfigError(f"{missing[0]}: there is no such source file")
        compiler = Compiler()
        self._sources = ", ".join(map(os.path.basename, sources))
        self._options = [*options, "-Wl,--wrap=main"]
        self._key = key
        self._is_operator = key is not None or is_an_operator(sources, options)
        if self._is_operator:
            options = [*operator_options(options, key), *options]
            for line, name in (each for path in sources for each in compiler.undefined_macros(path, options)):
                if advice := missing_macro(name):
                    raise error_at(line, advice)
        self._texts = [
            compiler.preprocessed(path, ["-include", str(HEADER), *options], has_host=False) for path in sources
        ]
        self._defined = [list(kernels_in(texts[Side.VECTOR])) for texts in self._texts]
        self._templates = [templates_of(texts[Side.VECTOR]) for texts in self._texts]
        self._built: dict[str, Path] = {}  # by instance; "" has every kernel that is no template
        if any(map(_plain_names, self._defined)) or not any(self._templates):
            self._executable("", key)
        elif key is not None:
            for name in self:
                self[name]

    def __getattr__(self, name: str) -> "Kernel":
        if name.startswith("__") or "_defined" not in vars(self):  # while it is being unpickled
            raise AttributeError(name)
        return self[name]

    def __getitem__(self, name: str) -> "Kernel":
        base, bracket, rest = str(name).partition("<")
        definition = self._definition(base.strip())
        if bracket and not definition.is_template:
            raise UnknownKernel(f"{base} is no template: launch it as kernels.{base}")
        key, arguments = self._key, " ".join(rest.split())
        if templates := definition.is_template and self._templates[self._home(definition.name)]:
            if not bracket and key is None:
                how = f'give hwmodel.compile a tiling_key, or name an instance, as in kernels["{base}<...>"]'
                raise UnknownKernel(f"{base} is a template of {templates}: {how}")
            instance = templates.named(arguments.removesuffix(">")) if bracket else templates.of_key(key or 0)
            key, arguments = instance.key, f"{instance.arguments}>"
        elif definition.is_template and not bracket:
            raise UnknownKernel(f'{base} is a template: name an instance, as in kernels["{base}<...>"]')
        name = definition.name + f"<{arguments}" * definition.is_template
        executable = partial(self._executable, name * definition.is_template, key)
        executable()
        return Kernel(name, definition, executable, self._is_operator)

    def __iter__(self) -> Iterator[str]:
        return iter(dict.fromkeys(each.name for unit in self._defined for each in unit))

    def __dir__(self) -> list[str]:
        return [name.rpartition("::")[2] for name in self]

    def __repr__(self) -> str:
        return f"<the kernels of {self._sources}: {', '.join(self) or 'none'}>"

    def _definition(self, name: str) -> Definition:
        """A name needs only as many of its namespaces as tell it from the others."""
        names = [name] if name in self else [each for each in self if each.endswith(f"::{name}")]
        if len(names) > 1:
            raise UnknownKernel(f"{name} may be any of {', '.join(names)}: name one, as in kernels[{names[0]!r}]")
        if not names:
            hint = suggest(name, list(self)) if any(self) else "there is no __global__ function"
            raise UnknownKernel(f"{name!r} is no kernel of {self._sources}; {hint}")
        found = next(same for unit in self._defined if (same := [each for each in unit if each.name == names[0]]))
        if len(found) > 1 and not all(each.is_template for each in found):
            raise UnknownKernel(f"{name} is overloaded: to launch it from Python, give it a name of its own")
        return found[0]

    def _home(self, name: str) -> int:
        """Which source defines it."""
        return next(at for at, unit in enumerate(self._defined) if name in (each.name for each in unit))

    def _executable(self, instance: str, key: int | None) -> Path:
        if instance not in self._built or not self._built[instance].exists():  # the cache may have been emptied
            names = [_plain_names(unit) for unit in self._defined]
            if instance:
                names[self._home(instance.partition("<")[0])] = [instance]
            units = [Unit(texts, key, exporting(each)) for texts, each in zip(self._texts, names, strict=True)]
            self._built[instance] = Compiler().linked(units, self._options)
        return self._built[instance]


def _plain_names(definitions: Sequence[Definition]) -> list[str]:
    counts = Counter(each.name for each in definitions)
    return [each.name for each in definitions if not each.is_template and counts[each.name] == 1]


class Kernel:
    """Launch it as `kernel(...)`, `kernel[blocks](...)` or `kernel[stream, blocks](...)`. That returns the Launch."""

    def __init__(self, name: str, definition: Definition, executable: Callable[[], Path], is_operator: bool) -> None:
        self._name = name
        self._parameters = definition.parameters
        self._executable = executable
        self._is_operator = is_operator
        tensors = definition.parameters[:-2]  # the last are the workspace and the tiling data
        is_empty = is_operator and tensors and definition.used.isdisjoint(tensors)
        self._warnings = [f"{name} {_EMPTY}"] if is_empty else []

    def __repr__(self) -> str:
        return f"<kernel {self._name}({', '.join(self._parameters)})>"

    def __call__(self, /, *arguments: object, **keywords: object) -> Launch:
        return self[1](*arguments, **keywords)

    def __getitem__(self, brackets: object) -> Callable[..., Launch]:
        *streams, blocks = brackets if isinstance(brackets, tuple) and brackets else (brackets,)
        if len(streams) > 1 or any(isinstance(stream, Real | str | dict) for stream in streams):
            problem = "launch a kernel as kernel[blocks](...) or kernel[stream, blocks](...), where stream may be None"
        elif not isinstance(blocks, Integral) or isinstance(blocks, bool) or not 1 <= int(blocks) <= MOST_BLOCKS:
            problem = f"the number of blocks must be an integer from 1 to {MOST_BLOCKS}, but is {blocks!r}"
        else:
            return partial(self._launch, int(blocks), streams[0] if streams else None)
        raise located(Fault(problem), _callers_line())

    def _launch(self, blocks: int, stream: object, /, *arguments: object, **keywords: object) -> Launch:
        given = blocks, stream, arguments, keywords, _callers_line()
        request = Request(self._name, self._parameters, *given, self._is_operator, self._warnings)
        try:
            with Child(self._executable(), [self._name], self._name) as child:
                status = (call := Call(child, request)).run()
        except KernelError as error:
            raise error.with_traceback(None) from None  # it has the user's lines, and our frames would hide them
        if call.launch is None:
            raise located(Fault(f"the program ended with status {status} before {self._name} ran"), request.line)
        return call.launch


def _callers_line() -> str:
    frame = inspect.currentframe()
    while frame and frame.f_code.co_filename == __file__:
        frame = frame.f_back
    return f"{file_name(frame.f_code.co_filename)}:{frame.f_lineno}" if frame else ""
