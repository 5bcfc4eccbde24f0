"""core/include/needle.h, for ctypes."""

import ctypes
import functools
from ctypes import POINTER, c_bool, c_char, c_char_p, c_double, c_int, c_int32, c_size_t, c_uint64, c_void_p
from typing import Any

from needle import errors
from needle._locate import library_path

OK, BUFFER_TOO_SMALL = 0, 1
PROSE_SOMETIMES, PROSE_ALWAYS = 1, 2

_EXCEPTIONS: dict[int, type[errors.NeedleError]] = {
    2: errors.UsageError,
    3: errors.SchemaError,
    4: errors.ModelError,
    5: errors.FileError,
    6: errors.OutOfMemoryError,
}


class Error(ctypes.Structure):
    _fields_ = (("status", c_int), ("message", c_char * 512))

    def __str__(self) -> str:
        return bytes(self.message).decode()


class Output(ctypes.Structure):
    _fields_ = (("data", POINTER(c_char)), ("capacity", c_size_t), ("length", c_size_t))


class AgentOptions(ctypes.Structure):
    _fields_ = (
        ("tools", c_char_p),
        ("tools_length", c_size_t),
        ("facts", c_char_p),
        ("facts_length", c_size_t),
        ("index_path", c_char_p),
        ("index_path_length", c_size_t),
        ("kernels", c_char_p),
        ("kernels_length", c_size_t),
        ("generator", c_void_p),
        ("cache_bytes", c_size_t),
        ("threads", c_int32),
        ("temperature", c_double),
        ("seed", c_uint64),
    )


class RunOptions(ctypes.Structure):
    _fields_ = (
        ("min_confidence", c_double),
        ("max_steps", c_int32),
        ("max_new_tokens", c_int32),
        ("ask_approval", c_bool),
    )


_TEXT = (c_char_p, c_size_t)

# The result, then the parameters.
_SIGNATURES: dict[str, tuple[Any, ...]] = {
    "needle_model_open": (c_int, *_TEXT, POINTER(c_void_p), POINTER(Error)),
    "needle_model_describe": (c_int, c_void_p, POINTER(Output)),
    "needle_model_close": (None, c_void_p),
    "needle_agent_create": (c_int, c_void_p, POINTER(AgentOptions), POINTER(c_void_p), POINTER(Error)),
    "needle_agent_free": (None, c_void_p),
    "needle_agent_kernels": (c_char_p, c_void_p),
    "needle_set_facts": (c_int, c_void_p, *_TEXT, POINTER(Error)),
    "needle_agent_prose_need": (c_int, c_void_p),
    "needle_set_generator": (c_int, c_void_p, c_void_p, POINTER(Error)),
    "needle_reset": (None, c_void_p),
    "needle_cancel": (None, c_void_p),
    "needle_cancel_clear": (None, c_void_p),
    "needle_complete": (c_int, c_void_p, *_TEXT, c_int32, POINTER(Output)),
    "needle_submit": (c_int, c_void_p, *_TEXT, c_int32, POINTER(Output)),
    "needle_extract": (c_int, c_void_p, *_TEXT, POINTER(Output)),
    "needle_fetch": (c_int, c_void_p, POINTER(Output)),
    "needle_stream_complete": (c_int, c_void_p, *_TEXT, c_int32, POINTER(Output)),
    "needle_stream_submit": (c_int, c_void_p, *_TEXT, c_int32, POINTER(Output)),
    "needle_stream_next": (c_int, c_void_p, POINTER(Output)),
    "needle_run_start": (c_int, c_void_p, *_TEXT, POINTER(RunOptions), POINTER(Output)),
    "needle_run_resume": (c_int, c_void_p, *_TEXT, POINTER(Output)),
}


@functools.cache
def library() -> ctypes.CDLL:
    """The core, loaded on first use, with its public functions declared. NEEDLE_LIBRARY overrides its path."""
    path = library_path()
    try:
        core = ctypes.CDLL(str(path))
        for name, (result, *parameters) in _SIGNATURES.items():
            function = getattr(core, name)
            function.restype, function.argtypes = result, parameters
    except (OSError, AttributeError) as error:
        raise errors.LibraryError(f"the native library cannot be loaded: {error}") from None
    return core


def check(status: int, message: object) -> None:
    """Raises the exception that stands for a failed status."""
    if status != OK:
        raise _EXCEPTIONS.get(status, errors.NeedleError)(str(message))
