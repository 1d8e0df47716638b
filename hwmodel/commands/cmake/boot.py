"""The script that a build tree runs. It uses the hwmodel that it is a part of, whatever the environment says."""

import importlib.util
import sys
from pathlib import Path


def main(job: str, *words: str) -> int:
    spec = importlib.util.spec_from_file_location("hwmodel", Path(__file__).parents[2] / "__init__.py")
    assert spec and spec.loader
    package = sys.modules["hwmodel"] = importlib.util.module_from_spec(spec)
    if job == "start":
        spec.loader.exec_module(package)
        from hwmodel.commands.cmake.built import start

        return start(*words)
    # The package's own imports are left out: they take a second, for each source.
    from hwmodel.commands.cmake.driver import drive

    return drive(job, words)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
