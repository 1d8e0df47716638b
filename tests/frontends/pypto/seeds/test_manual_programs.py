"""The vendor's eight gather programs, unedited. They are not part of the project, so this skips without them."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

PAGES = list((Path(__file__).parents[4].parent / "shared" / "seeds").glob("000_*"))
RUN_ALL = (
    "import sys; from hwmodel.commands.cli import main; sys.exit(max(main(['run', path]) for path in sys.argv[1:]))"
)


@pytest.mark.skipif(not PAGES, reason="the vendor's page on vf.gather is not beside the checkout")
def test_all_eight_print_passed(tmp_path):
    programs = re.findall(r'^import os\n.*?print\("PASSED"\)', PAGES[0].read_text(encoding="utf-8"), re.S | re.M)
    paths = [tmp_path / f"program{number}.py" for number in range(len(programs))]
    for path, program in zip(paths, programs, strict=True):
        path.write_text(program, encoding="utf-8")
    done = subprocess.run([sys.executable, "-c", RUN_ALL, *paths], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert done.stdout.splitlines().count("PASSED") == 8
