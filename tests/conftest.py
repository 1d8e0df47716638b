"""Test kernels use all of Python on purpose, so the review of their text is left out unless a test asks for it.

That drops only the `not-portable` warnings which come from reading the source. Those that a run gives remain, and so
does the review of the examples and of whatever runs in another process.
"""

import os
import shutil
import tempfile
from pathlib import Path

import pytest

from hwmodel.frontends.pypto.portability import Reviewer

_EXAMPLES = str(Path(__file__).parents[1] / "examples")
_findings = Reviewer.findings


def pytest_configure(config):
    """All the processes of a run share one cache of C++ builds, which is a new one unless HWMODEL_CACHE names one."""
    if not os.environ.get("HWMODEL_CACHE"):
        folder = os.environ["HWMODEL_CACHE"] = tempfile.mkdtemp(prefix="hwmodel-tests-")
        config.add_cleanup(lambda: shutil.rmtree(folder, ignore_errors=True))


@pytest.fixture(scope="session", autouse=True)
def _review_only_the_examples():
    def findings(reviewer, *arguments):
        return _findings(reviewer, *arguments) if reviewer.source.path.startswith(_EXAMPLES) else []

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Reviewer, "findings", findings)
        yield


@pytest.fixture
def reviewed(monkeypatch):
    """Every kernel is reviewed, as it is for a user."""
    monkeypatch.setattr(Reviewer, "findings", _findings)
