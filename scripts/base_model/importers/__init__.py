"""Importers for the public corpora that SOURCES.md lists. Each reads a folder of archives and returns apps."""

from __future__ import annotations

from collections.abc import Callable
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
