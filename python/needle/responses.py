"""The shape of what a turn returns. These are plain dicts at run time."""

from typing import Any, Literal, NotRequired, TypedDict

ErrorCode = Literal["PARSE_ERROR", "INVALID_UTF8", "INPUT_TOO_LARGE", "NO_GENERATOR", "CANCELLED", "OUT_OF_MEMORY"]


class Call(TypedDict):
    name: str
    arguments: dict[str, Any]


class Withheld(Call):
    """A call that was understood and not proposed, with its arguments so far."""

    reason: Literal["missing_argument", "invalid_argument", "ambiguous", "negated", "low_confidence", "declined"]
    fields: list[str]


class Evidence(TypedDict):
    """Where an argument came from. `start` and `end` count UTF-8 bytes, and are absent for a tool result."""

    source: Literal["request", "earlier_turn", "tool_result", "fact"]
    text: str
    start: NotRequired[int]
    end: NotRequired[int]
    probability: float


class ModelName(TypedDict):
    name: str
    version: str


class Usage(TypedDict):
    input_tokens: int
    output_tokens: int
    latency_ms: float


class Response(TypedDict):
    """The envelope. `text` is present when `type` is `text` or `answer`."""

    type: Literal["call", "refuse", "respond", "text", "answer"]
    success: bool
    error: str | None
    error_code: ErrorCode | None
    function_calls: list[Call]
    reasoning: str
    confidence: float | None
    prefill_tps: float
    decode_tps: float
    peak_ram_mb: float
    model: ModelName
    usage: Usage
    withheld: list[Withheld]
    amends: bool
    evidence: list[dict[str, Evidence]]
    text: NotRequired[str]


class RunResponse(Response):
    """The last envelope of a run, with what each executed call returned."""

    results: list[Any]
