"""Turn a Hugging Face checkpoint into a generator file.

The model must be a Llama with SmolLM2's tokenizer and safetensors weights, such as
HuggingFaceTB/SmolLM2-135M-Instruct or HuggingFaceTB/SmolLM2-360M-Instruct.
"""

import argparse
import os


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("source", metavar="HUB_NAME_OR_FOLDER", help="the checkpoint")
    parser.add_argument("--out", required=True, metavar="FILE", help="the generator file to write")
    parser.add_argument("--revision", metavar="COMMIT", help="a commit, tag or branch on the Hub")


def main(arguments: argparse.Namespace) -> int:
    from needle.convert import convert

    convert(arguments.source, arguments.out, arguments.revision)
    print(f"Wrote {arguments.out} ({os.path.getsize(arguments.out) / 1e6:.0f} MB)")
    return 0
