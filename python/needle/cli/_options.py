"""Arguments that several commands share."""

import argparse
from typing import Any


def add_model_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--weights", metavar="FILE", help="a model file, in place of the base model")
    parser.add_argument("--threads", type=positive, default=1, metavar="N", help="threads for each turn (default 1)")
    parser.add_argument("--kernels", metavar="NAME", help="a kernel set, in place of the fastest")


def model_options(arguments: argparse.Namespace) -> dict[str, Any]:
    """Those options, as keywords of Needle."""
    return {"weights": arguments.weights, "threads": arguments.threads, "kernels": arguments.kernels}


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"expected a whole number from 1, not {text!r}")
    return int(text)


def fraction(text: str) -> float:
    if not 0 <= float(text) <= 1:
        raise argparse.ArgumentTypeError(f"expected a number from 0 to 1, such as 0.9, not {text}")
    return float(text)
