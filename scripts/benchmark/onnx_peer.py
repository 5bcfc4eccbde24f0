"""Parts that measure Needle beside int8 MiniLM-L6 on ONNX Runtime."""

import ctypes
import functools
from collections.abc import Callable

import numpy as np
import onnxruntime
from huggingface_hub import hf_hub_download

from scripts.benchmark.figures import Figure, Table
from scripts.benchmark.harness import Bench, BenchmarkError, Job, answering
from scripts.benchmark.workloads import FIVE_TOOLS, REQUESTS

DEPTH, WIDTH, HIDDEN = 6, 384, 1536


@functools.cache
def _session() -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    path = hf_hub_download("Xenova/all-MiniLM-L6-v2", "onnx/model_quantized.onnx")
    return onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])


def _token_ids(count: int) -> list[int]:
    return list(range(2000, 2000 + 100 * count, 100))


def _peer_pass(count: int) -> Job:
    ids = np.array([_token_ids(count)], np.int64)
    feed = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
    return functools.partial(_session().run, None, feed)


def _our_pass(first_layers: Callable[..., bool], agent: ctypes.c_void_p, count: int) -> Job:
    ids, states = (ctypes.c_int32 * count)(*_token_ids(count)), (ctypes.c_float * (count * WIDTH))()

    def job() -> None:
        if not first_layers(agent, DEPTH, WIDTH, HIDDEN, ids, count, states):
            raise BenchmarkError("the model's layers have another shape than MiniLM's")

    return job


def request(bench: Bench) -> Table:
    with bench.agent(FIVE_TOOLS.tools, FIVE_TOOLS.system) as agent:
        ours, theirs = bench.interleave(40, answering(agent, REQUESTS), [_peer_pass(16)] * len(REQUESTS))
    return {
        "Needle, a whole request": {"Time": Figure(ours, "ms"), "Ratio": Figure(ours / theirs, "×", at_most=2.5)},
        "ONNX Runtime, 16 tokens": {"Time": Figure(theirs, "ms")},
    }


def layers(bench: Bench) -> Table:
    first_layers = ctypes.CDLL(str(bench.native("first-layers") / "libfirst-layers.so")).first_layers
    first_layers.restype = ctypes.c_bool
    table: Table = {}
    with bench.agent([]) as agent:
        for count in (16, 32, 128):
            sides = _our_pass(first_layers, agent._core._handle, count), _peer_pass(count)
            ours, theirs = bench.interleave(12, *([job] * 8 for job in sides))
            table[str(count)] = {
                "Needle": Figure(ours, "ms"),
                "ONNX Runtime": Figure(theirs, "ms"),
                "Speed-up": Figure(theirs / ours, "×", at_least=1.3),
            }
    return table
