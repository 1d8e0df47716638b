"""The PyPTO Pro language: what `import pypto_pro.language as pl` gives inside a run."""

from hwmodel.pypto import ops, registry

registry.load(ops)
registry.PL.publish(globals())
