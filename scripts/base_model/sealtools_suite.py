"""Writes Seal-Tools' out-of-domain test for scoring: `python -m scripts.base_model.sealtools_suite CORPORA FILE`.

Each line is `{"query", "tools", "answers"}`, with the tools that the benchmark offers for that request. No case is left
out. An argument `API_call_N` stands for an earlier call's output, as it does in the benchmark.
"""

from __future__ import annotations

import argparse
import ast
import json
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


def main() -> None:
    parser = argparse.ArgumentParser(description="Write Seal-Tools' out-of-domain test as JSON Lines.")
    parser.add_argument("corpora", type=Path, help="the folder that holds sealtools.tar.xz")
    parser.add_argument("out", type=Path)
    options = parser.parse_args()
    lines = [json.dumps(case, ensure_ascii=False) + "\n" for case in cases(options.corpora)]
    options.out.write_text("".join(lines), encoding="utf-8")
    print(f"{options.out}: {len(lines)} cases")


if __name__ == "__main__":
    main()
