"""A vector function is recorded once for each distinct call, in a cache that all cores of a launch share."""

from collections import OrderedDict
from collections.abc import Callable, Hashable

from hwmodel.isa.vector.program import Program
from hwmodel.isa.vector.recorder import Recorder

Body = Callable[[Recorder], bool]  # records, and says whether every call with the same key would record the same
_KEPT = 512


class VectorFunctions:
    def __init__(self) -> None:
        self._programs: OrderedDict[Hashable, Program] = OrderedDict()

    def program(self, key: Hashable, body: Body, new_recorder: Callable[[], Recorder]) -> Program:
        if program := self._programs.get(key):
            self._programs.move_to_end(key)
            return program
        recorder = new_recorder()
        is_reusable = body(recorder)
        recorder.finish()
        program = Program(recorder, is_reusable)
        if is_reusable:
            self._programs[key] = program
            if len(self._programs) > _KEPT:
                self._programs.popitem(last=False)
        return program
