"""Runs a Llama model over a sample of text, and quantises each matrix for the inputs that reach it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from needle.convert.checkpoint import Checkpoint
from needle.convert.rounding import Floats, balance, round_weight, spread, spread_weight, temper
from needle.errors import ModelError
from needle.quantize import GROUP, pack, unpack

HEAD_SIZE = 64
WINDOW = 2048  # The most tokens that the core keeps of a conversation.

_SEQUENCE = 256  # The sample is read in stretches of this many tokens.


@dataclass(frozen=True)
class Shape:
    vocabulary: int
    depth: int
    heads: int
    key_heads: int
    hidden: int
    positions: int
    tied: bool
    epsilon: float
    theta: float

    @property
    def width(self) -> int:
        return self.heads * HEAD_SIZE

    @classmethod
    def of(cls, config: dict[str, Any]) -> "Shape":
        architectures = config.get("architectures") or [config.get("model_type")]
        if architectures != ["LlamaForCausalLM"]:
            raise ModelError(f"its architecture is {architectures[0]}, and only LlamaForCausalLM is supported")
        heads, rope = config["num_attention_heads"], config.get("rope_scaling") or config.get("rope_parameters") or {}
        for setting, value, supported in [
            ("hidden_act", config.get("hidden_act", "silu"), "silu"),
            ("attention_bias", bool(config.get("attention_bias")), False),
            ("mlp_bias", bool(config.get("mlp_bias")), False),
            ("rope_type", rope.get("rope_type", rope.get("type", "default")), "default"),
            ("head_dim", config.get("head_dim") or config["hidden_size"] // max(heads, 1), HEAD_SIZE),
            ("hidden_size", config["hidden_size"], heads * HEAD_SIZE),
        ]:
            if value != supported:
                raise ModelError(f"its {setting} is {value}, and only {supported} is supported")
        if config["intermediate_size"] % GROUP:
            raise ModelError(f"its intermediate_size is {config['intermediate_size']}, not a multiple of {GROUP}")
        return cls(
            vocabulary=config["vocab_size"],
            depth=config["num_hidden_layers"],
            heads=heads,
            key_heads=config.get("num_key_value_heads") or heads,
            hidden=config["intermediate_size"],
            positions=min(config.get("max_position_embeddings", WINDOW), WINDOW),
            tied=config.get("tie_word_embeddings", False),
            epsilon=config.get("rms_norm_eps", 1e-6),
            theta=rope.get("rope_theta") or config.get("rope_theta", 10000),
        )

    def settings(self) -> dict[str, int]:
        names = ("vocabulary", "depth", "heads", "key_heads", "hidden", "positions", "tied")
        return {name: int(getattr(self, name)) for name in names}


def quantize(
    checkpoint: Checkpoint, shape: Shape, sample: list[int], advance: Callable[[], object]
) -> dict[str, NDArray[Any]]:
    """The tensors of a generator file, but for the tokenizer's. Calls `advance` after each layer, and at the end."""
    converter = _Converter(checkpoint, shape)
    words = checkpoint.tensor("model.embed_tokens.weight", shape.vocabulary, shape.width)
    x = words[sample[: len(sample) - len(sample) % converter.sequence]]
    for layer in range(shape.depth):
        x = converter.add_layer(layer, x)
        advance()
    converter.add_ends(words, x)
    advance()
    return converter.tensors


class _Converter:
    def __init__(self, checkpoint: Checkpoint, shape: Shape) -> None:
        self.checkpoint, self.shape = checkpoint, shape
        self.sequence = min(_SEQUENCE, shape.positions)
        angles = np.outer(np.arange(shape.positions), shape.theta ** -(np.arange(0, HEAD_SIZE, 2) / HEAD_SIZE))
        self.rotations = np.stack([np.cos(angles), np.sin(angles)], axis=1).astype(np.float32)
        self.tensors: dict[str, NDArray[Any]] = {
            "rotations": self.rotations,
            "epsilon": np.array([shape.epsilon], np.float32),
        }

    def add_layer(self, layer: int, x: Floats) -> Floats:
        """Returns the layer's output as quantised, so that later layers are fitted to what they will be given."""
        width, hidden, keys = self.shape.width, self.shape.hidden, self.shape.key_heads * HEAD_SIZE

        def read(name: str, *shape: int) -> Floats:
            return self.checkpoint.tensor(f"model.layers.{layer}.{name}.weight", *shape)

        rows = {"q": width, "k": keys, "v": keys}
        weight = np.concatenate([read(f"self_attn.{part}_proj", count, width) for part, count in rows.items()])
        qkv = self._project(f"layers.{layer}.qkv", weight, self._normalize(x), read("input_layernorm", width))
        attended = np.concatenate([self._attend(part) for part in np.split(qkv, len(x) // self.sequence)])
        x = x + self._project(f"layers.{layer}.out", read("self_attn.o_proj", width, width), attended)

        weight = np.concatenate([read(f"mlp.{part}_proj", hidden, width) for part in ("gate", "up")])
        wide = self._project(f"layers.{layer}.up", weight, self._normalize(x), read("post_attention_layernorm", width))
        half_gate, up = wide[:, :hidden] / 2, wide[:, hidden:]
        gated = half_gate * (1 + np.tanh(half_gate)) * up
        return x + self._project(f"layers.{layer}.down", read("mlp.down_proj", width, hidden), gated)

    def add_ends(self, words: Floats, x: Floats) -> None:
        """The mean row is taken out of the head, which shifts all logits alike and leaves less to be rounded."""
        head = words if self.shape.tied else self.checkpoint.tensor("lm_head.weight", *words.shape)
        norm = self.checkpoint.tensor("model.norm.weight", self.shape.width)
        mean, inputs = head.mean(axis=0), temper(self._normalize(x) * norm)
        head = head - mean
        gains = balance(head, inputs)
        head = spread_weight(head, gains)
        self._store("head.fine", head - self._store("head.coarse", round_weight(head, spread(inputs, gains))))
        self.tensors["head.gains"] = gains * norm
        if not self.shape.tied:
            mean, gains = words.mean(axis=0), np.full_like(gains, GROUP**-0.5)
            words = spread_weight(words - mean, gains)
            self._store("words.fine", words - self._store("words.coarse", unpack(*pack(words), *words.shape)))
        self.tensors |= {"words.gains": gains, "words.bias": mean}

    def _store(self, name: str, weight: Floats) -> Floats:
        self.tensors[f"{name}.quants"], self.tensors[f"{name}.scales"] = pack(weight)
        return weight

    def _project(self, name: str, weight: Floats, x: Floats, norm: Floats | float = 1) -> Floats:
        x = x * np.float32(norm)
        gains = balance(weight, temper(x))
        self.tensors[f"{name}.gains"] = gains * np.float32(norm)
        x = spread(x, gains)
        return x @ self._store(name, round_weight(spread_weight(weight, gains), temper(x))).T

    def _normalize(self, x: Floats) -> Floats:
        normal: Floats = x / np.sqrt(np.mean(x * x, axis=1, keepdims=True) + self.shape.epsilon)
        return normal

    def _attend(self, qkv: Floats) -> Floats:
        count, heads, key_heads = len(qkv), self.shape.heads, self.shape.key_heads
        vectors = qkv.reshape(count, -1, HEAD_SIZE).transpose(1, 0, 2)
        cosines, sines = self.rotations[:count].transpose(1, 0, 2)
        a, b = np.split(vectors[: heads + key_heads], 2, axis=-1)
        rotated = np.concatenate([a * cosines - b * sines, b * cosines + a * sines], axis=-1)
        queries = rotated[:heads].reshape(key_heads, -1, count, HEAD_SIZE) * HEAD_SIZE**-0.5
        scores = queries @ rotated[heads:, None].swapaxes(-1, -2)
        scores += np.triu(np.full((count, count), -np.inf, np.float32), 1)
        scores -= scores.max(axis=-1, keepdims=True)
        weights = np.exp(np.maximum(scores, -60), out=scores)  # Smaller would be subnormal, and slow.
        mixed: Floats = weights @ vectors[heads + key_heads :, None] / weights.sum(axis=-1, keepdims=True)
        return mixed.transpose(2, 0, 1, 3).reshape(count, -1)
