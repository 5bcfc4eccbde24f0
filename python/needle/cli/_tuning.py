"""What `needle finetune` and `needle calibrate` share."""

import os
from pathlib import Path

from needle._locate import base_model_path
from needle.errors import FileError, ModelError


def read_model(path: Path) -> tuple[dict[str, object], set[int]]:
    """A reader's configuration, and the checksums of the cases that it was tuned on."""
    from needle import modelfile
    from needle.train.datafiles import TRAINED_ON

    try:
        config, tensors = modelfile.read(path)
    except OSError as error:
        raise FileError(f"cannot read {path}: {error.strerror}") from None
    except ValueError as error:
        raise ModelError(str(error)) from None
    if config.get("kind") != "reader":
        raise ModelError(f"{path} holds a {config.get('kind')}, not a reader")
    return config, set(tensors[TRAINED_ON].tolist()) if TRAINED_ON in tensors else set()


def check_output(out: Path) -> None:
    """Fails before the work and not after it, and lets a model replace nothing but another tuned one."""
    if out.is_dir() or not out.parent.is_dir() or not os.access(out.parent, os.W_OK):
        raise FileError(f"cannot write {out}: --out must name a file in a folder that you can write to")
    if not out.exists() or not out.stat().st_size:
        return
    if out.samefile(base_model_path()):
        raise FileError(f"{out} is the base model: give another file as --out")
    try:
        read_model(out)
    except ModelError:
        raise FileError(f"{out} exists and is no model, so it is left alone: give another file as --out") from None
