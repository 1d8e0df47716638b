"""The PyPTO Pro language: what `import pypto_pro.language as pl` gives inside a run."""

from hwmodel.frontends.pypto import definitions, functions, operations  # noqa: F401
from hwmodel.frontends.pypto.running import registry

registry.load(operations)
registry.PL.publish(globals())
