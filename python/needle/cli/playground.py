"""Try tools in a browser, and save what goes wrong as tests."""

import argparse
import errno
import socket
from pathlib import Path

from needle.cli._options import add_model_options, model_options
from needle.errors import NeedleError, UsageError


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--tools", type=Path, metavar="FILE", help="start with these tools, or a suite's")
    parser.add_argument("--suites", type=Path, default=Path(), metavar="FOLDER", help="where suites are (default .)")
    parser.add_argument("--port", type=port, default=7860, metavar="N", help="0 for any free one (default 7860)")
    parser.add_argument("--generator", metavar="FILE", help="a model file that writes prose")
    parser.add_argument("--no-browser", action="store_true", help="only print the address")
    add_model_options(parser)


def port(text: str) -> int:
    if not 0 <= int(text) <= 65535:
        raise argparse.ArgumentTypeError(f"expected a port from 0 to 65535, not {text}")
    return int(text)


def main(arguments: argparse.Namespace) -> int:
    import threading
    import webbrowser

    try:
        import uvicorn

        from needle.playground.api import Api
        from needle.playground.server import create_app
    except ModuleNotFoundError as error:
        raise NeedleError(f"{error.name} is missing: install needle-sdk with its `playground` extra") from None

    api = Api(arguments.suites, arguments.tools, generator=arguments.generator or False, **model_options(arguments))
    try:
        listener = socket.create_server(("127.0.0.1", arguments.port))
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise UsageError(f"port {arguments.port} is in use: choose another with --port") from None
        raise
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # Or each response waits for a delayed ACK.
    address = f"http://127.0.0.1:{listener.getsockname()[1]}"
    print(f"The playground is at {address} until you press Ctrl-C.", flush=True)
    if not arguments.no_browser:
        threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
    config = uvicorn.Config(create_app(api), log_level="warning", proxy_headers=False, lifespan="off", ws="none")
    uvicorn.Server(config).run([listener])
    return 0
