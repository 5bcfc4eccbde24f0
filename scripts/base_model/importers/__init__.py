"""Importers for the public corpora that docs/model.md lists. Each reads a folder of archives and returns apps."""

from __future__ import annotations

import pickle
from collections.abc import Callable, Iterable
from pathlib import Path

from needle.train.examples import App

from . import function_calls, hammerbench, sealtools, sealtools_schemas, sgd, snips, topv2

SOURCES: dict[str, Callable[[Path], list[App]]] = {
    "sealtools": sealtools.load,
    "sealtools_schemas": sealtools_schemas.load,
    "hammerbench": hammerbench.load,
    "nestools": function_calls.nestools,
    "toolrl": function_calls.toolrl,
    "acebench": function_calls.acebench,
    "callnavi": function_calls.callnavi,
    "glaive": function_calls.glaive,
    "topv2": topv2.load,
    "sgd": sgd.load,
    "snips": snips.load,
}


def convert(corpora: Path, out: Path, names: Iterable[str]) -> None:
    """Writes NAME.pickle, a list of apps, for each source."""
    out.mkdir(parents=True, exist_ok=True)
    for name in names:
        apps = SOURCES[name](corpora)
        partial = out / f"{name}.partial"
        partial.write_bytes(pickle.dumps(apps))
        partial.replace(out / f"{name}.pickle")
        examples = [example for app in apps for example in app.examples]
        print(
            f"{name}: {len(apps)} apps, {sum(len(app.tools) for app in apps)} tools, {len(examples)} examples "
            f"({sum(not example.calls for example in examples)} with no call, "
            f"{sum(example.follows for example in examples)} follow-ups)"
        )
