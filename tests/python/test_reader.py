"""The reader in PyTorch and in C: the same weights give the same logits."""

import json
from random import Random

import numpy as np
import pytest
import torch

import contract
import needle
from needle.train import weights
from needle.train.crowd import Crowd
from needle.train.examples import App, Call, Example
from needle.train.layout import Layout, Source
from needle.train.lesson import teach

TOOL = {
    "name": "brew_coffee",
    "description": "Brew coffee and announce it.",
    "parameters": {
        "type": "object",
        "properties": {
            "cups": {"type": "integer"},
            "strength": {"enum": ["mild", "strong"]},
            "decaf": {"type": "boolean"},
            "message": {"type": "string", "description": "What to announce."},
        },
        "required": ["cups"],
    },
}
UTTERANCES = [
    [("brew two strong cups and say “café's up 🎉”", Source.REQUEST)],
    [("make that 3", Source.REQUEST), ("one decaf please", Source.EARLIER_TURN), ("kitchen", Source.FACT)],
    [("it was a long night, so " * 12 + "brew 4 cups", Source.REQUEST)],
]


@pytest.fixture(scope="module")
def reader():
    reader = weights.load(needle.base_model_path())
    reader.prepare()
    return reader


@pytest.fixture(scope="module")
def layout():
    return Layout(needle.base_model_path())


@pytest.mark.parametrize("texts", UTTERANCES)
def test_logits_agree_with_pytorch(reader, layout, texts):
    card, utterance = layout.card(TOOL), layout.utterance(texts)
    with torch.no_grad():
        encoded = reader.encode([card], [utterance])
        read = reader.read(encoded, [layout.pairing(card, utterance)])
        (probes,), (tokens,) = read.probe_rows, read.token_rows
        expected = {
            "vector": reader.vectors(encoded, [card]),
            "queries": reader.queries(encoded, [utterance]),
            "verdicts": read.verdicts[probes],
            "points": read.points[:, probes][:, :, tokens].transpose(0, 1),
        }
    # The core rounds activations to int8, and PyTorch does not.
    for name, actual in layout.logits(card, utterance).items():
        wanted = expected[name].numpy().ravel()
        assert np.linalg.norm(actual - wanted) < 0.1 * np.linalg.norm(wanted), name


@torch.no_grad()
def test_a_card_that_is_encoded_later_reads_the_same(reader, layout):
    first, late = layout.card({"name": "stop"}), layout.card(TOOL)
    utterance = layout.utterance(UTTERANCES[0])
    together = reader.encode([first, late], [utterance])
    apart = reader.encode([first], [utterance]) + reader.encode([late], [])
    ours, theirs = (reader.read(encoded, [layout.pairing(late, utterance)]).verdicts for encoded in (together, apart))
    assert torch.allclose(ours, theirs, atol=1e-3)


def test_a_step_takes_its_closest_rival_from_the_crowd(reader, layout, monkeypatch):
    def app(tool, text):
        return App("app", [{**TOOL, **tool}], [Example(text, (Call(tool["name"], labelled=False),))])

    crowd, encoded, encode = Crowd(2), [], reader.encode
    monkeypatch.setattr(reader, "encode", lambda cards, texts: encoded.append(cards) or encode(cards, texts))
    for name in ("book_flight", "open_garage", "play_music"):
        tool = {"name": name, "description": "", "parameters": {}}
        teach(reader, layout, [app(tool, name.replace("_", " "))], crowd, Random(0))
    assert [json.loads(card.declaration)["name"] for card in crowd.vectors] == ["open_garage", "play_music"]
    teach(reader, layout, [app(TOOL, "brew a coffee for the garage")], crowd, Random(0))
    assert [json.loads(card.declaration)["name"] for card in encoded[-1]] == ["open_garage"]


@pytest.mark.parametrize("texts", UTTERANCES)
def test_logits_are_the_same_to_the_bit_under_every_kernel_set_and_thread_count(layout, texts):
    card, utterance = layout.card(TOOL), layout.utterance(texts)
    reference = layout.logits(card, utterance, "reference")
    sets = list(filter(contract.has_kernels, ["avx2", "avx512-vnni", "neon", "neon-dotprod", "neon-i8mm"]))
    assert needle.Needle().kernels in [*sets, "reference"]
    for kernels in sets:
        for threads in (1, 2, 3):
            for name, logits in layout.logits(card, utterance, kernels, threads).items():
                assert logits.tobytes() == reference[name].tobytes(), (kernels, threads, name)


def test_loading_then_exporting_gives_the_same_bytes(reader, tmp_path):
    weights.export(reader, tmp_path / "again.safetensors")
    assert (tmp_path / "again.safetensors").read_bytes() == needle.base_model_path().read_bytes()
