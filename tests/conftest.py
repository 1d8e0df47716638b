"""Test kernels use all of Python on purpose, so the review of their text is left out unless a test asks for it.

That drops only the `not-portable` warnings which come from reading the source. Those that a run gives remain, and so
does the review of the examples and of whatever runs in another process.
"""

from pathlib import Path

import pytest

from hwmodel.frontends.pypto.portability import Reviewer

_EXAMPLES = str(Path(__file__).parents[1] / "examples")
_findings = Reviewer.findings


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
