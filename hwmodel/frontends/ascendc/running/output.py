"""What the program prints goes where Python's own output does: to a notebook's cell, or to whatever captures it."""

import codecs
import os
import sys
import tempfile


class Output:
    """`name` is "stdout" or "stderr". While that stream is still the process's own, the program simply inherits it."""

    def __init__(self, name: str) -> None:
        self._stream = getattr(sys, name)
        is_replaced = self._stream not in (None, getattr(sys, f"__{name}__"))
        # Unlike a pipe, a file never makes the program wait for us.
        self.file = tempfile.TemporaryFile("a+b", buffering=0) if is_replaced else None  # noqa: SIM115
        self._decoder = codecs.getincrementaldecoder("utf-8")("replace")
        self._read = 0
        self.pass_on()

    def pass_on(self) -> None:
        """What Python has printed so far comes first, too."""
        while self.file and (content := os.pread(self.file.fileno(), 1 << 16, self._read)):
            self._read += len(content)
            self._stream.write(self._decoder.decode(content))
        if self._stream and not self.file:
            self._stream.flush()

    def close(self) -> None:
        if self.file:
            self.pass_on()
            self.file.close()
