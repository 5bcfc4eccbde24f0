"""Builds the targets in tests/fuzz with libFuzzer, ASan and UBSan, and runs each for a while.

It needs CMake, Ninja, and Clang with its runtimes (on Debian, libclang-rt-19-dev). A target's corpus is kept in the
build folder, so each run goes on from the last. An input that fails is saved there too, and the target replays it.
"""

from __future__ import annotations

import argparse
import re
import subprocess
import sys
from pathlib import Path

import yaml

ROOT = Path(__file__).resolve().parents[1]
TARGETS = sorted(path.stem.removeprefix("fuzz_") for path in ROOT.glob("tests/fuzz/fuzz_*.c"))


def build(folder: Path, compiler: str, targets: list[str]) -> None:
    variables = {
        "CMAKE_C_COMPILER": compiler,
        "NEEDLE_BUILD_TESTS": "ON",
        "NEEDLE_SANITIZE": "address,undefined,fuzzer-no-link",
    }
    options = [f"-D{name}={value}" for name, value in variables.items()]
    subprocess.run(["cmake", "-G", "Ninja", "-S", ROOT, "-B", folder, *options], check=True)
    subprocess.run(["cmake", "--build", folder, "--target", *(f"fuzz_{target}" for target in targets)], check=True)


def fuzz(folder: Path, target: str, seeds: list[str], seconds: int) -> bool:
    """Whether the target ran without a finding."""
    corpus, dictionary = folder / "corpus" / target, folder / f"{target}.dict"
    corpus.mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(seeds):
        (corpus / f"seed-{number}").write_bytes(seed.encode())
    words = set(re.findall(r"[\w$]{2,}", " ".join(seeds), re.ASCII))
    dictionary.write_text("".join(f'"{word}"\n' for word in sorted(words)))

    options = {"max_total_time": seconds, "timeout": 60, "artifact_prefix": f"{folder / target}-"}
    options |= {"verbosity": 0, "print_funcs": 0, "print_final_stats": 1} | ({"dict": dictionary} if words else {})
    arguments = [f"-{name}={value}" for name, value in options.items()]
    print(f"fuzzing {target}", flush=True)
    return subprocess.run([folder / f"fuzz_{target}", *arguments, corpus]).returncode == 0


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("targets", nargs="*", metavar="TARGET", help=f"any of {', '.join(TARGETS)}; all by default")
    parser.add_argument("--seconds", type=int, default=600, help="for each target (default: %(default)s)")
    parser.add_argument("--compiler", default="clang", help="default: %(default)s")
    parser.add_argument("--build", type=Path, default=ROOT / "build/fuzz", metavar="FOLDER", help="default: build/fuzz")
    arguments = parser.parse_args()
    targets = arguments.targets or TARGETS
    if unknown := set(targets) - set(TARGETS):
        parser.error(f"no such target: {', '.join(sorted(unknown))}")
    if arguments.seconds < 1:
        parser.error("--seconds must be at least 1")

    folder, seeds = arguments.build.resolve(), yaml.safe_load((ROOT / "tests/fuzz/seeds.yaml").read_bytes())
    build(folder, arguments.compiler, targets)
    if failed := [target for target in targets if not fuzz(folder, target, seeds.get(target, []), arguments.seconds)]:
        sys.exit(f"findings in {', '.join(failed)}: the inputs are in {folder}")


if __name__ == "__main__":
    main()
