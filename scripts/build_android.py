"""Builds the Android library, with the base model, as one AAR. docs/android.md lists what it needs."""

import argparse
import os
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from scripts.android import aar, jvm, native
from scripts.android.tools import BuildError


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, required=True, metavar="FILE.aar")
    parser.add_argument("--ndk", type=Path, default=os.environ.get("ANDROID_NDK_HOME"), help="or $ANDROID_NDK_HOME")
    parser.add_argument(
        "--check-build",
        action="store_true",
        help="link against stubs, without the NDK: the result can be inspected, but neither run nor shipped",
    )
    options = parser.parse_args()
    if not (options.ndk or options.check_build):
        parser.error("the NDK is needed: give --ndk or set ANDROID_NDK_HOME (--check-build only checks the sources)")

    try:
        libraries = {
            abi: native.with_stubs(abi) if options.check_build else native.with_ndk(abi, options.ndk)
            for abi in native.TRIPLES
        }
        aar.write(options.out, jvm.library_jar(), libraries)
    except (BuildError, OSError) as error:
        sys.exit(f"{parser.prog}: {error}")
    note = ", linked against stubs: do not ship it" if options.check_build else ""
    print(f"{options.out}: {options.out.stat().st_size / 1e6:.1f} MB{note}")


if __name__ == "__main__":
    main()
