"""Turns what a person says into calls to your functions, on the device."""

from needle._locate import base_model_path

__all__ = ["base_model_path"]
