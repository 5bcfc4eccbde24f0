"""Turns a Hugging Face checkpoint of a Llama model into a generator file, with numpy alone."""

import os
from pathlib import Path

from tqdm import tqdm

from needle import modelfile
from needle.convert import llama
from needle.convert.checkpoint import Checkpoint
from needle.convert.vocabulary import Vocabulary
from needle.errors import FileError, ModelError

__all__ = ["convert"]


def convert(source: str | os.PathLike[str], out: str | os.PathLike[str], revision: str | None = None) -> None:
    """`source` is a folder, or a name on the Hugging Face Hub. `out` is replaced all at once, or left as it was."""
    target = Path(out)
    if target.is_dir() or not os.access(target.parent, os.W_OK):
        raise FileError(f"cannot write {target}: it must name a file in a folder that exists and is writable")
    checkpoint = Checkpoint(os.fspath(source), revision)
    try:
        shape = llama.Shape.of(checkpoint.json("config.json"))
        vocabulary = Vocabulary(checkpoint.json("tokenizer.json"), shape.vocabulary)
        checkpoint.open_weights()
        if target.exists() and any(map(target.samefile, checkpoint.files)):
            raise FileError(f"cannot write {target}: it is part of the checkpoint")
        sample = vocabulary.approximate(Path(__file__).with_name("sample.txt").read_text(encoding="utf-8"))
        with tqdm(desc=f"Converting {checkpoint.name}", total=shape.depth + 1, unit="layer") as progress:
            tensors = llama.quantize(checkpoint, shape, sample, progress.update)
    except (ValueError, LookupError, TypeError) as error:
        cause = error if isinstance(error, ModelError) else f"it is incomplete or damaged ({error!r})"
        raise ModelError(f"cannot convert {source}: {cause}") from None
    config = {"kind": "generator", "name": checkpoint.name, "version": checkpoint.version}
    modelfile.write(target, config | shape.settings() | vocabulary.settings(), vocabulary.tensors() | tensors)
