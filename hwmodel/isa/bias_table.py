"""The copy from L1 to the BiasTable, by the parameters of the vendor's page on `asc_copy_l12bt`."""

from collections.abc import Iterator
from typing import NamedTuple

from hwmodel.base.findings import Kind
from hwmodel.isa.copies import BIAS_DTYPES, copy_to_bias_table
from hwmodel.isa.instruction import Instruction, check_dtype
from hwmodel.isa.matrices import Matrix, bursts
from hwmodel.isa.memory import Buffer, check_aligned
from hwmodel.isa.microcode import BLOCK_BYTES

MAX_BURSTS = 4095
MAX_BLOCKS = 65535


class BiasCopy(NamedTuple):
    """Lengths and gaps count 32 B blocks. A gap runs from the end of one burst to the start of the next."""

    address: int  # in the BiasTable
    source: Matrix
    convert: int
    number: int  # of bursts
    length: int
    source_gap: int = 0
    destination_gap: int = 0

    def broken_rules(self, op: str, alignment: int) -> Iterator[tuple[Kind, str, str]]:
        """A kind, a message and a rule for each that the chip lets pass. What it refuses is raised."""
        dtype = self.source.dtype
        check_dtype(f"the source of {op}", dtype, BIAS_DTYPES)
        check_aligned(f"the source of {op}", self.source.address, BLOCK_BYTES)
        check_aligned(f"the destination of {op}", self.address, BLOCK_BYTES)
        if self.address % alignment:
            rule = f"the BiasTable wants addresses aligned to {alignment} B"
            yield "misaligned", f"dst is {self.address}, but {rule}", "dst"
        if self.number > 1 and self.destination_gap % 2:
            rule = f"must be even, so that every burst starts aligned to {alignment} B"
            yield "misaligned", f"dst_gap is {self.destination_gap}, but {rule}", "dst_gap"
        if self.number == 0 or self.length == 0:
            rule = "both must be at least 1: nothing is copied"
            yield "invalid-argument", f"n_burst is {self.number} and len_burst {self.length}, but {rule}", "zero"
        if dtype.bits == 32 and self.convert:
            yield "invalid-argument", f"conv_control is 1, but must be 0 for {dtype}, which is copied as it is", "conv"
        if dtype.bits == 32 and self.length % 2:
            yield "misaligned", f"a burst has {self.length} blocks, but must have an even number for {dtype}", "length"

    def instruction(self, op: str, table: Buffer) -> Instruction:
        source, per_block = self.source, BLOCK_BYTES // self.source.dtype.size
        length, stride = self.length * per_block, (self.length + self.source_gap) * per_block
        rows = bursts(source.buffer, source.address, source.dtype, self.number, length, stride)
        return copy_to_bias_table(op, table, self.address, rows, bool(self.convert), self.destination_gap)
