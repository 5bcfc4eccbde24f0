"""Turn a request into calls, and print the response as JSON.

Nothing is executed. With no TEXT, each line of standard input is a turn of one conversation.
"""

import argparse
import json
import sys

from needle import scoring, suites
from needle.cli._options import add_model_options, model_options


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("text", nargs="*", metavar="TEXT", help="the request")
    parser.add_argument("--tools", metavar="FILE", help="a JSON or YAML file of tools, or a suite, with its facts")
    parser.add_argument("--system", metavar="FACTS", help='such as "date: 2027-03-09 Tue 14:30; locale: en-US"')
    parser.add_argument("--generator", metavar="FILE", help="a model file that writes prose")
    parser.add_argument("--calls", action="store_true", help="print only the calls")
    add_model_options(parser)


def main(arguments: argparse.Namespace) -> int:
    tools, places = suites.load_tools(arguments.tools) if arguments.tools else ([], None)
    system = suites.load_facts(arguments.tools) if arguments.tools and arguments.system is None else arguments.system
    options = {**model_options(arguments), "system": system, "generator": arguments.generator}
    lines = (line.rstrip(b"\r\n") for line in sys.stdin.buffer if line.strip()) if not arguments.text else None
    indent = 2 if sys.stdout.isatty() and not arguments.calls else None
    failed = False
    with scoring.open_agent(tools, places, **options) as agent:
        for request in lines or [" ".join(arguments.text)]:
            response = agent.complete(request)
            shown = response["function_calls"] if arguments.calls else response
            print(json.dumps(shown, ensure_ascii=False, indent=indent), flush=True)
            if not response["success"]:
                print(f"needle: {response['error_code']}: {response['error']}", file=sys.stderr)
                failed = True
    return int(failed)
