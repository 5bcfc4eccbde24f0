"""Serves the page and its API to this machine's browser, and to no other site that is open in it."""

import inspect
import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import Headers, MutableHeaders
from starlette.middleware import Middleware
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from needle.errors import NeedleError, SuiteError, UsageError
from needle.playground.api import Api
from needle.playground.saving import OtherToolsError

MAX_BODY_BYTES = 4 << 20

_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}
_KINDS = {str: "a string", bool: "true or false"}


def create_app(api: Api) -> Starlette:
    routes = [
        *(_route(function, "GET") for function in (api.model, api.presets)),
        *(_route(function, "POST") for function in (api.check, api.complete, api.reset, api.save)),
        Mount("/", StaticFiles(directory=Path(__file__).with_name("static"), html=True)),
    ]
    middleware = [
        Middleware(TrustedHostMiddleware, allowed_hosts=["127.0.0.1", "localhost"]),
        Middleware(_same_origin),
    ]
    return Starlette(routes=routes, middleware=middleware, max_body_size=MAX_BODY_BYTES)


def _same_origin(app: ASGIApp) -> ASGIApp:
    """Browsers name the origin of every POST. A client that names none, such as curl, is no web page."""

    async def guard(scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        headers = Headers(scope=scope)
        own = f"http://{headers['host']}"
        serve = app if headers.get("origin", own) == own else _json({"error": "other sites are refused"}, 403)
        await serve(scope, receive, send_with_headers)

    return guard


def _route(function: Callable[..., Any], method: str) -> Route:
    async def endpoint(request: Request) -> Response:
        body = await request.body()
        try:
            return _json(await run_in_threadpool(function, **_arguments(function, body)))
        except SuiteError as error:
            return _json({"error": error.cause, "line": error.line}, 422)
        except OtherToolsError as error:
            return _json({"error": str(error)}, 409)
        except (NeedleError, OSError) as error:
            return _json({"error": str(error)}, 400)

    return Route(f"/{function.__name__}", endpoint, methods=[method])


def _arguments(function: Callable[..., Any], body: bytes) -> dict[str, Any]:
    try:
        given = json.loads(body or "{}")
    except (ValueError, RecursionError) as error:
        raise UsageError(f"the body is not JSON: {error}") from None
    if not isinstance(given, dict):
        raise UsageError("the body must be a JSON object")
    signature = inspect.signature(function)
    try:
        signature.bind(**given)
    except TypeError as error:
        raise UsageError(str(error)) from None
    for name, value in given.items():
        if not isinstance(value, kind := signature.parameters[name].annotation):
            raise UsageError(f"`{name}` must be {_KINDS[kind]}")
    return given


def _json(value: Any, status: int = 200) -> Response:
    # In ASCII, since an error may quote a lone surrogate, which JSONResponse could not encode.
    return Response(json.dumps(value), status, media_type="application/json")
