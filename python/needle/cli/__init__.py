"""The `needle` command.

Each public module of this package is a subcommand. Its docstring is the help, `configure(parser)` declares its
arguments and `main(arguments)` returns the exit status. All are imported for `--help`, so heavy imports go in `main`.
"""

import argparse
import importlib
import io
import os
import pkgutil
import sys
import warnings
from collections.abc import Sequence

import needle


def main(argv: Sequence[str] | None = None) -> int:
    """Exits with 0 on success, 1 when a command's own check fails, and 2 for bad input."""
    parser = argparse.ArgumentParser(prog="needle", description=needle.__doc__)
    parser.add_argument("--version", action="version", version=f"needle {needle.__version__}")
    commands = parser.add_subparsers(metavar="COMMAND", required=True)
    for found in pkgutil.iter_modules(__path__):
        if not found.name.startswith("_"):
            module = importlib.import_module(f"{__name__}.{found.name}")
            summary = (module.__doc__ or "").partition("\n")[0]
            command = commands.add_parser(found.name, help=summary, description=module.__doc__)
            command.set_defaults(main=module.main)
            module.configure(command)
    arguments = parser.parse_args(argv)

    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_, **__: print(f"needle: warning: {message}", file=sys.stderr)
            return int(arguments.main(arguments))
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Or the flush at exit fails as well.
        return 141
    except (needle.NeedleError, OSError) as error:
        print(f"needle: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
