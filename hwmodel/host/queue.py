"""Where a launch waits between the host's call and the chip."""

from collections.abc import Callable

from hwmodel.launch import Launch


def submit(kind: str, blocks: int, run: Callable[[int], Launch]) -> Launch:
    """`run` launches a "vector", "cube" or "mixed" kernel on so many blocks, each time that it is called."""
    return run(blocks)
