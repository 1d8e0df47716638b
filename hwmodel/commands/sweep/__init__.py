"""Runs one program at many points, and ranks them. See docs/reference/sweeps.md.

The command line imports this package, so its machinery is imported only on use.
"""

import atexit
import os
import shutil
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from hwmodel.commands.sweep.results.frame import SweepResults


def run_sweep(
    path_or_dict: str | os.PathLike[str] | Mapping[str, Any],
    *,
    out: str | os.PathLike[str] | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
) -> "SweepResults":
    """Run a sweep file, or a dict of the same keys, and return a DataFrame with a row per point, best first.

    `out` is the folder for results.csv, the plots and the saved runs, and a sweep resumes from what it finds there.
    Without it they go to a temporary folder that lasts as long as this process. `jobs` is the number of points that
    run at once, by default one per processor. `scheduler` is the address of a Dask scheduler to run them on.
    """
    from hwmodel.commands.sweep.driver import carry_out
    from hwmodel.commands.sweep.results.frame import SweepResults
    from hwmodel.commands.sweep.spec.reading import read_sweep

    sweep = read_sweep(path_or_dict)
    if out is None:
        out = tempfile.mkdtemp(prefix="hwmodel-sweep-")
        atexit.register(shutil.rmtree, out, ignore_errors=True)
    folder = Path(os.path.expanduser(out))
    return SweepResults.of(carry_out(sweep, folder, jobs, scheduler), folder)
