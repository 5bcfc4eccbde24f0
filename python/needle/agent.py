"""The agent. The core decides everything, what `run` executes included; this converts types and calls handlers."""

import contextvars
import functools
import inspect
import os
import warnings
from collections.abc import Awaitable, Callable
from typing import Any, Literal, Self, cast, overload

from needle import _generator, _handles, _json, _native
from needle._handles import Model, StrPath, int32, sized
from needle._turnstile import Turnstile
from needle.errors import NeedleError, UncalibratedWarning, UsageError
from needle.extraction import Record, extract_with
from needle.responses import Call, Response, RunResponse
from needle.streams import Stream
from needle.tools import ToolLike, Tools, declare

_warned: set[tuple[int, ...]] = set()


class Needle:
    """One conversation with a set of tools. Threads and tasks may share it, and their turns queue.

    Args:
        tools: Functions, Pydantic models, dataclasses, schema dicts or `Tool`s; or JSON text.
        system: Facts: "date: 2027-03-09 Tue 14:30; locale: en-US; location: garage".
        weights: A model file, in place of the base model.
        tool_index_path: A file that keeps the index of a large catalogue between launches.
        buffer_size: The first size of the buffer for responses, which grows by itself.
        threads: How many threads share a turn. The results do not depend on it.
        min_confidence: `run` executes nothing below it.
        approve: Asked by `run` before each call, with `{"name", "arguments"}`. It may be async.
        generator: A model file that writes the prose of `answer` and `text` responses, or False for none. By default
            one is downloaded when it is first needed, and cached.
        kernels: A kernel set by name, in place of the fastest that the processor has.
        temperature: Of prose. At 0 the likeliest token is always taken.
        seed: Above temperature 0, the same seed and conversation give the same prose.
    """

    def __init__(
        self,
        tools: Tools | None = None,
        system: str | None = None,
        weights: StrPath | None = None,
        tool_index_path: StrPath | None = None,
        buffer_size: int = 65536,
        *,
        threads: int = 1,
        min_confidence: float = 0.7,
        approve: Callable[[Call], bool | Awaitable[bool]] | None = None,
        generator: StrPath | Literal[False] | None = None,
        kernels: str | None = None,
        temperature: float = 0.0,
        seed: int = 0,
    ) -> None:
        if not 0 <= min_confidence <= 1:
            raise UsageError(f"min_confidence must be from 0 to 1, not {min_confidence}")
        if not 0 <= seed < 2**64:
            raise UsageError(f"seed must be from 0 to {2**64 - 1}, not {seed}")
        self.min_confidence, self.approve = min_confidence, approve
        self._system, self._threads = system, int32("threads", threads, 1)
        declarations, self._handlers = declare(tools)
        self._model = Model.open(weights)
        self._generator = Model.open(generator) if generator else None

        options = _native.AgentOptions(threads=threads, temperature=temperature, seed=seed)
        options.generator = self._generator and self._generator.handle
        options.tools, options.tools_length = sized(declarations)
        options.facts, options.facts_length = sized(system or "")
        options.index_path, options.index_path_length = sized(os.fsencode(tool_index_path or ""))
        options.kernels, options.kernels_length = sized(kernels or "")
        self._core = _handles.Agent(self._model, options, int32("buffer_size", buffer_size, 0))
        self._turnstile = Turnstile()

        # An agent with tools fetches now, so that no tool runs first. One with none may be wanted only for `extract`.
        need = self._core.prose_need() if generator is None else None
        self._fetches_on_demand, self._fetch_failure = need == _native.PROSE_ALWAYS, ""
        if need == _native.PROSE_SOMETIMES:
            self._fetch_generator()
        if self._fetch_failure:
            warnings.warn(self._fetch_failure, RuntimeWarning, stacklevel=2)

        if not self._model.description["calibrated"] and self._model.identity not in _warned:
            _warned.add(self._model.identity)
            message = f"{self._model.path} is not calibrated, so `confidence` is None: see `needle calibrate`"
            warnings.warn(message, UncalibratedWarning, stacklevel=2)

    @property
    def kernels(self) -> str:
        """The name of the kernel set in use."""
        return self._core.kernels

    def complete(self, text: str | bytes, max_new_tokens: int = 256) -> Response:
        """Reads a request and executes nothing. While calls are outstanding, a JSON object or array answers them."""
        return self._turn("needle_complete", text, max_new_tokens)

    def submit(self, results: Any, max_new_tokens: int = 256) -> Response:
        """Feeds back a list with a result for each outstanding call, or one call's result. A string is JSON text."""
        return self._turn("needle_submit", _results_text(results), max_new_tokens)

    def stream(self, text: str | bytes, max_new_tokens: int = 256) -> Stream:
        """As `complete`, with the prose in pieces as it is written. The envelope is the stream's `response`."""
        return self._stream("needle_stream_complete", text, max_new_tokens)

    def stream_submit(self, results: Any, max_new_tokens: int = 256) -> Stream:
        """As `submit`, with the prose in pieces."""
        return self._stream("needle_stream_submit", _results_text(results), max_new_tokens)

    def run(self, query: str | bytes, max_steps: int = 8, max_new_tokens: int = 256) -> RunResponse:
        """Reads a request, executes its calls and feeds their results back, for at most `max_steps` rounds."""
        options = self._run_options(max_steps, max_new_tokens)
        with self._turnstile.enter():
            step = self._call("needle_run_start", query, options)
            while step["step"] != "done":
                try:
                    reply = _encode_reply(step, _resolve(self._dispatch(step)))
                except Exception as error:
                    reply = _encode_failure(step, error)
                step = self._call("needle_run_resume", reply)
        return cast(RunResponse, step["envelope"])

    async def arun(self, query: str | bytes, max_steps: int = 8, max_new_tokens: int = 256) -> RunResponse:
        """As `run`, without blocking the event loop: the model and plain handlers run on worker threads."""
        import asyncio

        options = self._run_options(max_steps, max_new_tokens)
        async with self._turnstile.enter_async():
            step = await self._turn_async("needle_run_start", query, options)
            while step["step"] != "done":
                try:
                    value = await asyncio.to_thread(self._dispatch, step)
                    reply = _encode_reply(step, await value if inspect.isawaitable(value) else value)
                except Exception as error:
                    reply = _encode_failure(step, error)
                step = await self._turn_async("needle_run_resume", reply)
        return cast(RunResponse, step["envelope"])

    @overload
    def extract(  # type: ignore[overload-overlap]
        self, text: str, schema: type[Record], system: str | None = None, weights: StrPath | None = None
    ) -> Record | None: ...
    @overload
    def extract(
        self, text: str, schema: ToolLike, system: str | None = None, weights: StrPath | None = None
    ) -> dict[str, Any] | None: ...
    def extract(self, text: str, schema: ToolLike, system: str | None = None, weights: StrPath | None = None) -> Any:
        """As `needle.extract`, with this agent's facts and weights by default. The conversation is left alone."""
        self._core.check_open()
        model = self._model if weights is None else Model.open(weights)
        facts = self._system if system is None else system
        return extract_with(model, text, schema, facts, self._threads, self.kernels)

    def set_facts(self, system: str | None) -> None:
        """Replaces the facts. The conversation goes on."""
        self._core.set_facts(system or "")
        self._system = system

    def reset(self) -> None:
        """Forgets the conversation. The tools and facts stay."""
        with self._turnstile.enter():
            self._core.reset()

    def cancel(self) -> None:
        """Ends the turn in progress, or else the next one, with the error code CANCELLED. It does not wait."""
        self._core.set_cancelled(True)

    def close(self) -> None:
        """Cancels the turn in progress and frees the agent. Any later turn raises ClosedError."""
        self._core.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _turn(self, function: str, text: str | bytes, max_new_tokens: int) -> Response:
        with self._turnstile.enter():
            return cast(Response, self._call(function, text, int32("max_new_tokens", max_new_tokens, 0)))

    def _stream(self, function: str, text: str | bytes, max_new_tokens: int) -> Stream:
        with self._turnstile.enter():
            step = self._call(function, text, int32("max_new_tokens", max_new_tokens, 0))
            return Stream(step, functools.partial(self._next_step, self._core.turns))

    def _next_step(self, turn: int) -> Any:
        with self._turnstile.enter():
            return self._core.next_step(turn)

    def _call(self, function: str, text: str | bytes, *options: Any) -> Any:
        """Returns an envelope or a step."""
        if self._fetches_on_demand and not self._generator and not self._core.closed:
            self._fetch_generator()
        output = self._core.turn(function, text, *options)
        envelope = output.get("envelope", output)
        if self._fetch_failure and envelope.get("error_code") == "NO_GENERATOR":
            envelope["error"] = self._fetch_failure
        return output

    def _fetch_generator(self) -> None:
        try:
            self._generator = _generator.open_default()
        except (NeedleError, OSError, ImportError) as error:
            self._fetch_failure = f"the default generator is not available: {error}\n{_generator.REMEDY}"
        else:
            self._core.set_generator(self._generator)

    async def _turn_async(self, *arguments: Any) -> Any:
        import asyncio

        turn = asyncio.get_running_loop().run_in_executor(None, self._call, *arguments)
        try:
            return await asyncio.shield(turn)
        except asyncio.CancelledError:
            self._core.set_cancelled(True)
            try:
                await asyncio.gather(turn, return_exceptions=True)
            finally:
                self._core.set_cancelled(False)  # The turn may have ended first, and the next must not pay for it.
            raise

    def _run_options(self, max_steps: int, max_new_tokens: int) -> _native.RunOptions:
        return _native.RunOptions(
            self.min_confidence,
            int32("max_steps", max_steps, 0),
            int32("max_new_tokens", max_new_tokens, 0),
            self.approve is not None,
        )

    def _dispatch(self, step: dict[str, Any]) -> Any:
        call: Call = step["call"]
        if step["step"] == "approve":
            return self.approve and self.approve(call)
        if call["name"] not in self._handlers:
            raise LookupError(f"the tool {call['name']!r} has no handler: declare it as Tool(schema, handler)")
        return self._handlers[call["name"]](**call["arguments"])


def _results_text(results: Any) -> str | bytes:
    return results if isinstance(results, str | bytes) else _json.encode(results)


def _encode_reply(step: dict[str, Any], value: Any) -> bytes:
    return _json.encode(bool(value) if step["step"] == "approve" else value)


def _encode_failure(step: dict[str, Any], error: Exception) -> bytes:
    if step["step"] == "approve":
        raise error
    return _json.encode({"error": f"{type(error).__name__}: {error}" if str(error) else type(error).__name__})


def _resolve(value: Any) -> Any:
    """Waits for what an async handler returns, on a thread of its own, since this one may have an event loop."""
    if not inspect.isawaitable(value):
        return value
    import asyncio
    from concurrent.futures import ThreadPoolExecutor

    async def wait() -> Any:
        return await value

    with ThreadPoolExecutor(1) as worker:
        return worker.submit(contextvars.copy_context().run, asyncio.run, wait()).result()
