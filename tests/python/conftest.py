from pathlib import Path

import pytest

import needle

# The last case is mislabelled on purpose.
SUITE = """\
system: "date: 2027-03-09 Tue 14:30"
tools:
  - name: get_weather
    description: Get the current weather in a city.
    parameters:
      type: object
      properties:
        city: {type: string}
      required: [city]
cases:
  - query: what's the weather in Zürich
    calls: [{name: get_weather, arguments: {city: zürich}}]
  - query: who painted the Mona Lisa
    kind: offtopic
    calls: []
  - query: what's the weather in Oslo
    calls: [{name: get_weather, arguments: {city: Bergen}}]
"""


@pytest.fixture(scope="session", autouse=True)
def same_package():
    """Subprocesses import the package that the tests do."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYTHONPATH", str(Path(needle.__file__).parents[1]), prepend=":")
        yield


@pytest.fixture
def write_suite(tmp_path):
    """Writes a small suite, with `old` replaced by `new`, and returns its path."""

    def write(old="", new="", name="weather.needle.yaml"):
        assert old in SUITE
        (tmp_path / name).write_text(SUITE.replace(old, new, 1), encoding="utf-8")
        return tmp_path / name

    return write
