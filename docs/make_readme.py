"""Rewrites the README's quoted files, printed output and pictures from real runs."""

import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).parents[1]
TABLE_ROWS = 6


def hwmodel(*arguments: object) -> str:
    command = [sys.executable, "-m", "hwmodel", *map(str, arguments)]
    return subprocess.run(command, cwd=ROOT, stdout=subprocess.PIPE, text=True, check=True).stdout


def blocks(summary: str, table: str) -> dict[str, str]:
    """By the comment above each, from what the README's `run` and `sweep` print."""
    sweep_file = (ROOT / "configs/matmul_tiling.yaml").read_text()
    ranked = table.splitlines()
    header = next(number for number, line in enumerate(ranked) if "cycles" in line and "status" in line)
    return {
        "examples/first.py": (ROOT / "examples/first.py").read_text(),
        "its output": summary.partition("\n\n")[0],
        "configs/matmul_tiling.yaml": re.sub(r"(?m)^#.*\n", "", sweep_file),
        "the sweep's table": "\n".join([*map(str.rstrip, ranked[header : header + 1 + TABLE_ROWS]), "..."]),
    }


def filled(readme: str, contents: dict[str, str]) -> str:
    pattern = r"(<!-- (.*) -->\n```\w*\n)(?s:.*?)```"
    return re.sub(pattern, lambda found: f"{found[1]}{contents[found[2]].rstrip()}\n```", readme)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        first, tilings = Path(folder, "first"), Path(folder, "tilings")
        summary = hwmodel("run", "examples/first.py", "--out", first)
        table = hwmodel("sweep", "configs/matmul_tiling.yaml", "--out", tilings)
        shutil.copy(next(first.glob("*/timeline.png")), ROOT / "docs/images/first.png")
        shutil.copy(tilings / "heatmap.png", ROOT / "docs/images/tilings.png")
    readme = ROOT / "README.md"
    readme.write_text(filled(readme.read_text(), blocks(summary, table)))
