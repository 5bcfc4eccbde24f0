"""A fair lock that both threads and coroutines can wait for."""

import threading
from collections import deque
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager
from contextvars import ContextVar

from needle.errors import UsageError


class _Ticket:
    def __init__(self, wake: Callable[[], object]) -> None:
        self.wake = wake
        self.thread = threading.get_ident()


# It follows a run into its handlers, whichever thread or task they are on.
_held: ContextVar[tuple[_Ticket, ...]] = ContextVar("needle_tickets", default=())


class Turnstile:
    """A wait that could never end raises UsageError instead."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._queue: deque[_Ticket] = deque()

    @contextmanager
    def enter(self) -> Iterator[None]:
        ready = threading.Event()
        with self._queued(_Ticket(ready.set), blocks_thread=True):
            ready.wait()
            yield

    @asynccontextmanager
    async def enter_async(self) -> AsyncIterator[None]:
        import asyncio

        ready, loop = asyncio.Event(), asyncio.get_running_loop()
        with self._queued(_Ticket(lambda: loop.call_soon_threadsafe(ready.set)), blocks_thread=False):
            await ready.wait()
            yield

    @contextmanager
    def _queued(self, ticket: _Ticket, blocks_thread: bool) -> Iterator[None]:
        with self._lock:
            if self._queue and self._queue[0] in _held.get():
                raise UsageError("a handler cannot take a turn on the agent that is running it: use another agent")
            if blocks_thread and any(other.thread == ticket.thread for other in self._queue):
                raise UsageError("this would block the event loop that `arun` is using: await that run first")
            self._queue.append(ticket)
            if len(self._queue) == 1:
                ticket.wake()
        token = _held.set((*_held.get(), ticket))
        try:
            yield
        finally:
            with self._lock:
                was_first = self._queue[0] is ticket
                self._queue.remove(ticket)
                if was_first and self._queue:
                    self._queue[0].wake()
            _held.reset(token)
