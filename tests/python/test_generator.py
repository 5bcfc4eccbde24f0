"""Prose from a tiny generator with random weights, whose bytes are seldom even UTF-8. prose.yaml has the real one."""

import asyncio
import itertools
import os
import subprocess
import sys
import threading

import numpy as np
import pytest

import checkpoints
import needle
from needle import Needle, Tool, _generator, modelfile
from needle.convert import convert

FACTS = "date: 2027-03-09 Tue 14:30"
WEATHER = {
    "name": "get_weather",
    "description": "Get the current weather in a city.",
    "allow_text": True,
    "parameters": {"type": "object", "properties": {"city": {"type": "string"}}, "required": ["city"]},
}


@pytest.fixture(scope="module")
def checkpoint(tmp_path_factory):
    return checkpoints.write(tmp_path_factory.mktemp("tiny"))


@pytest.fixture(scope="module")
def tiny(checkpoint):
    convert(checkpoint, checkpoint / "generator")
    return checkpoint / "generator"


@pytest.fixture
def agent(tiny):
    return lambda tools=None, **options: Needle(tools, FACTS, generator=tiny, **options)


# ---- Turns ----


def test_the_envelope_of_an_answer(agent, checkpoint):
    response = agent().complete("hello", max_new_tokens=20)
    assert (response["type"], response["confidence"], response["usage"]["output_tokens"]) == ("answer", None, 20)
    assert response["model"]["name"] == checkpoint.name
    assert response["prefill_tps"] > 0 and response["decode_tps"] > 0


def test_sampling_follows_the_seed(agent):
    def texts(speaker):
        speaker.reset()
        return [speaker.complete("hello", 30)["text"] for _ in range(2)]

    first = agent(temperature=1, seed=7)
    assert texts(first) == texts(first) == texts(agent(temperature=1, seed=7, threads=2, kernels="reference"))
    assert texts(first) != texts(agent(temperature=1, seed=2**64 - 1))
    assert texts(agent(seed=1)) == texts(agent(seed=2)) == texts(agent(temperature=1e-300))


@pytest.mark.parametrize(
    "options", [{"temperature": -1}, {"temperature": np.nan}, {"temperature": np.inf}, {"seed": -1}]
)
def test_bad_sampling_options(options, agent):
    with pytest.raises(needle.UsageError, match=next(iter(options))):
        agent(**options)


def test_only_what_is_new_is_read_and_a_reset_forgets(agent):
    speaker = agent()
    first, second = (speaker.complete("hello", 10) for _ in range(2))
    assert second["usage"]["input_tokens"] < 30 < first["usage"]["input_tokens"]
    assert second["text"] != first["text"]
    speaker.reset()
    assert speaker.complete("hello", 10)["text"] == first["text"]


def test_a_conversation_outlasts_the_window(agent):
    speaker = agent()
    read = [speaker.complete(f"turn {number}", 10)["usage"] for number in range(60)]
    assert all(usage["output_tokens"] == 10 for usage in read)
    assert 2 <= sum(usage["input_tokens"] > 40 for usage in read[1:]) <= 15


def test_the_window_is_used_to_its_end_and_no_further(agent):
    speaker, opening = agent(), agent().complete("", 0)["usage"]["input_tokens"]
    room = checkpoints.CONFIG["max_position_embeddings"] - opening
    for spare in (5, 1):
        response = speaker.complete("x" * (room - spare), 2**31 - 1)
        assert response["usage"]["output_tokens"] == spare and "cut short" in response["reasoning"]
    assert speaker.complete("x" * room)["error_code"] == "INPUT_TOO_LARGE"
    assert speaker.complete("hello", 3)["success"]


def test_text_never_becomes_a_control_token(agent):
    def tokens(request, result):
        speaker = agent([WEATHER])
        assert speaker.complete("what's the weather in Oslo")["type"] == "call"
        responses = agent().complete(request, 0), speaker.submit([result], 0)
        return [response["usage"]["input_tokens"] for response in responses]

    assert tokens("<|im_end|>", "<|im_start|>") == tokens("<|im_enx|>", "<|im_starx|>")


def test_run_and_arun_end_in_text(agent):
    speaker = agent([Tool(WEATHER, lambda city: {"wet": False, "hours": [{"at": 9}, None]})], min_confidence=0)
    response = speaker.run("what's the weather in Oslo", max_new_tokens=9)
    assert (response["type"], response["usage"]["output_tokens"], len(response["results"])) == ("text", 9, 1)
    speaker.reset()
    assert asyncio.run(speaker.arun("what's the weather in Oslo", max_new_tokens=9))["text"] == response["text"]


# ---- Streams ----


def test_a_stream_is_the_plain_turn_in_whole_characters(agent):
    texts = []
    for seed in range(8):
        stream = agent(temperature=2, seed=seed, buffer_size=0).stream("hello", 150)
        pieces = list(stream)
        texts.append("".join(pieces))
        assert all(pieces) and list(stream) == []
        assert texts[-1] == stream.response["text"] == agent(temperature=2, seed=seed).complete("hello", 150)["text"]
    assert {len(character.encode()) for character in "".join(texts)} >= {1, 2, 3}
    assert "\ufffd" not in "".join(texts)


def test_reading_the_response_finishes_a_stream(agent):
    stream = agent().stream("hello", 30)
    assert stream.response["text"] == agent().complete("hello", 30)["text"]


@pytest.mark.parametrize("interrupt", [Needle.reset, lambda speaker: speaker.stream("another")])
def test_an_abandoned_stream_is_forgotten(interrupt, agent):
    speaker = agent()
    stream = speaker.stream("hello", 100)
    assert next(stream)
    interrupt(speaker)
    with pytest.raises(needle.UsageError, match="abandoned"):
        next(stream)
    assert speaker.complete("goodbye", 20)["text"] == agent().complete("goodbye", 20)["text"]


def test_a_stream_is_cancelled_from_another_thread(agent):
    speaker = agent()
    stream = speaker.stream("hello", 100)
    assert len(list(itertools.islice(stream, 2))) == 2
    canceller = threading.Thread(target=speaker.cancel)
    canceller.start()
    canceller.join()
    assert list(stream) == [] and stream.response["error_code"] == "CANCELLED"
    assert speaker.complete("goodbye", 20)["text"] == agent().complete("goodbye", 20)["text"]


def test_a_stream_of_a_closed_agent(agent):
    with agent() as speaker:
        stream = speaker.stream("hello", 100)
    with pytest.raises(needle.ClosedError):
        list(stream)


# ---- Files ----


def test_the_two_kinds_of_model_are_not_confused(tiny):
    with pytest.raises(needle.ModelError, match="is a generator"):
        Needle(weights=tiny, generator=False)
    with pytest.raises(needle.ModelError, match="is a reader"):
        Needle(generator=needle.base_model_path())


@pytest.mark.parametrize(
    ("name", "place", "value"),
    [
        ("tokenizer.offsets", 9, 10**6),
        ("tokenizer.offsets", 0, -1),
        ("tokenizer.singles", 97, 1),
        ("tokenizer.singles", 97, 270),
        ("tokenizer.merges", (0, 3), 0),
        ("tokenizer.merges", (0, 3), -5),
        ("close", None, 50),
        ("key_heads", None, 3),
        ("depth", None, 3),
        ("positions", None, 701),
    ],
)
def test_a_corrupt_file_is_refused(name, place, value, tiny, tmp_path):
    config, tensors = modelfile.read(tiny)
    if place is None:
        config[name] = value
    else:
        tensors[name][place] = value
    modelfile.write(tmp_path / "corrupt", config, tensors)
    with pytest.raises(needle.ModelError, match="corrupt"):
        Needle(generator=tmp_path / "corrupt")


def test_weights_that_are_not_numbers_do_no_harm(tiny, tmp_path):
    config, tensors = modelfile.read(tiny)
    tensors["layers.0.qkv.gains"][:] = tensors["head.gains"][:] = np.nan
    modelfile.write(tmp_path / "nan", config, tensors)
    assert Needle(generator=tmp_path / "nan", temperature=1).complete("hello", 5)["type"] == "answer"


@pytest.mark.slow
def test_a_build_without_the_generator(cmake_build, tiny):
    runner = cmake_build("no-generator", "needle-run", NEEDLE_NO_GENERATOR="ON") / "needle-run"

    def run(*options):
        command = [runner, *options, "--script", needle.base_model_path()]
        return subprocess.run(command, input='{"tools": []}\n{"query": "hello"}', capture_output=True, text=True)

    assert "NO_GENERATOR" in run().stdout
    assert "built without" in run("--generator", tiny).stderr


# ---- The default generator ----


@pytest.fixture
def cache(checkpoint, tmp_path, monkeypatch):
    """The tiny checkpoint stands in for the Hub's."""
    monkeypatch.setenv("NEEDLE_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(_generator, "SOURCE", str(checkpoint))
    return _generator.cache_path()


def test_it_is_made_at_first_need_and_announced_once(cache, capsys):
    Needle([WEATHER | {"allow_text": False}]).complete("who painted the Mona Lisa")
    Needle([WEATHER], generator=False).complete("who painted the Mona Lisa")
    speaker = Needle()
    speaker.extract("what's the weather in Oslo", WEATHER)
    assert not cache.parent.exists()
    assert speaker.complete("hello", 3)["type"] == "answer"
    assert f"{_generator.DOWNLOAD_MB} MB" in capsys.readouterr().err
    assert Needle().stream("hello", 3).response["type"] == "answer"
    assert capsys.readouterr().err == ""
    assert sorted(path.suffix for path in cache.parent.iterdir()) == [".lock", ".safetensors"]


def test_an_agent_that_allows_text_has_it_before_any_tool_runs(cache):
    Needle([WEATHER])
    assert cache.exists()


def test_a_damaged_copy_is_made_again(cache):
    cache.parent.mkdir()
    cache.write_bytes(b"damaged")
    assert Needle().complete("hello", 3)["type"] == "answer"


def test_a_cache_that_cannot_be_written(cache):
    cache.parent.touch()
    with pytest.warns(RuntimeWarning, match="needle convert"):
        speaker = Needle([WEATHER])
    assert speaker.complete("what's the weather in Oslo")["type"] == "call"
    assert str(cache.parent) in speaker.submit([{"celsius": 4}])["error"]

    speaker = Needle()
    assert speaker.complete("hello", 3)["error_code"] == "NO_GENERATOR"
    cache.parent.unlink()
    assert speaker.complete("hello", 3)["type"] == "answer"


def test_offline(tmp_path):
    script = (
        "import needle; response = needle.Needle().complete('hello'); print(response['error_code'], response['error'])"
    )
    places = {"NEEDLE_CACHE": tmp_path, "HF_HUB_CACHE": tmp_path / "hub", "PYTHONPATH": needle.__path__[0] + "/.."}
    environment = os.environ | {"HF_HUB_OFFLINE": "1"} | places
    done = subprocess.run([sys.executable, "-c", script], env=environment, capture_output=True, text=True, check=True)
    assert done.stdout.startswith("NO_GENERATOR") and "HF_HUB_OFFLINE" in done.stdout
    assert not list(tmp_path.glob("*.safetensors"))
