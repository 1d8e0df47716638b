"""Shows that a long launch is getting somewhere."""

import sys
import time
from typing import Any

_QUIET_SECONDS = 2.0


class LaunchProgress:
    """Silent until the launch has run for a while; the bar vanishes when it ends."""

    def __init__(self, kernel: str, blocks: int) -> None:
        self._kernel = kernel
        self._blocks = blocks
        self._next_update = time.monotonic() + _QUIET_SECONDS
        self._bar: Any = None

    def __call__(self, blocks_done: int, instructions: int, cycle: int) -> None:
        if time.monotonic() < self._next_update:
            return
        if self._bar is None:
            from tqdm import tqdm

            layout = "{desc}: {n}/{total} blocks done{postfix}"
            self._bar = tqdm(desc=self._kernel, total=self._blocks, leave=False, bar_format=layout, mininterval=0)
        self._bar.n = blocks_done
        self._bar.set_postfix_str(f"cycle {cycle:,}, {instructions:,} events")
        on_terminal = sys.stderr.isatty()
        self._next_update = time.monotonic() + (0.25 if on_terminal else 5.0)

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()
