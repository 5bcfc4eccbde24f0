"""A tiny Llama checkpoint with random weights, and Llama's arithmetic in plain float64."""

import json

import numpy as np
from safetensors.numpy import save_file

from needle import modelfile
from needle.quantize import unpack

CONFIG = {
    "architectures": ["LlamaForCausalLM"],
    "vocab_size": 270,
    "hidden_size": 256,
    "intermediate_size": 192,
    "num_hidden_layers": 2,
    "num_attention_heads": 4,
    "num_key_value_heads": 2,
    "max_position_embeddings": 700,
    "rms_norm_eps": 1e-5,
    "rope_theta": 1000,
    "tie_word_embeddings": False,
}

_PRINTABLE = [byte for byte in range(256) if chr(byte).isprintable() and byte != 32]
_LETTERS = [*map(chr, _PRINTABLE), *map(chr, range(256, 512 - len(_PRINTABLE)))]
_MARKS = ["<|im_start|>", "<|im_end|>"]
_MERGES = ["Ġ t", "h e", "Ġt he", "i n", "e r", "a n", "Ġ a", "o u", "â Ĥ", "ð Ł", "ðŁ ĺ", "¬ a"]
_PIECES = [*_MARKS, *_LETTERS, *(merge.replace(" ", "") for merge in _MERGES)]
TOKENIZER = {
    "normalizer": None,
    "pre_tokenizer": {
        "type": "Sequence",
        "pretokenizers": [
            {"type": "Digits", "individual_digits": True},
            {"type": "ByteLevel", "add_prefix_space": False, "use_regex": True},
        ],
    },
    "added_tokens": [{"id": number, "content": mark} for number, mark in enumerate(_MARKS)],
    "model": {"type": "BPE", "vocab": {piece: number for number, piece in enumerate(_PIECES)}, "merges": _MERGES},
}


def random_weights():
    random, (width, hidden, words) = np.random.default_rng(0), (256, 192, 270)
    shapes = {"model.embed_tokens": (words, width), "lm_head": (words, width), "model.norm": (width,)}
    for layer in range(2):
        parts = {"input_layernorm": (width,), "post_attention_layernorm": (width,), "mlp.down_proj": (width, hidden)}
        parts |= {f"self_attn.{name}_proj": (width // 2 if name in "kv" else width, width) for name in "qkvo"}
        parts |= {f"mlp.{name}_proj": (hidden, width) for name in ("gate", "up")}
        shapes |= {f"model.layers.{layer}.{name}": shape for name, shape in parts.items()}
    weights = {
        f"{name}.weight": random.normal(0, shape[1] ** -0.5, shape) if shape[1:] else random.uniform(0.5, 1.5, shape)
        for name, shape in shapes.items()
    }
    weights["model.embed_tokens.weight"] *= 8
    weights["lm_head.weight"][: len(_MARKS)] = 0  # So that replies go on.
    return {name: weight.astype(np.float32) for name, weight in weights.items()}


def write(folder, weights=None, tokenizer=TOKENIZER, **config):
    folder.mkdir(exist_ok=True)
    (folder / "config.json").write_text(json.dumps(CONFIG | config))
    (folder / "tokenizer.json").write_text(json.dumps(tokenizer))
    save_file(weights or random_weights(), folder / "model.safetensors")
    return folder


def weights_in(generator):
    """The checkpoint that a generator file stands for, read as docs/generator.md describes it. Its head is untied."""
    config, tensors = modelfile.read(generator)
    width, hidden, keys = 64 * config["heads"], config["hidden"], 64 * config["key_heads"]
    hadamard = np.array([[(-1) ** (row & column).bit_count() for column in range(64)] for row in range(64)], "f4")

    def matrix(name, rows, gains):
        spread = unpack(tensors[f"{name}.quants"], tensors[f"{name}.scales"], rows, len(tensors[gains]))
        return (spread.reshape(-1, 64) @ hadamard).reshape(spread.shape) * tensors[gains]

    def planes(name, gains):
        return sum(matrix(f"{name}.{plane}", config["vocabulary"], gains) for plane in ("coarse", "fine"))

    words = planes("head" if config["tied"] else "words", "words.gains") + tensors["words.bias"]
    weights = {"model.embed_tokens": words, "lm_head": planes("head", "head.gains"), "model.norm": 1}
    parts = {
        "qkv": {"self_attn.q_proj": width, "self_attn.k_proj": keys, "self_attn.v_proj": keys},
        "out": {"self_attn.o_proj": width},
        "up": {"mlp.gate_proj": hidden, "mlp.up_proj": hidden},
        "down": {"mlp.down_proj": width},
    }
    for layer in range(config["depth"]):
        weights |= {f"model.layers.{layer}.{name}_layernorm": 1 for name in ("input", "post_attention")}
        for part, rows in parts.items():
            whole = matrix(f"layers.{layer}.{part}", sum(rows.values()), f"layers.{layer}.{part}.gains")
            pieces = np.split(whole, np.cumsum(list(rows.values()))[:-1])
            weights |= {f"model.layers.{layer}.{name}": piece for name, piece in zip(rows, pieces, strict=True)}
    return {f"{name}.weight": weight for name, weight in weights.items()}


def logits(config, weights, ids):
    """For the token after each of `ids`."""
    count, heads = len(ids), config["num_attention_heads"]
    turns = np.exp(1j * np.arange(count)[:, None, None] * config["rope_theta"] ** (np.arange(32) / -32))

    def norm(x, name):
        return x / np.sqrt((x * x).mean(-1, keepdims=True) + config["rms_norm_eps"]) * weights[f"{name}.weight"]

    def linear(x, name):
        return x @ weights[f"{name}.weight"].T

    x = weights["model.embed_tokens.weight"][ids].astype(np.float64)
    for layer in (f"model.layers.{number}" for number in range(config["num_hidden_layers"])):
        h = norm(x, f"{layer}.input_layernorm")
        q, k, v = (linear(h, f"{layer}.self_attn.{name}_proj").reshape(count, -1, 64) for name in "qkv")
        k, v = (each.repeat(heads // each.shape[1], axis=1) for each in (k, v))
        q, k = ((each[..., :32] + 1j * each[..., 32:]) * turns for each in (q, k))
        shares = np.tril(np.exp(np.einsum("ihd,jhd->hij", q, k.conj()).real / 8))
        mixed = np.einsum("hij,jhd->ihd", shares / shares.sum(-1, keepdims=True), v).reshape(count, -1)
        x += linear(mixed, f"{layer}.self_attn.o_proj")
        h = norm(x, f"{layer}.post_attention_layernorm")
        gate, up = (linear(h, f"{layer}.mlp.{name}_proj") for name in ("gate", "up"))
        x += linear(gate * (1 + np.tanh(gate / 2)) / 2 * up, f"{layer}.mlp.down_proj")
    return linear(norm(x, "model.norm"), "model.embed_tokens" if config["tie_word_embeddings"] else "lm_head")
