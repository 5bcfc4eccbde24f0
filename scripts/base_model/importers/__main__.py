"""Converts public corpora: `python -m scripts.base_model.importers CORPORA --out FOLDER [--only NAME...]`."""

from __future__ import annotations

import argparse
import pickle
from pathlib import Path

from . import SOURCES


def main() -> None:
    parser = argparse.ArgumentParser(description="Write NAME.pickle, a list of apps, for each public corpus.")
    parser.add_argument("corpora", type=Path, help="the folder of archives that SOURCES.md lists")
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--only", nargs="+", choices=SOURCES, default=list(SOURCES), metavar="NAME")
    options = parser.parse_args()
    options.out.mkdir(parents=True, exist_ok=True)
    for name in options.only:
        apps = SOURCES[name](options.corpora)
        partial = options.out / f"{name}.partial"
        partial.write_bytes(pickle.dumps(apps))
        partial.replace(options.out / f"{name}.pickle")
        examples = [example for app in apps for example in app.examples]
        print(
            f"{name}: {len(apps)} apps, {sum(len(app.tools) for app in apps)} tools, {len(examples)} examples "
            f"({sum(not example.calls for example in examples)} with no call, "
            f"{sum(example.follows for example in examples)} follow-ups)"
        )


if __name__ == "__main__":
    main()
