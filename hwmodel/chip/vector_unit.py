"""The vector unit's part of a chip description."""

from hwmodel.chip.section import Section


class VectorUnit(Section):
    pass
