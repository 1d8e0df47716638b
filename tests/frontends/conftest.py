import pytest

from hwmodel.isa.simt import ThreadBlock
from hwmodel.runtime.bodies import Bodies
from hwmodel.runtime.signature import Catalogue, Signer


@pytest.fixture(autouse=True)
def _every_instruction_can_be_recognised(monkeypatch):
    """Or a benchmark loop that holds it would be simulated every time. These tests issue them all."""
    next_tape, signer = Bodies.next_tape, Signer(Catalogue(), lambda buffer: None)

    def signed(*arguments):
        tape = next_tape(*arguments)
        if not any(isinstance(each, ThreadBlock | Exception) for _, operands in tape.commands for each in operands):
            signer.signature(tape)
        return tape

    monkeypatch.setattr(Bodies, "next_tape", signed)
