"""`pl.system`: flags, mutexes and barriers."""

from hwmodel.frontends.pypto.operations import system as system_ops
from hwmodel.frontends.pypto.running import registry

registry.load(system_ops)
registry.SYSTEM.publish(globals())
