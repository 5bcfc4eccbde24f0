"""Turns what a person says into calls to your functions, on the device."""

from needle._locate import base_model_path
from needle.agent import Needle
from needle.errors import (
    ClosedError,
    ExtractionError,
    FileError,
    LibraryError,
    ModelError,
    NeedleError,
    OutOfMemoryError,
    SchemaError,
    SuiteError,
    UncalibratedWarning,
    UsageError,
)
from needle.extraction import extract
from needle.fields import Field
from needle.responses import Call, Evidence, Response, RunResponse, Withheld
from needle.streams import Stream
from needle.tools import Tool, tool

__version__ = "0.1.0"

__all__ = [
    "Call",
    "ClosedError",
    "Evidence",
    "ExtractionError",
    "Field",
    "FileError",
    "LibraryError",
    "ModelError",
    "Needle",
    "NeedleError",
    "OutOfMemoryError",
    "Response",
    "RunResponse",
    "SchemaError",
    "Stream",
    "SuiteError",
    "Tool",
    "UncalibratedWarning",
    "UsageError",
    "Withheld",
    "base_model_path",
    "extract",
    "tool",
]
