"""Calls of vector functions, their loops, and the lives of their registers."""

from hwmodel.base.findings import Fault
from hwmodel.frontends.ascendc.operations.registers.scalar_access import Preamble
from hwmodel.frontends.ascendc.running.commands import IN_FUNCTION, ON_CORE
from hwmodel.frontends.ascendc.running.core import Core
from hwmodel.frontends.ascendc.running.extents import Extents
from hwmodel.frontends.ascendc.running.function import Function
from hwmodel.isa.vector import lanewise, masks
from hwmodel.isa.vector.recorder import UNDEFINED, Recorder


@ON_CORE
def call_vector_function(core: Core, name: str, body: int) -> None:
    def record(recorder: Recorder) -> bool:
        return Function(core, recorder).record(core.child.bodies[body])

    if not core.stream.is_cube:
        core.own(Preamble).end(core)
        core.issue(core.stream.vector_call(name, (body, core.own(Extents).borders), record))


@IN_FUNCTION
def begin_loop(function: Function) -> None:
    function.recorder.begin_loop()


@IN_FUNCTION
def loop_pass(function: Function) -> None:
    function.recorder.begin_pass()


@IN_FUNCTION
def end_loop(function: Function) -> None:
    function.recorder.end_loop()


@IN_FUNCTION
def refuse_in_function(function: Function, message: str) -> None:
    raise Fault(message)


@IN_FUNCTION
def forget_register(function: Function, is_mask: bool, number: int) -> None:
    variable = function.variable(is_mask, number)
    variable.name, variable.value = variable.own_name, UNDEFINED


@IN_FUNCTION
def share_register(function: Function, is_mask: bool, target: int, source: int) -> None:
    copy, original = function.variable(is_mask, target), function.variable(is_mask, source)
    copy.name, copy.value = original.name, original.value


@IN_FUNCTION
def take_register(function: Function, is_mask: bool, target: int, source: int) -> None:
    """Assign a temporary, such as a function's result, which costs no instruction."""
    result, given = function.variable(is_mask, target), function.variable(is_mask, source)
    if given.name is not given.own_name or not function.redirect(given.name, result.own_name):
        result.own_name, given.own_name = given.own_name, result.own_name
        result.name, given.name = given.name, given.own_name
    else:
        result.name = result.own_name
    result.value = given.value


@IN_FUNCTION
def copy_register(function: Function, is_mask: bool, target: int, source: int) -> None:
    result, given = function.variable(is_mask, target), function.variable(is_mask, source)
    result.name = result.own_name
    if is_mask:
        masks.logic(function.recorder, "pmov", result, [given], None)
    else:
        lanewise.move(function.recorder, result, given, None)
