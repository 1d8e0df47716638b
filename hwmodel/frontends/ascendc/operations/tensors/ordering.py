"""The order that the vendor's library counts on without a barrier."""

from hwmodel.frontends.ascendc.running.commands import IN_FUNCTION
from hwmodel.frontends.ascendc.running.function import Function
from hwmodel.isa.vector.steps import Barrier


@IN_FUNCTION
def after_earlier_loads(function: Function) -> None:
    function.recorder.add(Barrier("vld_vst"), (), 0)
