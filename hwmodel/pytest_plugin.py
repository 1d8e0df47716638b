"""`pytest --hwmodel` runs a test suite written for the chip on the model. Without the flag this does nothing."""

from collections.abc import Generator
from contextlib import ExitStack

import pytest

from hwmodel import session
from hwmodel.api import install
from hwmodel.chip import DEFAULT_CHIP, ConfigError, load_chip
from hwmodel.launch import Launch

_SECTION = "hwmodel findings"
_STRICT = "findings under --hwmodel-strict:"
_SHOWN = 10  # findings, unless pytest is verbose


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("hwmodel")
    group.addoption("--hwmodel", action="store_true", help="run Ascend kernels on hwmodel")
    group.addoption("--hwmodel-chip", metavar="NAME|FILE", help=f"a preset or a YAML file (default: {DEFAULT_CHIP})")
    group.addoption("--hwmodel-strict", action="store_true", help="fail a test whose launches have any finding")


@pytest.hookimpl(tryfirst=True)
def pytest_load_initial_conftests(early_config: pytest.Config) -> None:
    """A conftest.py may import the vendor's modules, so they must exist before it loads."""
    options = early_config.known_args_namespace
    if not options.hwmodel:
        if options.hwmodel_chip or options.hwmodel_strict:
            raise pytest.UsageError("--hwmodel-chip and --hwmodel-strict need --hwmodel")
        return
    try:
        chip = load_chip(options.hwmodel_chip or DEFAULT_CHIP)
    except ConfigError as error:
        raise pytest.UsageError(str(error)) from None
    findings, stack = _Findings(options.hwmodel_strict), ExitStack()
    early_config.pluginmanager.register(findings)
    early_config.add_cleanup(stack.close)
    stack.enter_context(session.using(session.Settings(chip)))
    stack.enter_context(session.listening(findings.launched))
    early_config.addinivalue_line("markers", "soc: the chips that a test is meant for")
    install()


class _Findings:
    """An error is raised into the test, which may expect it. So only warnings are gathered here."""

    def __init__(self, strict: bool) -> None:
        self._strict = strict
        self._pending: dict[str, None] = {}
        self._tests: dict[str, dict[str, None]] = {}  # by finding

    def launched(self, launch: Launch) -> None:
        self._pending.update({str(finding): None for finding in launch.findings if finding.severity == "warning"})

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_call(self) -> Generator[None, object, object]:
        """Failing in the test's own phase, rather than in its report, lets an `xfail` mark expect the finding."""
        result = yield
        if self._strict and self._pending:
            pytest.fail("\n".join([_STRICT, *self._pending]), pytrace=False)
        return result

    pytest_runtest_teardown = pytest_runtest_call

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(self) -> Generator[None, pytest.TestReport, pytest.TestReport]:
        report = yield
        if report.when == "setup" and report.passed:
            return report  # what its fixtures launched counts towards the test itself
        found, self._pending = list(self._pending), {}
        if found:
            report.hwmodel_findings = found  # type: ignore[attr-defined]  # a report travels from xdist's workers
            if _STRICT not in report.longreprtext:
                report.sections.append((_SECTION, "\n".join(found)))
        return report

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        for finding in getattr(report, "hwmodel_findings", ()):
            self._tests.setdefault(finding, {})[report.nodeid] = None

    def pytest_terminal_summary(self, terminalreporter: pytest.TerminalReporter) -> None:
        if not self._tests:
            return
        terminalreporter.section(_SECTION, yellow=True)
        shown = list(self._tests.items())[: None if terminalreporter.verbosity > 0 else _SHOWN]
        for finding, (first, *others) in shown:
            terminalreporter.line(f"{first}{f' and {len(others)} more' if others else ''}\n{finding}")
        if len(shown) < len(self._tests):
            terminalreporter.line(f"... and {len(self._tests) - len(shown)} more findings, which -v shows")
