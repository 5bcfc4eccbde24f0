"""A turn whose prose is handed over as it is written."""

from collections.abc import Callable, Iterator
from typing import Any, cast

from needle.responses import Response


class Stream(Iterator[str]):
    """Pieces of text, in whole characters. A turn without prose has none.

    Each piece is written when it is asked for, so it is safe to stop early. Any other turn, or a reset, abandons the
    stream, and going on with it then raises UsageError.
    """

    def __init__(self, step: dict[str, Any], advance: Callable[[], dict[str, Any]]) -> None:
        self._step: dict[str, Any] | None = step
        self._advance = advance

    def __next__(self) -> str:
        self._step = step = self._step or self._advance()
        if step["step"] == "done":
            raise StopIteration
        self._step = None
        return cast(str, step["text"])

    @property
    def response(self) -> Response:
        """The envelope, with the whole text. Reading it finishes the turn."""
        while not self._step or self._step["step"] != "done":
            self._step = self._advance()
        return cast(Response, self._step["envelope"])
