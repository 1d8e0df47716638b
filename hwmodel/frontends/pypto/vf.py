"""PyPTO Pro's register operations, for use inside a vector function."""

from hwmodel.frontends.pypto.operations import vf as vf_ops
from hwmodel.frontends.pypto.running import registry

registry.load(vf_ops)
registry.VF.publish(globals())
