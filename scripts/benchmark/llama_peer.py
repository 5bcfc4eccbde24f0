"""The part that gives the same requests to SmolLM2-135M on llama.cpp, which writes its calls under a grammar."""

import argparse
import ctypes
import functools
import json
import statistics
from collections.abc import Mapping
from ctypes import c_int32, c_void_p
from pathlib import Path
from typing import Any

import gguf

from needle.convert.checkpoint import Checkpoint
from scripts.benchmark import generator
from scripts.benchmark.figures import Figure, Table
from scripts.benchmark.harness import Bench, BenchmarkError, answering
from scripts.benchmark.workloads import FIVE_TOOLS, REQUESTS, Tools

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
MOST_WRITTEN = 96  # Tokens.

PREFIX = """<|im_start|>system
Reply with a JSON list of calls to these tools. {facts}
{tools}<|im_end|>
<|im_start|>user
"""
TURN = "{request}<|im_end|>\n<|im_start|>assistant\n"


def _literal(value: str) -> str:
    return json.dumps(json.dumps(value))


def _value_rule(schema: Mapping[str, Any]) -> str:
    return f"({' | '.join(map(_literal, schema['enum']))})" if "enum" in schema else str(schema["type"])


def _call_rule(tool: Mapping[str, Any]) -> str:
    """The tool's first parameter must be a required one."""
    members: list[str] = []
    for name, schema in tool["parameters"]["properties"].items():
        member = ('", " ' if members else "") + f'{_literal(name)} ": " {_value_rule(schema)}'
        members.append(member if name in tool["parameters"]["required"] else f"({member})?")
    opening = f'{{"name": {json.dumps(tool["name"])}, "arguments": {{'
    return f'{json.dumps(opening)} {" ".join(members)} "}}}}"'


def _grammar(tools: Tools) -> str:
    """In GBNF. It allows two calls and short strings, since a model that rambles would flatter us."""
    return rf"""
root ::= "[" call (", " call)? "]"
call ::= {" | ".join(map(_call_rule, tools))}
string ::= "\"" [^"\\\x00-\x1F]{{1,60}} "\""
integer ::= "0" | [1-9] [0-9]{{0,5}}
"""


def _write_vocabulary(path: Path) -> None:
    """The generator part's GGUF has no tokenizer, so this one has nothing else."""
    tokenizer = Checkpoint(MODEL, None).json("tokenizer.json")
    ids, merges = tokenizer["model"]["vocab"], tokenizer["model"]["merges"]
    control, tokens = {token["content"] for token in tokenizer["added_tokens"]}, sorted(ids, key=ids.get)
    writer = gguf.GGUFWriter(path, "llama")
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types([gguf.TokenType.CONTROL if token in control else gguf.TokenType.NORMAL for token in tokens])
    writer.add_token_merges(merges)
    writer.add_eos_token_id(ids["<|im_end|>"])
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.close()


class Caller:
    """llama.cpp on one thread, with the tools' prefix read once and its grammar parsed once."""

    def __init__(self, source: Path, build: Path, work: Path) -> None:
        work.mkdir(exist_ok=True)
        options = argparse.Namespace(llama_source=source, llama_build=build, work=work, model=MODEL, threads=1)
        options.shim = work / "llama_probe.so"
        generator.prepare_peer(options)
        self._read = generator.open_peer(options)

        generator.build_shim("llama_grammar.c", source, build, built := work / "llama_grammar.so")
        self._llama = llama = ctypes.CDLL(str(built))
        for function in (llama.open_vocabulary, llama.llama_sampler_init_grammar, llama.llama_sampler_clone):
            function.restype = c_void_p
        _write_vocabulary(work / "vocabulary.gguf")
        self._vocabulary = c_void_p(llama.open_vocabulary(bytes(work / "vocabulary.gguf")))
        rules = _grammar(FIVE_TOOLS.tools).encode()
        self._grammar = self._vocabulary and c_void_p(
            llama.llama_sampler_init_grammar(self._vocabulary, rules, b"root")
        )
        if not self._grammar:
            raise BenchmarkError("llama.cpp could not read the vocabulary or the grammar")

        tools = json.dumps(FIVE_TOOLS.tools, separators=(",", ":"))
        prefix = self.encode(PREFIX.format(facts=FIVE_TOOLS.system, tools=tools))
        self._read(prefix, 0)
        self._prefix_length = len(prefix)

    def encode(self, text: str) -> list[int]:
        data = text.encode()
        ids = (c_int32 * len(data))()
        return ids[: self._llama.llama_tokenize(self._vocabulary, data, len(data), ids, len(data), False, True)]

    def answer(self, request: str) -> list[int]:
        """The tokens of its calls. It stops at the closing bracket, without waiting for an end token."""
        grammar, piece = c_void_p(self._llama.llama_sampler_clone(self._grammar)), ctypes.create_string_buffer(256)
        unread, position = self.encode(TURN.format(request=request)), self._prefix_length
        written, text = list[int](), b""
        while not text.endswith(b"}}]") and len(written) < MOST_WRITTEN:
            logits = self._read(unread, position)
            token = self._llama.pick_token(grammar, c_void_p(logits.ctypes.data), len(logits), int(logits.argmax()))
            if token < 0:
                raise MemoryError
            length = self._llama.llama_token_to_piece(self._vocabulary, token, piece, len(piece), 0, False)
            text += piece.raw[:length]
            written.append(token)
            unread, position = [token], position + len(unread)
        self._llama.llama_sampler_free(grammar)
        return written

    def recite(self, request: str, calls: list[int]) -> None:
        """The passes that writing `calls` takes, with no grammar: what a model tuned to these tools would need."""
        unread, position = self.encode(TURN.format(request=request)), self._prefix_length
        for token in calls:
            self._read(unread, position)
            unread, position = [token], position + len(unread)


def llama(bench: Bench) -> Table:
    if not bench.llama_source or not bench.llama_build:
        raise BenchmarkError("it needs --llama-source and --llama-build: docs/generator.md says how to build llama.cpp")
    peer, lengths = Caller(bench.llama_source, bench.llama_build, bench.work / "llama"), []
    cases = FIVE_TOOLS.cases[: max(2, bench.repeats(len(REQUESTS)))]
    requests, right = [case.query for case in cases], [peer.encode(json.dumps(case.calls)) for case in cases]

    def generate(request: str) -> None:
        lengths.append(len(peer.answer(request)))

    with bench.agent(FIVE_TOOLS.tools, FIVE_TOOLS.system) as agent:
        ours, generating, reciting = bench.interleave(
            2,
            answering(agent, requests),
            [functools.partial(generate, request) for request in requests],
            [functools.partial(peer.recite, request, calls) for request, calls in zip(requests, right, strict=True)],
        )
    return {
        "Needle": {"Time": Figure(ours, "ms")},
        "llama.cpp": {
            "Time": Figure(generating, "ms"),
            "Tokens written": Figure(statistics.median_low(lengths)),
            "Needle's speed-up": Figure(generating / ours, "×", at_least=40),
        },
        "llama.cpp, made to write the right calls": {
            "Time": Figure(reciting, "ms"),
            "Tokens written": Figure(statistics.median_low(map(len, right))),
            "Needle's speed-up": Figure(reciting / ours, "×"),
        },
    }
