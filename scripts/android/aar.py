"""Packs the AAR."""

import zipfile
from collections.abc import Mapping
from pathlib import Path

from scripts.android.tools import MIN_SDK, MODEL, MODULE, ROOT

MANIFEST = f"""\
<?xml version="1.0" encoding="utf-8"?>
<manifest xmlns:android="http://schemas.android.com/apk/res/android" package="needle.sdk">
    <uses-sdk android:minSdkVersion="{MIN_SDK}" />
</manifest>
"""


def write(out: Path, classes: Path, libraries: Mapping[str, Path]) -> None:
    """`libraries` are by ABI. Every entry has the same date, so the same inputs give the same file."""
    entries = {
        "AndroidManifest.xml": MANIFEST.encode(),
        "R.txt": b"",
        "classes.jar": classes.read_bytes(),
        "proguard.txt": (MODULE / "consumer-rules.pro").read_bytes(),
        "META-INF/LICENSE": (ROOT / "LICENSE").read_bytes(),
        f"assets/{MODEL.name}": MODEL.read_bytes(),
        **{f"jni/{abi}/{library.name}": library.read_bytes() for abi, library in libraries.items()},
    }
    out.parent.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(out, "w") as archive:
        for name, contents in entries.items():
            archive.writestr(zipfile.ZipInfo(name), contents, zipfile.ZIP_DEFLATED)
