"""The package, installed from a wheel and from a git URL, works far from the checkout and without the network."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
import venv
import zipfile
from pathlib import Path

import pytest
import yaml

ROOT = Path(__file__).resolve().parents[2]
CLEAN = {key: value for key, value in os.environ.items() if not key.startswith(("PYTHON", "NEEDLE_", "GIT_"))}
OFFLINE = ["--no-index", "--no-deps", "--no-build-isolation", "--no-cache-dir"]

pytestmark = pytest.mark.slow


def run(*command, cwd=None, **variables):
    done = subprocess.run(command, cwd=cwd, env=CLEAN | variables, capture_output=True, text=True, timeout=1200)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def pip(*words):
    """With this environment's build backend, CMake and Ninja on offer."""
    path = os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()])
    run(sys.executable, "-m", "pip", *words, *OFFLINE, PYTHONPATH=sysconfig.get_path("purelib"), PATH=path)


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """The work tree as a commit of its own, so that what is tested need not have been committed."""
    folder = tmp_path_factory.mktemp("repository")
    names = run("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=ROOT).split("\0")
    for name in {*names, "ios/Sources/Needle/Resources/needle-base.safetensors"}:
        if (ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false"]
    for words in (["init"], ["add", "."], ["commit", "-m", "Snapshot"]):
        run(*git, *words, cwd=folder)
    return folder


def install_and_use(requirement, folder):
    """In a new environment that has only the package and PyYAML."""
    venv.create(folder / "venv", symlinks=True)
    python, site = folder / "venv/bin/python", next(folder.glob("venv/lib/*/site-packages"))
    pip("--python", python, "install", "--ignore-installed", requirement)
    (site / "yaml").symlink_to(Path(yaml.__file__).parent)

    code = "import needle._locate as found; print(found.library_path(), found.base_model_path(), sep='\\n')"
    assert {Path(line).parent for line in run(python, "-c", code, cwd=folder).splitlines()} == {site / "needle"}
    words = ["run", "--calls", "--tools", site / "needle/cli/bench.yaml", "dim the living room to 30"]
    calls = json.loads(run(python.with_name("needle"), *words, cwd=folder))
    assert calls == [{"name": "set_brightness", "arguments": {"room": "living room", "percent": 30}}]
    assert "needle = needle.pytest_plugin" in next(site.glob("needle_sdk-*/entry_points.txt")).read_text()


def test_a_wheel(repository, tmp_path):
    pip("wheel", repository, "--wheel-dir", tmp_path)
    [wheel] = tmp_path.glob("needle_sdk-*-py3-none-*.whl")
    assert not wheel.name.endswith("-any.whl")
    packed = {name for name in zipfile.ZipFile(wheel).namelist() if name.startswith("needle/")}
    sources = set(run("git", "ls-files", "needle", cwd=repository / "python").splitlines())
    assert sources <= packed
    assert sorted(Path(name).stem for name in packed - sources) == ["libneedle", "needle-base"]
    install_and_use(wheel, tmp_path)


def test_a_git_url(repository, tmp_path):
    install_and_use(f"git+{repository.as_uri()}", tmp_path)
