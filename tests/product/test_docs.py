"""The README and docs/ are true: their snippets run, their quotes are current, and their links and flags exist.

A `python` or `sh` block runs, and a `yaml` block is read. A command that cannot run here goes in a plain block,
and needs a reason in NOT_RUN. Its flags are checked against --help.
"""

import os
import re
import runpy
import shutil
import subprocess
import sys
import textwrap
from functools import cache
from pathlib import Path
from typing import NamedTuple

import pytest
from reviews import PORTABLE_ONLY

import hwmodel
from hwmodel.chip import load_chip
from hwmodel.commands.sweep.spec.reading import read_sweep

ROOT = Path(__file__).parents[2]
PAGES = ["README.md", *sorted(path.relative_to(ROOT).as_posix() for path in ROOT.glob("docs/**/*.md"))]
FENCE = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
CODE = re.compile("`([^`]+)`")
FLAG = re.compile(r"(?<![\w-])--[a-z][\w-]*")
COMMAND = re.compile(r"hwmodel [a-z][a-z-]*|pytest|python benchmarks/\w+\.py(?: [a-z]+(?= ))?")
RUNS_OFFLINE = re.compile(r"(hwmodel|python|pytest|cp) |pip install \.$")
NOT_RUN = {
    "python benchmarks/(accuracy|page|search|speed).py": "it takes minutes; their own tests run a few cases",
    "python benchmarks/conformance.py": "it needs a checkout of PyPTO",
    "pip install -r": "it downloads the peers of a benchmark",
    "hwmodel calibrate|--chip card.yaml": "it needs files measured on a card; test_calibration.py uses simulated ones",
    "--scheduler": "it needs a cluster; test_sweep_scale.py starts a local one",
}


class Block(NamedTuple):
    language: str
    text: str
    line: int  # of the opening fence


def text_of(page):
    return (ROOT / page).read_text("utf-8")


def blocks(page, *languages):
    text = text_of(page)
    found = [Block(*each.groups(), text.count("\n", 0, each.start()) + 1) for each in FENCE.finditer(text)]
    return [block for block in found if not languages or block.language in languages]


def numbered(block):
    return enumerate(block.text.splitlines(), block.line + 1)


def prose(page):
    return FENCE.sub("", text_of(page))


def pages_with(*languages):
    return [page for page in PAGES if blocks(page, *languages)]


def furnish(folder):
    """What the pages take from a checkout, and the files that they suppose the reader to have."""
    for name in ("benchmarks", "configs", "examples"):
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copy(ROOT / "examples/first.py", folder / "kernel.py")
    (folder / "configs/test_add.py").write_text("TILE = 128\n\ndef test_add(): ...\n")
    (folder / "test_kernel.py").write_text("def test_kernel():\n    import kernel\n")
    (folder / "PipeUtilization.csv").write_text("block_id,aiv_time(us),aiv_mte2_time(us)\n0,4.9,3.8\n")


def execute(command, folder):
    environment = {
        **os.environ,
        "PATH": os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]]),
        "PYTHONPATH": str(ROOT),
        "MPLBACKEND": "agg",
        # The README's `pip install .` downloads nothing, and leaves this environment alone.
        "PIP_TARGET": str(folder / "installed"),
        "PIP_NO_INDEX": "1",
        "PIP_NO_DEPS": "1",
        "PIP_NO_BUILD_ISOLATION": "0",  # pip reads this one backwards
    }
    done = subprocess.run(command, shell=True, cwd=folder, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, f"{command}\n{done.stdout}{done.stderr}"
    return done.stdout


def as_script(page):
    """The page's Python and its commands, in order and on their own lines. Line N's command prints to N.out.

    The tests that the page defines are called at the end.
    """
    lines = [f"import subprocess; {PORTABLE_ONLY}", *[""] * text_of(page).count("\n")]
    for block in blocks(page, "python", "sh"):
        for number, line in numbered(block):
            if block.language == "sh":
                assert RUNS_OFFLINE.match(line), f"{page}:{number} cannot run here, so it belongs in a plain block"
                line = f"subprocess.run({line!r}, shell=True, check=True, stdout=open('{number}.out', 'w'))"
            lines[number - 1] = line
    return "\n".join([*lines, *(f"{name}()" for name in re.findall(r"(?m)^def (test_\w+)\(\)", text_of(page)))])


def change_a_copy(page, folder):
    """A `diff` block that names its files adds lines to the package, each after the one line of its context."""
    changes = "".join(block.text for block in blocks(page, "diff") if block.text.startswith("--- "))
    if changes:
        shutil.copytree(ROOT / "hwmodel", folder / "hwmodel")
    for name, hunks in re.findall(r"(?m)^--- (.*)\n((?:[ +].*\n)+)", changes):
        text = (folder / name).read_text("utf-8")
        for context, added in re.findall(r"(?m)^ (.*\n)\+(.*\n)", hunks):
            before, after = text.split(f"\n{context}")
            text = f"{before}\n{context}{added}{after}"
        (folder / name).write_text(text, "utf-8")


def follow(page, folder):
    furnish(folder)
    change_a_copy(page, folder)
    for block in blocks(page, "cpp"):
        if named := re.match(r"// (\w+\.\w+)\n", block.text):
            (folder / named[1]).write_text(block.text, "utf-8")
    script = as_script(page)
    (folder / "page.py").write_text(script, "utf-8")
    execute("hwmodel run page.py" if "import pypto_pro" in script else "python page.py", folder)
    assert [path.name for path in folder.glob("*.out") if "[not-portable]" in path.read_text("utf-8")] == []


@pytest.mark.parametrize("page", [page for page in pages_with("python", "sh") if page != "README.md"])
def test_a_page_runs(page, tmp_path):
    follow(page, tmp_path)


def test_the_readme_runs_and_quotes_what_it_prints(tmp_path):
    shutil.copytree(ROOT / "hwmodel", tmp_path / "hwmodel")
    for name in ("README.md", "pyproject.toml", "setup.cfg"):
        shutil.copy(ROOT / name, tmp_path)
    follow("README.md", tmp_path)

    readme, maker = text_of("README.md"), runpy.run_path(str(ROOT / "docs/generators/make_readme.py"))

    def printed_by(command):
        lines = [each for block in blocks("README.md", "sh") for each in numbered(block)]
        number = next(number for number, line in lines if line.startswith(command))
        return (tmp_path / f"{number}.out").read_text()

    quotes = maker["blocks"](printed_by("hwmodel run"), printed_by("hwmodel show"), printed_by("hwmodel sweep"))
    assert re.findall("<!-- (.*) -->", readme) == list(quotes)
    assert readme == maker["filled"](readme, quotes), "run python docs/generators/make_readme.py"


@pytest.mark.parametrize("page", pages_with("yaml"))
def test_yaml_is_accepted_by_its_reader(page, tmp_path):
    furnish(tmp_path)
    path = tmp_path / "configs/snippet.yaml"
    for block in blocks(page, "yaml"):
        is_table_row = page == "docs/reference/vector-timing.md"
        text = f"vector:\n  instructions:\n{textwrap.indent(block.text, '    ')}" if is_table_row else block.text
        path.write_text(text, "utf-8")
        (read_sweep if "program:" in text else load_chip)(path)


@pytest.mark.parametrize("page", PAGES)
def test_no_block_escapes_under_another_language(page):
    """tests/check/test_reporting.py runs the checker's `diff` blocks."""
    assert {block.language for block in blocks(page)} <= {"", "text", "cpp", "diff", "python", "sh", "yaml"}
    assert "```" not in prose(page)


@pytest.mark.parametrize("page", pages_with(""))
def test_a_command_that_is_not_run_has_a_reason(page):
    lines = [line for block in blocks(page, "") for line in block.text.splitlines()]
    commands = [line for line in lines if re.match(r"(hwmodel|python3?|pytest|pip|make) ", line)]
    assert [command for command in commands if not any(re.search(known, command) for known in NOT_RUN)] == []


def test_the_manual_lists_the_public_names():
    table = text_of("docs/reference/interface.md").partition("## From Python")[2].partition("\n## ")[0]
    listed = [name for cell in re.findall(r"(?m)^\| (`.*?) \|", table) for name in CODE.findall(cell)]
    assert sorted(listed) == sorted(hwmodel.__all__)


def test_the_manuals_front_end_keeps_to_the_boundary():
    code = "".join(block.text for block in blocks("docs/internals/add-a-front-end.md", "python"))
    assert set(re.findall(r"(?m)^(?:from|import) hwmodel\.?(\w*)", code)) == {"base", "isa", "runtime"}


def test_the_readme_lists_every_page():
    assert [page for page in PAGES[1:] if f"]({page})" not in text_of("README.md").partition("## Manual")[2]] == []


def anchors(page):
    headings = re.findall("(?m)^#+ (.*)", prose(page))
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


@pytest.mark.parametrize("page", PAGES)
def test_links_paths_and_make_targets_exist(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", CODE.sub("", prose(page))):
        path = (ROOT / page).parent / target if target else ROOT / page
        assert path.exists() and (not anchor or anchor in anchors(path)), f"{target}#{anchor}"
    for path in re.findall(r"(?<![\w/])(?:benchmarks|configs|docs|examples|hwmodel|tests)/[\w/-]+\.\w+", text_of(page)):
        assert (ROOT / path).exists()
    for target in re.findall(r"`make (\w+)`", prose(page)):
        assert f"\n{target}:" in text_of("Makefile")


def usages(page):
    """The lines of plain and `sh` blocks, each with its indented continuations, and the spans of code in the prose."""
    lines = [line for block in blocks(page, "", "sh") for line in re.split(r"\n(?! )", block.text)]
    return [" ".join(usage.split()) for usage in [*lines, *CODE.findall(prose(page))]]


@cache
def flags_of(command):
    return set(FLAG.findall(execute(f"{command} --help", ROOT)))


def test_every_flag_exists():
    """One test, so that each command is asked once. A flag on its own must belong to some command."""
    everywhere = [(page, usage) for page in PAGES for usage in usages(page)]
    called = [(page, usage, found[0]) for page, usage in everywhere if (found := COMMAND.match(usage))]
    for page, usage, command in called:
        assert set(FLAG.findall(usage)) <= flags_of(command), f"{page}: {usage}"
    known = set().union(*(flags_of(command) for _, _, command in called))
    assert "--strict" in known
    assert [(page, usage) for page, usage in everywhere if (flag := FLAG.match(usage)) and flag[0] not in known] == []
