"""`pytest --hwmodel` runs a test suite written for the chip on the model. Without the flag this does nothing."""

from contextlib import ExitStack

import pytest

from hwmodel import session
from hwmodel.api import install
from hwmodel.chip import DEFAULT_CHIP, ConfigError, load_chip


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("hwmodel")
    group.addoption("--hwmodel", action="store_true", help="run Ascend kernels on hwmodel")
    group.addoption("--hwmodel-chip", default=DEFAULT_CHIP, metavar="NAME|FILE", help="a preset or a YAML file")


@pytest.hookimpl(tryfirst=True)
def pytest_load_initial_conftests(early_config: pytest.Config) -> None:
    """A conftest.py may import the vendor's modules, so they must exist before it loads."""
    options = early_config.known_args_namespace
    if not options.hwmodel:
        return
    try:
        chip = load_chip(options.hwmodel_chip)
    except ConfigError as error:
        raise pytest.UsageError(str(error)) from None
    stack = ExitStack()
    early_config.add_cleanup(stack.close)
    stack.enter_context(session.using(session.Settings(chip)))
    early_config.addinivalue_line("markers", "soc: the chips that a test is meant for")
    install()
