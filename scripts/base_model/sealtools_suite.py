"""Seal-Tools' out-of-domain test, for scoring.

Each case is `{"query", "tools", "answers"}`, with the tools that the benchmark offers for that request. No case is left
out. An argument `API_call_N` stands for an earlier call's output, as it does in the benchmark.
"""

from __future__ import annotations

import ast
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from .importers.archives import records
from .importers.schemas import coerce, from_api


def cases(corpora: Path) -> Iterator[dict[str, Any]]:
    schemas = {api["api_name"]: from_api(api)["parameters"] for api in records(corpora, "sealtools", "*/tool.jsonl")}
    prompts = records(corpora, "sealtools", "*/dataset_for_finetune/test_out_domain.json")
    offers = {row["id"]: row["conversations"][0]["value"] for row in prompts}
    for row in records(corpora, "sealtools", "*/test_out_domain.jsonl"):
        offered = offers[row["id"]].partition("api_list = ")[2].partition("\ntask_instruction = ")[0]
        yield {
            "query": row["query"],
            "tools": [from_api(api) for api in ast.literal_eval(offered)],
            "answers": [
                {"name": call["api"], "arguments": coerce(call["parameters"], schemas[call["api"]])}
                for call in row["calling"]
            ],
        }
