"""`needle convert`, and the core's arithmetic on what it writes."""

import json
import subprocess
import sys

import numpy as np
import pytest
from safetensors.numpy import save_file
from scripts.benchmark.probe import Probe

import checkpoints
import needle
from needle import cli, modelfile
from needle.convert import convert, rounding
from needle.quantize import pack, unpack

IDS = np.random.default_rng(1).integers(2, 270, 70).tolist()


def centred(logits):
    return logits - logits.mean(-1, keepdims=True)


def distance(ours, theirs):
    return np.linalg.norm(ours - theirs) / np.linalg.norm(theirs)


def refusal(source, tmp_path, capsys):
    out = tmp_path / "out.safetensors"
    out.write_bytes(b"as it was")
    assert cli.main(["convert", str(source), "--out", str(out)]) == 2
    assert out.read_bytes() == b"as it was"
    return capsys.readouterr().err


@pytest.mark.parametrize("tied", [False, True])
def test_the_logits_are_those_of_the_checkpoint(tied, tmp_path):
    convert(checkpoints.write(tmp_path / "tiny", tie_word_embeddings=tied), tmp_path / "out")
    probe = Probe(tmp_path / "out")
    ours = np.array([probe.logits([token], place) for place, token in enumerate(IDS)])
    stored = checkpoints.logits(checkpoints.CONFIG, checkpoints.weights_in(tmp_path / "out"), IDS)
    exact = checkpoints.logits(checkpoints.CONFIG | {"tie_word_embeddings": tied}, checkpoints.random_weights(), IDS)
    likeliest = stored >= np.sort(stored)[:, [-20]]
    assert distance(ours[likeliest], stored[likeliest]) < 0.015  # What int8 activations and keys cost.
    assert distance(centred(ours), centred(exact)) < 0.3  # What int4 costs, in weights with no structure to exploit.


def test_the_logits_depend_on_neither_batches_nor_threads_nor_kernels(tmp_path):
    convert(checkpoints.write(tmp_path / "tiny"), tmp_path / "out")
    whole = Probe(tmp_path / "out").logits(IDS)
    for probe in (Probe(tmp_path / "out", threads=3), Probe(tmp_path / "out", kernels="reference")):
        probe.logits(IDS[:5] + IDS[:40])
        probe.logits(IDS[5:69], 5)
        assert np.array_equal(probe.logits(IDS[69:], 69), whole)


def test_rounding_is_stored_exactly_and_beats_rounding_to_nearest():
    random = np.random.default_rng(0)
    weight = random.normal(size=(40, 128)).astype(np.float32)
    weight[3] = 0
    inputs = (random.normal(size=(600, 128)) * 0.97 ** np.arange(128) @ random.normal(size=(128, 128))).astype("f4")
    rounded = rounding.round_weight(weight, inputs[:400])
    assert np.array_equal(unpack(*pack(rounded), 40, 128), rounded)
    ours, nearest = (
        np.linalg.norm(inputs[400:] @ (each - weight).T) for each in (rounded, unpack(*pack(weight), 40, 128))
    )
    assert ours < 0.7 * nearest


def test_the_command_shows_progress_and_needs_no_torch(tmp_path):
    script = "import sys; sys.modules['torch'] = None; from needle.cli import main; sys.exit(main())"
    arguments = ["convert", checkpoints.write(tmp_path / "tiny"), "--out", tmp_path / "out"]
    done = subprocess.run(
        [sys.executable, "-c", script, *arguments], cwd=needle.__path__[0] + "/..", capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    assert "100%" in done.stderr
    assert modelfile.read(tmp_path / "out")[0].items() >= {"kind": "generator", "name": "tiny"}.items()


def test_shards_give_the_same_file(tmp_path):
    folder, weights = checkpoints.write(tmp_path / "tiny"), checkpoints.random_weights()
    convert(folder, tmp_path / "whole")
    (folder / "model.safetensors").unlink()
    shards = {name: f"part{number % 2}.safetensors" for number, name in enumerate(weights)}
    for shard in set(shards.values()):
        save_file({name: weights[name] for name in weights if shards[name] == shard}, folder / shard)
    (folder / "model.safetensors.index.json").write_text(json.dumps({"weight_map": shards}))
    convert(folder, tmp_path / "sharded")
    assert (tmp_path / "sharded").read_bytes() == (tmp_path / "whole").read_bytes()


@pytest.mark.parametrize(
    ("change", "named"),
    [
        ({"architectures": ["GPT2LMHeadModel"]}, "GPT2LMHeadModel"),
        ({"rope_scaling": {"rope_type": "llama3"}}, "llama3"),
        ({"attention_bias": True}, "attention_bias"),
        ({"num_attention_heads": 2}, "head_dim is 128"),
        ({"num_hidden_layers": 3}, "model.layers.2"),
        ({"intermediate_size": 128}, "gate_proj"),
        ({"tokenizer": checkpoints.TOKENIZER | {"pre_tokenizer": {"type": "Metaspace"}}}, "Metaspace"),
        ({"tokenizer": checkpoints.TOKENIZER | {"added_tokens": []}}, "ChatML"),
        ({"tokenizer": {}}, "damaged"),
        ({"weights": {"model.embed_tokens.weight": np.full((270, 256), np.nan, np.float32)}}, "not finite"),
    ],
)
def test_what_is_unsupported_is_named(change, named, tmp_path, capsys):
    assert named in refusal(checkpoints.write(tmp_path / "tiny", **change), tmp_path, capsys)


def test_weights_that_are_cut_short_or_missing(tmp_path, capsys):
    weights = checkpoints.write(tmp_path / "tiny") / "model.safetensors"
    weights.write_bytes(weights.read_bytes()[:-100_000])
    assert "damaged" in refusal(weights.parent, tmp_path, capsys)
    weights.unlink()
    assert "no model.safetensors" in refusal(weights.parent, tmp_path, capsys)
    assert "neither a folder nor" in refusal(tmp_path / "nowhere", tmp_path, capsys)


@pytest.mark.parametrize("out", ["tiny", "tiny/model.safetensors", "nowhere/out"])
def test_a_bad_place_to_write(out, tmp_path):
    with pytest.raises(needle.FileError, match="cannot write"):
        convert(checkpoints.write(tmp_path / "tiny"), tmp_path / out)
