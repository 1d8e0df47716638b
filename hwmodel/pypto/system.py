"""`pl.system`: flags, mutexes and barriers."""

from hwmodel.pypto import registry, system_ops

registry.load(system_ops)
registry.SYSTEM.publish(globals())
