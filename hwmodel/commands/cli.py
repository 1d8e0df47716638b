"""The hwmodel command."""

import argparse
import re
import sys
from collections.abc import Callable, Sequence
from functools import partial

from hwmodel._version import VERSION
from hwmodel.chip import DEFAULT_CHIP, ConfigError, describe_chip, list_chips, load_chip, parse_override
from hwmodel.commands import compare
from hwmodel.commands.calibration import command as calibrate
from hwmodel.commands.cmake.package import package_folder
from hwmodel.commands.program import Outcome, Result, discard_output, execute
from hwmodel.commands.starting import built, starter
from hwmodel.commands.sweep import command as sweep
from hwmodel.frontends.ascendc.building.includes import SUFFIXES
from hwmodel.frontends.ascendc.building.options import PREFIXES
from hwmodel.machine.settings import MAX_EVENTS, MAX_STEPS
from hwmodel.report.files.runs import holds_launches, saved_course
from hwmodel.report.launch import OutputError, check_writable, load_all, named_folder, write_run
from hwmodel.report.text.explanation import explanation_text
from hwmodel.report.text.listing import NoSuchFunction, listings
from hwmodel.report.text.narration import Narration
from hwmodel.report.text.words import counted, printable

FAILED, BAD_USAGE, INTERRUPTED, OUTPUT_CLOSED = 1, 2, 130, 141
_BY_SIGNAL = 128  # what a shell adds to its number
_THOUSANDS = re.compile(r"\d{1,3}(,\d{3})+")
_PASSING_ON = ". Those of the program go after --"


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    cut = words.index("--") if words[:1] == ["run"] and "--" in words else len(words)
    parser = _parser()
    options, unknown = parser.parse_known_args(words[:cut], argparse.Namespace(program_arguments=words[cut + 1 :]))
    if options.command is _run:
        options.compiling = [*options.compiling, [word for word in unknown if word.startswith(PREFIXES)]]
        unknown = [word for word in unknown if not word.startswith(PREFIXES)]
    while options.command is _run and unknown and unknown[0].endswith(SUFFIXES) and unknown[0][0] != "-":
        options.sources.append(unknown.pop(0))  # argparse takes only those before the first option
    if unknown:
        parser.error(f"unrecognized arguments: {' '.join(unknown)}{_PASSING_ON * (options.command is _run)}")
    return _carry_out(partial(options.command, options))


def run_built(executable: str, name: str, arguments: Sequence[str], words: Sequence[str]) -> int:
    """`words` are options of `hwmodel run`. Unlike that, it passes on the program's own status."""
    parser = argparse.ArgumentParser(prog="HWMODEL_OPTIONS", allow_abbrev=False)
    _add_run_options(parser)
    return _carry_out(partial(_simulate, parser.parse_args(words), partial(built, executable, name, arguments), True))


def _carry_out(command: Callable[[], int]) -> int:
    try:
        status = command()
        sys.stdout.flush()
        return status
    except BrokenPipeError:
        discard_output()
        return OUTPUT_CLOSED
    except (ConfigError, OutputError, NoSuchFunction) as error:
        print(f"hwmodel: {error}", file=sys.stderr)
        return BAD_USAGE
    except KeyboardInterrupt:
        print("hwmodel: interrupted", file=sys.stderr)
        return INTERRUPTED


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="hwmodel", description="Run Ascend 950 kernels on an ordinary CPU.", allow_abbrev=False
    )
    parser.add_argument("--version", action="version", version=f"hwmodel {VERSION}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    run = commands.add_parser(
        "run",
        help="run a program and print a summary of each launch and their total",
        epilog="Whatever follows -- is passed to the program. Ascend C also takes the options of the vendor's"
        " compiler, such as --cce-auto-sync=off and --npu-arch=dav-3510.",
        allow_abbrev=False,
    )
    run.set_defaults(command=_run)
    purpose = "a Python program, the sources of an Ascend C one, or one that CMake built"
    run.add_argument("sources", nargs="+", metavar="SOURCE", help=purpose)
    for flag, name, purpose in [
        ("-D", "NAME[=VALUE]", "define a macro"),
        ("-I", "DIR", "look for headers there"),
        ("-include", "FILE", "include that before each source"),
    ]:
        option = partial(_compiler_option, flag)
        run.add_argument(flag, action="append", type=option, default=[], dest="compiling", metavar=name, help=purpose)
    _add_run_options(run)

    for name, module, purpose in [
        ("sweep", sweep, "try the tilings that a YAML file lists, and rank them"),
        ("compare", compare, "set two runs side by side"),
        ("calibrate", calibrate, "fit a chip's figures to the vendor profiler's measurements"),
    ]:
        command = commands.add_parser(name, help=purpose, allow_abbrev=False)
        command.set_defaults(command=module.run)
        module.add_arguments(command)

    show = commands.add_parser("show", help="explain the launches of a saved run")
    show.set_defaults(command=_show)
    show.add_argument("directory", metavar="DIR", help="an --out folder, or one launch's folder")
    show.add_argument("--vector", metavar="NAME", help="print that vector function as source, with cycles and stalls")

    chips = commands.add_parser("chips", help="list the presets, or print one chip's figures")
    chips.set_defaults(command=_chips)
    chips.add_argument("chip", nargs="?", metavar="NAME|FILE")

    cmake = commands.add_parser("cmake-dir", help="print the folder to give CMAKE_PREFIX_PATH, for find_package(ASC)")
    cmake.set_defaults(command=_cmake_dir)
    return parser


def _add_run_options(run: argparse.ArgumentParser) -> None:
    run.add_argument(
        "--chip", default=DEFAULT_CHIP, metavar="NAME|FILE", help="a preset or a YAML file (default: %(default)s)"
    )
    run.add_argument("--set", action="append", default=[], metavar="KEY=VALUE", help="change one figure of the chip")
    run.add_argument("--out", metavar="DIR", help="write summary.json, report.html and each launch's files")
    checking = run.add_mutually_exclusive_group()
    checking.add_argument("--strict", action="store_true", help="fail on any warning, and on a run that is cut short")
    checking.add_argument(
        "--no-check", action="store_false", dest="check", help="do not look for races or undefined data"
    )
    run.add_argument("--timing-only", action="store_true", help="compute no values")
    run.add_argument(
        "--l2", choices=["cold", "warm"], default="warm", help="keep L2 between launches (the default), or empty it"
    )
    for flag, default, purpose in [
        ("--max-steps", MAX_STEPS, "stop a launch as endless after N instructions and loop passes"),
        ("--max-events", MAX_EVENTS, "keep only the totals of a launch's events past the first N"),
    ]:
        run.add_argument(flag, type=_count, default=default, metavar="N", help=f"{purpose} (default: {default:,})")


def _compiler_option(flag: str, value: str) -> list[str]:
    return [flag, value]


def _count(text: str) -> int:
    try:
        return int(float(text.replace(",", "") if _THOUSANDS.fullmatch(text) else text))
    except (ValueError, OverflowError):
        raise argparse.ArgumentTypeError(f"{text!r} is not a number such as 5000000, 5,000,000 or 5e6") from None


def _run(options: argparse.Namespace) -> int:
    compiling = [word for words in options.compiling for word in words]
    return _simulate(options, partial(starter, options.sources, compiling, options.program_arguments), False)


def _simulate(options: argparse.Namespace, prepare: Callable[[], Callable[[], None]], passes_status: bool) -> int:
    chip = load_chip(options.chip, dict(map(parse_override, options.set)))
    if options.out is not None:
        check_writable(options.out)
    settings = {name: getattr(options, name) for name in ("timing_only", "check", "l2", "max_steps", "max_events")}
    result = execute(prepare(), {"chip": chip, **settings})
    saved = options.out is None or _save(result, options.out, chip.name)
    if result.outcome is Outcome.INTERRUPTED:
        raise KeyboardInterrupt
    if passes_status and result.status:
        return result.status if result.status > 0 else _BY_SIGNAL - result.status
    if result.outcome is Outcome.FAILED or not saved:
        return FAILED
    reasons = [f"the {counted(result.faults, 'finding')} above"] * bool(result.faults)
    reasons += ["a run that was cut short"] * (result.outcome is Outcome.CUT_SHORT)
    if options.strict and reasons:
        print(f"hwmodel: --strict fails on {' and on '.join(reasons)}", file=sys.stderr)
        return FAILED
    return 0


def _save(result: Result, directory: str, chip_name: str) -> bool:
    """If it does not save, the run must fail: or else the earlier results would pass for this run's."""
    if not result.launches and holds_launches(named_folder(directory)):
        print(f"hwmodel: nothing was saved, and {directory} still holds the earlier run", file=sys.stderr)
        return False
    write_run(directory, result.launches, chip_name, result.course)
    print(printable(f"Saved to {directory}"))
    return True


def _show(options: argparse.Namespace) -> int:
    narration, launches = Narration(explanation_text), load_all(options.directory)
    if options.vector is not None:
        print(printable(listings(options.vector, [launch._record for launch in dict.fromkeys(launches)])))
        return 0
    parts = [narration.launch(launch._record) for launch in launches] or ["The run launched no kernel."]
    parts.append(narration.ending(saved_course(named_folder(options.directory))))
    print(printable("\n\n".join(filter(None, parts))))
    return 0


def _chips(options: argparse.Namespace) -> int:
    print(printable(list_chips() if options.chip is None else describe_chip(options.chip)))
    return 0


def _cmake_dir(options: argparse.Namespace) -> int:
    print(package_folder())
    return 0
