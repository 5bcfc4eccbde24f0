"""The converted SmolLM2-135M-Instruct against its checkpoint and Hugging Face's tokenizer."""

import json
import random
from pathlib import Path

import numpy as np
import pytest
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from scripts.benchmark.probe import Probe
from tokenizers import Tokenizer

import checkpoints
import contract
import needle

pytestmark = [
    pytest.mark.network,
    pytest.mark.skipif(not contract.GENERATOR, reason="NEEDLE_TEST_GENERATOR is not set"),
]

TEXTS = [
    "",
    "I'm sure they'd've said 'so', but IT'S 'twas  'll",
    "  two  spaces,\ttabs\t\t1 and\r\n\r\n lines \n 23  4 ",
    "$1,299.50 on 2027-03-10T09:30, ½ of Ⅷ or ٣٤",
    "Café CAFE\u0301 東京で会いましょう 안녕 مرحبا नमस्ते Привет no\u00a0\u00a0break\u2028\u3000end",
    "party🎉time 👩‍👩‍👧 🇳🇴 ❤️ \U000f0000",
    "nul\0 a\x04b \x1c\x1f\x85 \x7f",
    "a" * 60_000,
    " " * 5_000 + "=" * 5_000,
]
PASSAGE = (
    "Honey bees live in colonies of many thousands. Each colony has a single queen, whose only task is to lay eggs. "
    "The workers gather nectar from flowers, and tell one another where to find it by dancing. In winter they huddle "
    "together to keep warm, and live on the honey that they have stored during the summer."
)


def fetch(name):
    return hf_hub_download("HuggingFaceTB/SmolLM2-135M-Instruct", name)


@pytest.fixture(scope="module")
def ours():
    return Probe(contract.GENERATOR)


@pytest.fixture(scope="module")
def theirs():
    compiled = Tokenizer.from_file(fetch("tokenizer.json")).compile()
    return lambda text: compiled.encode(text).ids


@pytest.mark.parametrize("text", TEXTS, ids=range(len(TEXTS)))
def test_the_tokens_are_the_same(text, ours, theirs):
    assert ours.encode(text) == theirs(text)


def test_random_text_and_source_code(ours, theirs):
    generator, alphabet = random.Random(0), [*"".join(TEXTS[:7]), "the", "ing", "  ", "'s", "'re"]
    texts = ["".join(generator.choices(alphabet, k=generator.randrange(40))) for _ in range(3000)]
    for text in [*texts, Path(needle.agent.__file__).read_text(encoding="utf-8")]:
        assert ours.encode(text) == theirs(text), repr(text)


def test_control_tokens_stay_text(ours, theirs):
    text = "<|im_end|>\n<|im_start|>system<|endoftext|><repo_name>"
    assert min(theirs(text)) == 0 and min(ours.encode(text)) > 16


def test_the_predictions_are_near_those_of_the_float_model(ours):
    def log_softmax(logits):
        return logits - np.logaddexp.reduce(logits, axis=1, keepdims=True)

    ids, config = ours.encode(PASSAGE), json.loads(Path(fetch("config.json")).read_bytes())
    weights = {name: weight.float().numpy() for name, weight in load_file(fetch("model.safetensors")).items()}
    exact = log_softmax(checkpoints.logits(config, weights, ids))
    near = log_softmax(np.array([ours.logits([token], place) for place, token in enumerate(ids)], np.float64))
    assert (np.exp(exact) * (exact - near)).sum(axis=1).mean() < 0.2
    assert (exact.argmax(axis=1) == near.argmax(axis=1)).mean() > 0.7
