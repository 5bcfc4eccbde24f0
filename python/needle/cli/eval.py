"""Score a model on suites of requests."""

import argparse
import json
import sys
from pathlib import Path

from needle import scoring, suites
from needle.cli import _reports
from needle.cli._options import add_model_options, fraction, model_options
from needle.documents import Document
from needle.errors import FileError, SuiteError

_YAML = (".yaml", ".yml")


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("suites", nargs="+", type=Path, metavar="SUITE", help="a suite file, or a folder of them")
    parser.add_argument("--compare", metavar="OTHER_WEIGHTS", help="also score this model, and show what differs")
    parser.add_argument("--min-accuracy", type=fraction, metavar="X", help="exit with 1 below this, from 0 to 1")
    parser.add_argument(
        "--json", nargs="?", const="-", metavar="FILE", help="write JSON, to standard output if no FILE"
    )
    parser.add_argument("--junit", type=Path, metavar="FILE", help="write a JUnit XML report")
    parser.add_argument("--quiet", action="store_true", help="leave out the misses")
    add_model_options(parser)


def suite_files(path: Path) -> list[Path]:
    """The file itself, or a folder's YAML files without those that its suites take their tools from."""
    if not path.is_dir():
        return [path]
    found = {file: Document(file).value for file in sorted(path.rglob("*")) if file.suffix.lower() in _YAML}
    if not found:
        raise FileError(f"{path} holds no .yaml files")
    named = {file: value.get("tools") for file, value in found.items() if isinstance(value, dict)}
    tool_files = {(file.parent / name).resolve() for file, name in named.items() if isinstance(name, str)}
    return [file for file in found if file.resolve() not in tool_files] or list(found)


def is_suite(path: Path) -> bool:
    try:
        return path.suffix.lower() in _YAML or (path.is_file() and bool(suites.load(path)))
    except SuiteError:
        return False


def write(path: Path, contents: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(contents)


def main(arguments: argparse.Namespace) -> int:
    for option, target in (("--json", arguments.json), ("--junit", arguments.junit)):
        if target and is_suite(Path(target)):
            raise FileError(f"{option} would overwrite {target}: put it after the suites")
    loaded = [suites.load(file) for path in arguments.suites for file in suite_files(path)]
    options = model_options(arguments)
    outcomes = scoring.evaluate(loaded, **options)
    others = scoring.evaluate(loaded, **{**options, "weights": arguments.compare}) if arguments.compare else None

    report = _reports.as_json(outcomes, others)
    if arguments.json == "-":
        print(json.dumps(report, ensure_ascii=False, indent=2))
    else:
        print(_reports.as_text(outcomes, others, arguments.quiet))
        if arguments.json:
            write(Path(arguments.json), json.dumps(report, ensure_ascii=False, indent=2).encode() + b"\n")
    if arguments.junit:
        write(arguments.junit, _reports.as_junit(outcomes))

    if report["accuracy"] < (arguments.min_accuracy or 0):
        print(f"needle: accuracy {report['accuracy']:.4f} is below {arguments.min_accuracy}", file=sys.stderr)
        return 1
    return 0
