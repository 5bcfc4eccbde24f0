"""Compares the generator with llama.cpp's Q4_0 of the same model, and both with transformers.

    python -m scripts.benchmark.generator GENERATOR TEXT --llama-source DIR --llama-build DIR --work DIR

docs/generator.md says how to build llama.cpp. It needs the packages transformers and gguf, and Linux.
"""

import argparse
import ctypes
import json
import multiprocessing
import re
import subprocess
import time
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from needle.convert.checkpoint import Checkpoint
from needle.convert.llama import HEAD_SIZE, Shape

from .probe import Probe

STRETCH = 512  # Tokens that are read from an empty context, for perplexity and for prefill.
DECODED = 128
ROUNDS = 5

Floats = NDArray[np.float32]
Reader = Callable[[Sequence[int], int], Floats]


def write_gguf(checkpoint: Checkpoint, shape: Shape, path: Path) -> None:
    """In float16 and without a tokenizer, which spares llama.cpp that memory."""
    import gguf

    writer = gguf.GGUFWriter(path, "llama")
    writer.add_tokenizer_model("none")
    writer.add_vocab_size(shape.vocabulary)
    writer.add_context_length(shape.positions)
    writer.add_embedding_length(shape.width)
    writer.add_feed_forward_length(shape.hidden)
    writer.add_block_count(shape.depth)
    writer.add_head_count(shape.heads)
    writer.add_head_count_kv(shape.key_heads)
    writer.add_layer_norm_rms_eps(shape.epsilon)
    writer.add_rope_freq_base(shape.theta)
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, shape.depth)
    for name, dimensions in checkpoint.shapes().items():
        tensor = checkpoint.tensor(name, *dimensions)
        if name.endswith(("q_proj.weight", "k_proj.weight")):  # llama.cpp rotates neighbours, not halves.
            tensor = tensor.reshape(-1, 2, HEAD_SIZE // 2, shape.width).swapaxes(1, 2).reshape(dimensions)
        writer.add_tensor(names.get_name(name, [".weight"]), tensor.astype("f2" if tensor.ndim == 2 else "f4"))
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def build_shim(name: str, source: Path, build: Path, out: Path) -> None:
    """Compiles a C file of this folder against llama.cpp's sources and build."""
    libraries, written = build.resolve() / "bin", Path(__file__).with_name(name)
    includes = [f"-I{source / folder}" for folder in ("include", "ggml/include")]
    linking = [f"-L{libraries}", f"-Wl,-rpath,{libraries}", "-lllama"]
    subprocess.run(["cc", "-O2", "-shared", "-fPIC", written, *includes, *linking, "-o", out], check=True)


def prepare_peer(options: argparse.Namespace) -> None:
    build_shim("llama_probe.c", options.llama_source, options.llama_build, options.shim)
    checkpoint = Checkpoint(options.model, None)
    shape = Shape.of(checkpoint.json("config.json"))
    options.vocabulary, options.gguf = shape.vocabulary, options.work / f"{checkpoint.name}-Q4_0.gguf"
    if not options.gguf.exists():
        checkpoint.open_weights()
        write_gguf(checkpoint, shape, floats := options.work / "float16.gguf")
        if ctypes.CDLL(options.shim).probe_quantize(bytes(floats), bytes(options.gguf)):
            raise RuntimeError("llama.cpp could not quantise the model")
        floats.unlink()


def open_peer(options: argparse.Namespace) -> Reader:
    shim = ctypes.CDLL(options.shim)
    shim.probe_open.restype = ctypes.c_void_p
    context = ctypes.c_void_p(shim.probe_open(bytes(options.gguf), STRETCH, options.threads))
    if not context:
        raise RuntimeError("llama.cpp could not open the model")

    def read(ids: Sequence[int], start: int) -> Floats:
        logits = np.empty(options.vocabulary, np.float32)
        tokens, out = (ctypes.c_int32 * len(ids))(*ids), ctypes.c_void_p(logits.ctypes.data)
        if shim.probe_logits(context, tokens, start, len(ids), out, len(logits)):
            raise RuntimeError("llama.cpp could not read the tokens")
        return logits

    return read


def open_ours(options: argparse.Namespace) -> Reader:
    return Probe(options.generator, options.threads, options.kernels).logits


ENGINES = {"needle": open_ours, "llama.cpp": open_peer}


def speeds(read: Reader, ids: list[int], clock: Callable[[], float]) -> tuple[float, float]:
    """Tokens a second: read at once, and one at a time. Each starts from an empty context, as in llama-bench."""
    start = clock()
    read(ids[:STRETCH], 0)
    middle = clock()
    for place in range(DECODED):
        read([ids[place]], place)
    return STRETCH / (middle - start), DECODED / (clock() - middle)


def added_memory_mb(name: str, options: argparse.Namespace, ids: list[int]) -> float:
    """Run in a fresh process: how far its peak resident memory rises."""

    def peak() -> int:
        return int(re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0])

    before = peak()
    speeds(ENGINES[name](options), ids, time.perf_counter)
    return (peak() - before) * 1024 / 1e6


def log_softmax(logits: Floats) -> Floats:
    shifted = logits - logits.max(axis=-1, keepdims=True)
    normalised: Floats = shifted - np.log(np.exp(shifted).sum(axis=-1, keepdims=True))
    return normalised


def accuracy(readers: dict[str, Reader], model: str, ids: list[int]) -> dict[str, dict[str, float]]:
    import torch
    from transformers import AutoModelForCausalLM

    reference = AutoModelForCausalLM.from_pretrained(model, dtype=torch.float32)
    rows: dict[str, list[Floats]] = {name: [] for name in ("transformers", *readers)}
    for first in range(0, len(ids), STRETCH):
        given, following = ids[first : first + STRETCH][:-1], ids[first + 1 : first + STRETCH]
        with torch.no_grad():
            exact = log_softmax(reference(torch.tensor([given])).logits[0].numpy())
        places, best = np.arange(len(given)), exact.argmax(axis=1)
        for name, results in rows.items():
            read = readers.get(name)
            near = log_softmax(np.array([read([given[place]], int(place)) for place in places])) if read else exact
            divergence, error = (np.exp(exact) * (exact - near)).sum(axis=1), abs(exact - near)[places, best]
            results.append(np.stack([-near[places, following], divergence, error, near.argmax(axis=1) == best]))
    means = {name: np.hstack(results).mean(axis=1).tolist() for name, results in rows.items()}
    return {
        name: {"perplexity": np.exp(loss), "kl": divergence, "top_logit_error": error, "same_top_token": same}
        for name, (loss, divergence, error, same) in means.items()
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("generator", type=Path, help="what `needle convert` made of the model")
    parser.add_argument("text", type=Path)
    for folder in ("--llama-source", "--llama-build", "--work"):
        parser.add_argument(folder, type=Path, required=True, metavar="DIR")
    parser.add_argument("--model", default="HuggingFaceTB/SmolLM2-135M-Instruct")
    parser.add_argument("--stretches", type=int, default=4, help="of 512 tokens, for accuracy; 0 leaves it out")
    parser.add_argument("--threads", type=int, default=1, help="one is timed by its CPU time, more by the wall clock")
    parser.add_argument("--kernels", default="")
    options = parser.parse_args()
    options.work.mkdir(parents=True, exist_ok=True)
    options.shim = options.work.resolve() / "llama_probe.so"
    ids = Probe(options.generator).encode(options.text.read_text(encoding="utf-8"))
    if len(ids) < STRETCH * max(options.stretches, 1):
        parser.error(f"the text has only {len(ids)} tokens")
    prepare_peer(options)

    readers = {name: open_engine(options) for name, open_engine in ENGINES.items()}
    clock = time.thread_time if options.threads == 1 else time.perf_counter
    rounds = np.array([[speeds(read, ids, clock) for read in readers.values()] for _ in range(ROUNDS)])
    figures = accuracy(readers, options.model, ids[: STRETCH * options.stretches]) if options.stretches else {}
    for name, (prefill, decode) in zip(readers, np.median(rounds, axis=0), strict=True):
        with multiprocessing.get_context("spawn").Pool(1) as fresh:
            memory = fresh.apply(added_memory_mb, (name, options, ids))
        figures.setdefault(name, {}).update(prefill_tps=prefill, decode_tps=decode, memory_mb=memory)
    for name, row in figures.items():
        print(json.dumps({"engine": name} | {key: round(float(value), 3) for key, value in row.items()}))


if __name__ == "__main__":
    main()
