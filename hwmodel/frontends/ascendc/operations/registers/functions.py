"""Calls of vector functions, their loops, and the lives of their registers."""

from hwmodel.frontends.ascendc.running.commands import IN_FUNCTION, ON_CORE
from hwmodel.frontends.ascendc.running.core import Core
from hwmodel.frontends.ascendc.running.function import Function
from hwmodel.isa.microcode import END_LOOP, LOOP, PASS
from hwmodel.isa.vector import lanewise, masks
from hwmodel.isa.vector.recorder import UNDEFINED, Recorder


@ON_CORE
def call_vector_function(core: Core, name: str, body: int) -> None:
    def record(recorder: Recorder) -> bool:
        return Function(core, recorder).record(core.child.bodies[body])

    if not core.stream.is_cube:
        core.issue(core.stream.vector_call(name, body, record))


@IN_FUNCTION
def begin_loop(function: Function) -> None:
    function.recorder.code.append(LOOP)


@IN_FUNCTION
def loop_pass(function: Function) -> None:
    function.recorder.check_length()
    function.recorder.code.append(PASS)


@IN_FUNCTION
def end_loop(function: Function) -> None:
    function.recorder.code.append(END_LOOP)


@IN_FUNCTION
def forget_register(function: Function, is_mask: bool, number: int) -> None:
    function.register(is_mask, number).value = UNDEFINED


@IN_FUNCTION
def copy_register(function: Function, is_mask: bool, target: int, source: int) -> None:
    result, given = function.register(is_mask, target), function.register(is_mask, source)
    if is_mask:
        masks.logic(function.recorder, "pmov", result, [given], None)
    else:
        lanewise.move(function.recorder, result, given, None)
