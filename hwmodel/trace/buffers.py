"""How much of each on-chip buffer a launch used."""

from hwmodel.trace.record import Record


def peak_use(record: Record) -> dict[str, int]:
    """The highest end address of any tile, in bytes, for each buffer that holds one. Gaps between tiles count."""
    peaks: dict[str, int] = {}
    for tile in record.tiles:
        peaks[tile.buffer] = max(peaks.get(tile.buffer, 0), tile.address + tile.size)
    return peaks
