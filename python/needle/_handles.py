"""Owners of the core's models and agents. Any thread may use or close them at any time."""

import ctypes
import json
import os
import threading
import weakref
from typing import Any, ClassVar

from needle import _native
from needle._locate import base_model_path
from needle._native import check, library
from needle.errors import ClosedError, FileError, UsageError

StrPath = str | os.PathLike[str]


def sized(text: str | bytes) -> tuple[bytes, int]:
    """A lone surrogate is passed on as the malformed UTF-8 that it is, for the core to report."""
    if not isinstance(text, str | bytes):
        raise TypeError(f"expected text, not {type(text).__name__}")
    data = text.encode(errors="surrogatepass") if isinstance(text, str) else text
    return data, len(data)


def int32(name: str, value: int, least: int) -> int:
    """ctypes would wrap a larger number round in silence."""
    if not least <= value < 2**31:
        raise UsageError(f"{name} must be from {least} to {2**31 - 1}, not {value}")
    return value


def _output(size: int) -> _native.Output:
    return _native.Output(ctypes.create_string_buffer(size), size)


def _parse(output: _native.Output) -> Any:
    return json.loads(ctypes.string_at(output.data, output.length))


def _release_with(owner: object, function: Any, handle: ctypes.c_void_p) -> "weakref.finalize[Any, Any]":
    release = weakref.finalize(owner, function, handle)
    release.atexit = False  # A daemon thread may still be in a turn.
    return release


class Model:
    """An open model file. Use `open`, which shares one mapping among all who use the file."""

    _shared: ClassVar["weakref.WeakValueDictionary[tuple[int, ...], Model]"] = weakref.WeakValueDictionary()

    def __init__(self, path: StrPath, identity: tuple[int, ...]) -> None:
        self.path, self.identity = os.fspath(path), identity
        self.handle, error = ctypes.c_void_p(), _native.Error()
        check(library().needle_model_open(*sized(os.fsencode(path)), self.handle, error), f"{self.path}: {error}")
        _release_with(self, library().needle_model_close, self.handle)

        output = _output(0)
        library().needle_model_describe(self.handle, output)
        output = _output(output.length)
        check(library().needle_model_describe(self.handle, output), "the model cannot be described")
        self.description: dict[str, Any] = _parse(output)

    @classmethod
    def open(cls, path: StrPath | None) -> "Model":
        path = base_model_path() if path is None else os.path.expanduser(path)
        try:
            file = os.stat(path)
        except OSError as error:
            raise FileError(f"cannot open {path}: {error.strerror}") from None
        identity = (file.st_dev, file.st_ino, file.st_size, file.st_mtime_ns)
        return cls._shared.get(identity) or cls._shared.setdefault(identity, cls(path, identity))


class Agent:
    """One conversation in the core. Its calls take turns, and `close` ends the one in progress."""

    def __init__(self, model: Model, options: _native.AgentOptions, buffer_size: int) -> None:
        self._handle, error = ctypes.c_void_p(), _native.Error()
        check(library().needle_agent_create(model.handle, options, self._handle, error), error)
        self._free = _release_with(self, library().needle_agent_free, self._handle)
        self._output = _output(buffer_size)
        self._busy = threading.Lock()
        self._alive = threading.RLock()  # Keeps the handle from being freed under `cancel`, which cannot wait its turn.
        self.closed = False
        self.turns = 0  # Counts what abandons a stream.
        self.kernels: str = library().needle_agent_kernels(self._handle).decode()

    def turn(self, function: str, text: str | bytes, *options: Any) -> Any:
        """Calls one of the functions that take text and write JSON."""
        with self._busy:
            self.turns += 1
            status = getattr(library(), function)(self._open_handle(), *sized(text), *options, self._output)
            return self._fetch(function, status)

    def next_step(self, turn: int) -> Any:
        """Goes on with the stream that began when `turns` became `turn`."""
        with self._busy:
            handle = self._open_handle()
            if turn != self.turns:
                raise UsageError("the stream was abandoned, by another turn or a reset")
            return self._fetch("needle_stream_next", library().needle_stream_next(handle, self._output))

    def prose_need(self) -> int:
        with self._busy:
            return int(library().needle_agent_prose_need(self._open_handle()))

    def set_generator(self, generator: Model) -> None:
        error = _native.Error()
        with self._busy:
            check(library().needle_set_generator(self._open_handle(), generator.handle, error), error)

    def set_facts(self, facts: str) -> None:
        error = _native.Error()
        with self._busy:
            check(library().needle_set_facts(self._open_handle(), *sized(facts), error), error)

    def reset(self) -> None:
        with self._busy:
            self.turns += 1
            library().needle_reset(self._open_handle())

    def set_cancelled(self, cancelled: bool) -> None:
        with self._alive:
            if not self.closed:
                (library().needle_cancel if cancelled else library().needle_cancel_clear)(self._handle)

    def close(self) -> None:
        with self._alive:
            self.set_cancelled(True)
            self.closed = True
        with self._busy:
            self._free()

    def check_open(self) -> None:
        if self.closed:
            raise ClosedError("the agent is closed")

    def _fetch(self, function: str, status: int) -> Any:
        if status == _native.BUFFER_TOO_SMALL:
            self._output = _output(2 * self._output.length)
            status = library().needle_fetch(self._handle, self._output)
        check(status, f"{function} failed with status {status}")
        return _parse(self._output)

    def _open_handle(self) -> ctypes.c_void_p:
        self.check_open()
        return self._handle
