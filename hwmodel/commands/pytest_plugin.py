"""`pytest --hwmodel` runs a test suite written for the chip on the model. Without the flag this does nothing."""

from collections.abc import Generator
from contextlib import ExitStack
from dataclasses import dataclass, field
from typing import Any

import pytest

from hwmodel.api import install
from hwmodel.chip import DEFAULT_CHIP, ConfigError, load_chip
from hwmodel.host.listeners import listening
from hwmodel.report.launch import Launch
from hwmodel.report.text.faults import identified, place
from hwmodel.report.text.words import counted
from hwmodel.runtime import session
from hwmodel.timing.l2 import L2Cache

_SECTION = "hwmodel findings"
_STRICT = "findings under --hwmodel-strict:"
_SHOWN = 10  # warnings, unless pytest is verbose
_Found = dict[str, Any]  # text, brief, advice and launches: plain data, since a report travels from xdist's workers


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("hwmodel")
    group.addoption("--hwmodel", action="store_true", help="run Ascend kernels on hwmodel")
    group.addoption("--hwmodel-chip", metavar="NAME|FILE", help=f"a preset or a YAML file (default: {DEFAULT_CHIP})")
    group.addoption(
        "--hwmodel-l2",
        choices=["cold", "warm"],
        help="keep L2 between the launches of a test (the default), or empty it",
    )
    group.addoption("--hwmodel-strict", action="store_true", help="fail a test whose launches have any warning")


@pytest.hookimpl(tryfirst=True)
def pytest_load_initial_conftests(early_config: pytest.Config) -> None:
    """A conftest.py may import the vendor's modules, so they must exist before it loads."""
    options = early_config.known_args_namespace
    if not options.hwmodel:
        if options.hwmodel_chip or options.hwmodel_l2 or options.hwmodel_strict:
            raise pytest.UsageError("--hwmodel-chip, --hwmodel-l2 and --hwmodel-strict need --hwmodel")
        return
    try:
        chip = load_chip(options.hwmodel_chip or DEFAULT_CHIP)
    except ConfigError as error:
        raise pytest.UsageError(str(error)) from None
    findings, stack = _Findings(options.hwmodel_strict), ExitStack()
    early_config.pluginmanager.register(findings)
    early_config.pluginmanager.register(_EmptyL2())
    early_config.add_cleanup(stack.close)
    warm_l2 = None if options.hwmodel_l2 == "cold" else L2Cache(chip.l2)
    stack.enter_context(session.using(session.Settings(chip, warm_l2=warm_l2)))
    stack.enter_context(listening(findings.launched))
    early_config.addinivalue_line("markers", "soc: the chips that a test is meant for")
    install()


class _EmptyL2:
    """So that a test's times do not depend on which tests ran before it.

    L2 is emptied in place, because a fixture may hold a `simulate` block open over many tests.
    """

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_setup(self) -> None:
        _empty_l2()

    @pytest.hookimpl(wrapper=True)
    def pytest_fixture_setup(self, fixturedef: "pytest.FixtureDef[object]") -> Generator[None, object, object]:
        """A shared fixture runs only for the first of its tests."""
        result = yield
        if fixturedef.scope != "function":
            _empty_l2()
        return result


def _empty_l2() -> None:
    if l2 := session.current().warm_l2:
        l2.clear()


@dataclass
class _Fault:
    text: str
    is_advice: bool
    launches: int = 0
    tests: dict[str, None] = field(default_factory=dict)

    def __str__(self) -> str:
        first, *others = self.tests
        launches = f" ({self.launches:,} launches)" * (self.launches > len(self.tests))
        return f"{first}{f' and {len(others):,} more' if others else ''}{launches}\n{self.text}"


class _Findings:
    """An error is raised into the test, which may expect it. So only warnings and advice are gathered here."""

    def __init__(self, strict: bool) -> None:
        self._strict = strict
        self._pending: dict[str, _Found] = {}
        self._told: set[str] = set()  # in full, with a test that failed
        self._faults: dict[str, _Fault] = {}

    def launched(self, launch: Launch) -> None:
        for key, finding in identified(each for each in launch.findings if each.severity != "error"):
            if key not in self._pending:
                brief = f"{finding.kind} at {place(finding)}, as in an earlier test"
                is_advice = finding.severity == "advice"
                self._pending[key] = {"text": str(finding), "brief": brief, "advice": is_advice, "launches": 0}
            self._pending[key]["launches"] += 1

    def _warnings(self) -> list[str]:
        pending = self._pending.items()
        return [found["brief" if key in self._told else "text"] for key, found in pending if not found["advice"]]

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_call(self) -> Generator[None, object, object]:
        """Failing in the test's own phase, rather than in its report, lets an `xfail` mark expect the finding."""
        result = yield
        if self._strict and (warnings := self._warnings()):
            pytest.fail("\n".join([_STRICT, *warnings]), pytrace=False)
        return result

    pytest_runtest_teardown = pytest_runtest_call

    @pytest.hookimpl(wrapper=True, tryfirst=True)  # outermost, to see the report after `xfail` has had its say
    def pytest_runtest_makereport(self) -> Generator[None, pytest.TestReport, pytest.TestReport]:
        report = yield
        if report.when == "setup" and report.passed:
            return report  # what its fixtures launched counts towards the test itself
        if (warnings := self._warnings()) and _STRICT not in report.longreprtext:
            report.sections.append((_SECTION, "\n".join(warnings)))
        if report.failed:
            self._told.update(self._pending)
        if self._pending:
            report.hwmodel_findings = self._pending  # type: ignore[attr-defined]
            self._pending = {}
        return report

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        for key, found in getattr(report, "hwmodel_findings", {}).items():
            fault = self._faults.setdefault(key, _Fault(found["text"], found["advice"]))
            fault.launches += found["launches"]
            fault.tests[report.nodeid] = None

    def pytest_terminal_summary(self, terminalreporter: "pytest.TerminalReporter") -> None:
        if not self._faults:
            return
        warnings = [fault for fault in self._faults.values() if not fault.is_advice]
        advice = [fault for fault in self._faults.values() if fault.is_advice]
        verbose = terminalreporter.verbosity > 0
        terminalreporter.section(_SECTION, yellow=bool(warnings))
        for fault in warnings + advice if verbose else warnings[:_SHOWN]:
            terminalreporter.line(str(fault))
        if not verbose and len(warnings) > _SHOWN:
            terminalreporter.line(f"... and {counted(len(warnings) - _SHOWN, 'more finding')}, which -v shows")
        if not verbose and advice:
            terminalreporter.line(f"{counted(len(advice), 'piece')} of advice, which -v shows")
