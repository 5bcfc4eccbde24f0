"""The model file, as Python writes it, as safetensors reads it, and as the core refuses it."""

import json

import numpy as np
import pytest
import safetensors.numpy

import needle
from needle import modelfile

TENSORS = {"odd": np.arange(3, dtype=np.uint8), "grid": np.eye(2, dtype=np.float32), "half": np.ones(5, np.float16)}


@pytest.fixture(scope="module")
def base():
    return needle.base_model_path().read_bytes()


@pytest.fixture
def path(tmp_path):
    return tmp_path / "modèle.safetensors"


def test_the_base_model_is_written_again_byte_for_byte(base, path):
    modelfile.write(path, *modelfile.read(needle.base_model_path()))
    assert path.read_bytes() == base
    assert needle.Needle([{"name": "stop"}], weights=path).complete("stop")["success"]


def test_safetensors_reads_what_is_written(path):
    modelfile.write(path, {"depth": 2}, TENSORS)
    config, ours = modelfile.read(path)
    theirs = safetensors.numpy.load_file(path)
    assert (config, list(ours)) == ({"depth": 2, "format_version": modelfile.FORMAT_VERSION}, list(TENSORS))
    for name, array in TENSORS.items():
        np.testing.assert_array_equal(ours[name], array, strict=True)
        np.testing.assert_array_equal(theirs[name], array, strict=True)


def test_tensors_are_aligned(path):
    modelfile.write(path, {}, TENSORS)
    contents = path.read_bytes()
    start = 8 + int.from_bytes(contents[:8], "little")
    header = json.loads(contents[8:start])
    assert [(start + header[name]["data_offsets"][0]) % 64 for name in TENSORS] == [0, 0, 0]


def test_a_failed_write_keeps_the_old_file(path, monkeypatch):
    def fail(descriptor):
        raise OSError("the disk is full")

    path.write_bytes(b"old")
    monkeypatch.setattr("os.fsync", fail)
    with pytest.raises(OSError, match="full"):
        modelfile.write(path, {}, TENSORS)
    assert [file.read_bytes() for file in path.parent.iterdir()] == [b"old"]


@pytest.mark.parametrize("length", [0, 7, 100, 1 << 20, -1])
def test_a_truncated_file_is_refused(base, path, length):
    path.write_bytes(base[:length])
    with pytest.raises(needle.ModelError, match=r"modèle\.safetensors: .*(truncated|empty)"):
        needle.Needle(weights=path)
    with pytest.raises(ValueError, match=r"truncated|damaged"):
        modelfile.read(path)


@pytest.mark.parametrize(
    ("contents", "cause"),
    [
        (b"Some notes, and no model at all.", "not a Needle model"),
        (b"version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 1\n", "Git LFS"),
        (safetensors.numpy.save(TENSORS), "not a Needle model"),
    ],
    ids=["text", "pointer", "safetensors"],
)
def test_another_kind_of_file_is_refused(path, contents, cause):
    path.write_bytes(contents)
    with pytest.raises(needle.ModelError, match=cause):
        needle.Needle(weights=path)


def test_another_format_version_is_refused(path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(modelfile, "FORMAT_VERSION", 99)
        modelfile.write(path, {}, TENSORS)
    for read in (modelfile.read, lambda path: needle.Needle(weights=path)):
        with pytest.raises(ValueError, match="version 99"):
            read(path)


def test_a_missing_tensor_is_named(path):
    config, tensors = modelfile.read(needle.base_model_path())
    del tensors["embed.norm.gain"]
    modelfile.write(path, config, tensors)
    with pytest.raises(needle.ModelError, match=r"embed\.norm\.gain"):
        needle.Needle(weights=path)


def test_a_missing_file_or_a_folder_is_a_file_error(path):
    for weights in (path, path.parent):
        with pytest.raises(needle.FileError, match=weights.name):
            needle.Needle(weights=weights)
