"""Makes an untrained reader from a pretrained uncased BERT or DistilBERT encoder on Hugging Face."""

from __future__ import annotations

import json
import re
from pathlib import Path

import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from torch import Tensor

from needle.quantize import GROUP
from needle.train.layers import round_to_int4
from needle.train.network import Reader

# Ours, then BERT's and DistilBERT's.
PARTS = {
    "q": ("attention.self.query", "attention.q_lin"),
    "k": ("attention.self.key", "attention.k_lin"),
    "v": ("attention.self.value", "attention.v_lin"),
    "out": ("attention.output.dense", "attention.out_lin"),
    "up": ("intermediate.dense", "ffn.lin1"),
    "down": ("output.dense", "ffn.lin2"),
    "norm1": ("attention.output.LayerNorm", "sa_layer_norm"),
    "norm2": ("output.LayerNorm", "output_layer_norm"),
}
# The first attention bias of each nd_relation: words look mostly at words, and probes at their own descriptions.
RELATIONS = (0, -2.5, -1, -2.5, -1, 0, 0.7, 1.5, 0.7, 0, 0.5, -2, 0.5, 0, -1, -1.5)
SCALARS = (20.0, 0.5, 0.5, 8.0, 0.35, 12.0)
COMMON = 2110  # In BERT's vocabulary: single characters, then words by frequency as far as "state".


def _clipped(weight: Tensor) -> Tensor:
    """Clips each group to the range that int4 then rounds with the least error."""
    groups = weight.reshape(-1, GROUP)
    best, least = groups, torch.full((len(groups), 1), torch.inf)
    for share in (1, 0.94, 0.88, 0.82, 0.76):
        limit = share * groups.abs().amax(1, keepdim=True)
        clipped = groups.clamp(-limit, limit)
        error = (round_to_int4(clipped) - groups).square().sum(1, keepdim=True)
        best, least = torch.where(error < least, clipped, best), torch.minimum(error, least)
    return best.view_as(weight)


def _likeness_thresholds(words: Tensor) -> tuple[int, int]:
    """The cosines, in percent, that one pair of common words in 400 and one in 5,000 exceed."""
    unit = torch.nn.functional.normalize(words[COMMON : COMMON + 3000])
    cosines = (unit @ unit.T).fill_diagonal_(0).flatten()
    near, same = (int(100 * cosines.topk(len(cosines) // odds).values[-1]) for odds in (400, 5000))
    return near, same


def from_backbone(name: str) -> Reader:
    stored = load_file(hf_hub_download(name, "model.safetensors"))
    theirs = {
        re.sub(r"^(distil)?bert\.|(encoder|transformer)\.", "", key): value.float() for key, value in stored.items()
    }
    settings = json.loads(Path(hf_hub_download(name, "config.json")).read_text())
    distilled = settings["model_type"] == "distilbert"

    def part(layer: int, ours: str, kind: str) -> Tensor:
        return theirs[f"layer.{layer}.{PARTS[ours][distilled]}.{kind}"]

    words, places = theirs["embeddings.word_embeddings.weight"], theirs["embeddings.position_embeddings.weight"]
    depth = settings["n_layers" if distilled else "num_hidden_layers"]
    near, same = _likeness_thresholds(words)
    config = {
        "kind": "reader",
        "name": "needle-base",
        "version": "0",
        "backbone": name,
        "width": words.shape[1],
        "heads": settings["n_heads" if distilled else "num_attention_heads"],
        "hidden": len(part(0, "up", "bias")),
        "depth": depth,
        "vocabulary": len(words),
        "positions": len(places),
        "shared": depth // 2,
        "common": COMMON,
        "near_percent": near,
        "same_percent": same,
    }
    torch.manual_seed(0)
    reader = Reader(config, Path(hf_hub_download(name, "vocab.txt")).read_bytes())
    if not distilled:
        places = places + theirs["embeddings.token_type_embeddings.weight"][0]
    state = {
        "embed.words": round_to_int4(_clipped(words)),
        "embed.places": round_to_int4(_clipped(places)),
        "embed.norm.gain": theirs["embeddings.LayerNorm.weight"],
        "embed.norm.bias": theirs["embeddings.LayerNorm.bias"],
        "relations": torch.tensor(RELATIONS).expand_as(reader.relations),
        "scalars": torch.tensor(SCALARS),
    }
    for layer in range(depth):
        for ours, parts in (("qkv", "qkv"), ("out", ["out"]), ("up", ["up"]), ("down", ["down"])):
            state[f"layers.{layer}.{ours}.weight"] = _clipped(torch.cat([part(layer, p, "weight") for p in parts]))
            state[f"layers.{layer}.{ours}.bias"] = torch.cat([part(layer, p, "bias") for p in parts])
        for norm in ("norm1", "norm2"):
            state[f"layers.{layer}.{norm}.gain"] = part(layer, norm, "weight")
            state[f"layers.{layer}.{norm}.bias"] = part(layer, norm, "bias")
    reader.load_state_dict(state, strict=False)
    return reader
