"""Finds the cases in a PyPTO checkout. They run from copies, since some tests write beside their own file."""

import ast
import os
import re
import runpy
import shutil
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import pytest
from _pytest.runner import runtestprotocol

from conformance.running import Case

MANUAL = Path("docs/zh/pypto_pro")
TESTS = Path("python/tests/st/pypto_pro/frontend")

_PYTHON_BLOCK = re.compile(r"^```python.*?\n(.*?)^```", re.DOTALL | re.MULTILINE)
_SIGNS_OF_A_PROGRAM = ("import pypto_pro", "import torch", ".jit")
# This one test runs 75 kernels, each through the named function, and stops at the first that fails.
_MANY_KERNELS, _KERNEL_RUNNER = "vf_api/test_vf_basic_ops.py::test_vf_basic_ops", "_run_kernel"


def not_applicable() -> dict[str, str]:
    """The reason for leaving out each of these files and test functions."""
    lines = Path(__file__).with_name("not_applicable.tsv").read_text("utf-8").splitlines()
    return dict(line.split("\t") for line in lines)


def manual_programs(checkout: Path, root: Path) -> Iterator[Case]:
    for page in sorted((checkout / MANUAL).rglob("*.md")):
        text, relative = page.read_text("utf-8"), page.relative_to(checkout / MANUAL)
        for block in _PYTHON_BLOCK.finditer(text):
            if all(sign in block[1] for sign in _SIGNS_OF_A_PROGRAM):
                lines_above = text.count("\n", 0, block.start(1))
                path = root / "manual" / relative.with_suffix(f".{lines_above + 1}.py")
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_text("\n" * lines_above + block[1], "utf-8")  # so that line numbers are the page's
                name = f"manual/{relative}:{lines_above + 1}"
                yield Case("manual", relative.parent.name, name, partial(_run_program, path))


def _run_program(path: Path) -> None:
    sys.argv = [str(path)]
    names = runpy.run_path(str(path), run_name="__main__")
    if "__main__" not in path.read_text("utf-8"):  # it is written for pytest
        for test in [value for name, value in names.items() if name.startswith("test_") and callable(value)]:
            test()


def with_test_cases(checkout: Path, root: Path, use: Callable[[list[Case]], None]) -> None:
    """Pass the suite's cases to `use`. They can be run only during that call, while pytest's session lasts."""
    # The suite's conftest.py only compiles kernels ahead of time, through the vendor's private classes.
    ignored = shutil.ignore_patterns("__pycache__", "conftest.py")
    shutil.copytree(checkout / TESTS, root, ignore=ignored, copy_function=shutil.copyfile, dirs_exist_ok=True)
    for directory, _, _ in os.walk(root):
        os.chmod(directory, 0o700)  # the checkout may be read-only
    (root / "pytest.ini").write_text("[pytest]\nmarkers = soc\nfilterwarnings = ignore\n")
    os.environ.update(PYTEST_DISABLE_PLUGIN_AUTOLOAD="1", PYTEST_ADDOPTS="")
    options = ["-p", "no:terminal", "-p", "no:cacheprovider", "-p", "no:faulthandler", "--capture=no", "--assert=plain"]
    options += [f"--ignore={root / name}" for name in not_applicable() if "::" not in name]
    plugin = _Plugin(use)
    pytest.main([str(root), *options], plugins=[plugin])
    if plugin.error:
        raise plugin.error


class _Plugin:
    def __init__(self, use: Callable[[list[Case]], None]) -> None:
        self.error: BaseException | None = RuntimeError("pytest stopped before it had collected the tests")
        self._use = use
        self._unimportable: list[Case] = []
        self._raised: list[BaseException] = []

    def pytest_exception_interact(self, node: Any, call: Any) -> None:
        """A file that cannot be imported fails once for each of its test functions."""
        if call.when == "collect":
            error = call.excinfo.value.__cause__ or call.excinfo.value
            for function in re.findall(r"^\s*def (test\w*)", node.path.read_text("utf-8"), re.MULTILINE):
                self._unimportable.append(_test_case(f"{node.nodeid}::{function}", partial(_raise, error)))

    def pytest_runtest_makereport(self, call: pytest.CallInfo[None]) -> None:
        if call.excinfo:
            self._raised.append(call.excinfo.value)

    def pytest_runtestloop(self, session: pytest.Session) -> bool:
        cases = [_test_case(item.nodeid, partial(self._run, item)) for item in session.items] + self._unimportable
        cases += [case for item in session.items if item.nodeid == _MANY_KERNELS for case in _kernel_cases(item)]
        left_out = not_applicable()
        try:
            self._use([case for case in cases if case.name.partition("[")[0] not in left_out])
            self.error = None
        except BaseException as error:  # pytest would swallow it
            self.error = error
        return True

    def _run(self, item: pytest.Item) -> None:
        runtestprotocol(item, log=False)
        if self._raised:
            raise self._raised[0]


def _test_case(name: str, run: Callable[[], None]) -> Case:
    return Case("tests", name.partition("/")[0], name, run)


def _raise(error: BaseException) -> None:
    raise error


def _kernel_cases(item: Any) -> Iterator[Case]:
    """A case for each launch, with the statements that follow it up to the next."""
    tree = ast.parse(item.path.read_text("utf-8"))
    (body,) = [node.body for node in tree.body if isinstance(node, ast.FunctionDef) and node.name == item.name]
    launches = {
        index: node.args[0]
        for index, statement in enumerate(body)
        for node in ast.walk(statement)
        if isinstance(node, ast.Call) and getattr(node.func, "id", None) == _KERNEL_RUNNER
    }
    starts = list(launches)
    for start, stop in zip(starts, [*starts[1:], len(body)], strict=True):
        between = [body[index] for index in range(starts[0], start) if index not in launches]
        run = partial(_run_kernel, item, body[: starts[0]], between, body[start:stop])
        yield Case("kernels", item.path.name, f"{item.nodeid}#{ast.unparse(launches[start])}", run)


def _run_kernel(item: Any, setup: list[ast.stmt], between: list[ast.stmt], own: list[ast.stmt]) -> None:
    names = dict(vars(item.module))

    def execute(statements: list[ast.stmt]) -> None:
        exec(compile(ast.Module(statements, []), str(item.path), "exec"), names)

    execute(setup)
    for statement in between:
        with suppress(NameError):  # it needs an earlier kernel's output, so it prepares nothing for this one
            execute([statement])
    execute(own)
