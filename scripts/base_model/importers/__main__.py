"""Converts public corpora: `python -m scripts.base_model.importers CORPORA --out FOLDER [--only NAME...]`."""

from __future__ import annotations

import argparse
from pathlib import Path

from . import SOURCES, convert


def main() -> None:
    parser = argparse.ArgumentParser(description="Write NAME.pickle, a list of apps, for each public corpus.")
    parser.add_argument("corpora", type=Path, help="the folder of archives that docs/model.md lists")
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--only", nargs="+", choices=SOURCES, default=list(SOURCES), metavar="NAME")
    options = parser.parse_args()
    convert(options.corpora, options.out, options.only)


if __name__ == "__main__":
    main()
