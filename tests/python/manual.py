"""Runs the examples of a page under docs/, in the current folder.

A `yaml` block that starts with `# NAME` is written to that file. A `pycon` block is a doctest. In a `console` block the
command after `$` must succeed and print what follows it. In both, `...` stands for any text.
"""

import doctest
import re
import shlex
import subprocess
from pathlib import Path

DOCS = Path(__file__).resolve().parents[2] / "docs"


def check(text, programs):
    """`programs` gives the words that start each command. Returns how many examples there were."""
    names, count = {"__name__": "__main__"}, 0
    for language, block in re.findall(r"^```(\w+)\n(.*?)^```$", text, re.MULTILINE | re.DOTALL):
        if language == "yaml":
            Path(re.match(r"# (\S+)\n", block)[1]).write_text(block, encoding="utf-8")
        elif language == "pycon":
            test = doctest.DocTestParser().get_doctest(block, names, "example", None, 0)
            result = doctest.DocTestRunner(verbose=False, optionflags=doctest.ELLIPSIS).run(test, clear_globs=False)
            assert not result.failed, "see the captured output"
            names, count = test.globs, count + result.attempted
        elif language == "console":
            command, expected = re.fullmatch(r"\$ (.*(?:\n .*)*)\n((?s:.*))", block).groups()
            name, *words = shlex.split(command)
            done = subprocess.run([*programs[name], *words], capture_output=True, encoding="utf-8", timeout=120)
            assert done.returncode == 0, done.stdout + done.stderr
            assert doctest.OutputChecker().check_output(expected.strip(), done.stdout.strip(), doctest.ELLIPSIS), (
                done.stdout
            )
            count += 1
    return count
