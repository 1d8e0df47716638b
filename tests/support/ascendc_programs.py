"""Builds small Ascend C programs around the kernels of a test."""

import atexit
import shutil
import tempfile
from functools import cache
from pathlib import Path

import numpy as np

import hwmodel
from hwmodel.frontends.ascendc.building.compiler import Compiler
from hwmodel.frontends.ascendc.program import run_main

_FOLDER = Path(tempfile.mkdtemp(prefix="ascendc-"))
atexit.register(shutil.rmtree, _FOLDER)
_BEFORE = '#include "acl/acl.h"\n#include "kernel_operator.h"\n'
_MAIN = r"""
#include <cstdio>
#include <cstdlib>
#include <cstring>

struct Given {
    void* address;
    template <typename T> operator T*() const { return static_cast<T*>(address); }
};

// The arguments are the kernel, the number of blocks, and a file for each array.
int main(int count, char** words) {
    Given arrays[16] = {};
    long sizes[16], blocks = atol(words[2]);
    void* copies[16];
    for (int at = 0; at < count - 3; ++at) {
        FILE* file = fopen(words[at + 3], "rb");
        fseek(file, 0, SEEK_END), sizes[at] = ftell(file), rewind(file);
        fread(copies[at] = malloc(sizes[at]), 1, sizes[at], file), fclose(file);
        aclrtMalloc(&arrays[at].address, sizes[at], ACL_MEM_MALLOC_HUGE_FIRST);
        aclrtMemcpy(arrays[at].address, sizes[at], copies[at], sizes[at], ACL_MEMCPY_HOST_TO_DEVICE);
    }
    LAUNCHES
    for (int at = 0; at < count - 3; ++at) {
        aclrtMemcpy(copies[at], sizes[at], arrays[at].address, sizes[at], ACL_MEMCPY_DEVICE_TO_HOST);
        FILE* file = fopen(words[at + 3], "wb");
        fwrite(copies[at], 1, sizes[at], file), fclose(file);
    }
}
"""


class Kernels:
    """One build serves all the kernels of a source, since compiling is what takes the time.

    `arities` has each kernel, or instance of a template, with its number of parameters. All are pointers into GM.
    """

    def __init__(self, source, arities):
        self._source = source
        self._arities = arities

    def launch(self, kernel, *arrays, blocks=1):
        """The arrays are changed in place. It gives the Launch."""
        with tempfile.TemporaryDirectory() as folder, hwmodel.simulate() as run:
            paths = [str(Path(folder, str(number))) for number in range(len(arrays))]
            for array, path in zip(arrays, paths, strict=True):
                Path(path).write_bytes(array.tobytes())
            assert run_main(built(self._text()), "test", [kernel, str(blocks), *paths]) == 0
            for array, path in zip(arrays, paths, strict=True):
                array[...] = np.frombuffer(Path(path).read_bytes(), array.dtype).reshape(array.shape)
        return run.launches[-1]

    def _text(self):
        calls = {name: ", ".join(f"arrays[{at}]" for at in range(count)) for name, count in self._arities.items()}
        launches = [f'if (!strcmp(words[1], "{name}")) {name}<<<blocks, 0>>>({each});' for name, each in calls.items()]
        return _BEFORE + self._source + _MAIN.replace("LAUNCHES", "\n".join(launches))


@cache
def built(text):
    path = Path(tempfile.mkdtemp(dir=_FOLDER), "kernels.asc")
    path.write_text(text)
    return Compiler().executable([str(path)])
