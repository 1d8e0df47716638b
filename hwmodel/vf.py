"""PyPTO Pro's register operations, for use inside a vector function."""

from hwmodel.pypto import registry, vf_ops

registry.load(vf_ops)
registry.VF.publish(globals())
