"""The Python API, on the base model. What every binding shares is in tests/fixtures."""

import asyncio
import dataclasses
import datetime
import json
import subprocess
import sys
import threading
import typing
import warnings
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pydantic
import pytest

import needle
from needle import Needle, Tool, extract, modelfile, tool

WEATHER = "What's the weather in Paris?"
CALL = {"name": "get_weather", "arguments": {"city": "Paris"}}
FACTS = "date: 2027-03-09 Tue 14:30"


def get_weather(city: str):
    return {"city": city, "sky": "clear"}


SCHEMA = Tool.of(get_weather).schema


def handled_by(handler, **options):
    return Needle([Tool(SCHEMA, handler)], min_confidence=0, **options)


def cities(response):
    return [call["arguments"]["city"] for call in response["function_calls"]]


def test_importing_needs_no_heavy_package():
    code = "import sys, needle; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert "needle.agent" in loaded.stdout.split()
    assert not {"torch", "numpy", "pydantic", "yaml", "asyncio", "huggingface_hub"} & set(loaded.stdout.split())


def test_the_email_example():
    @tool
    def send_email(to: str, subject: str, body: str):
        """Send an email."""

    agent = Needle(tools=[send_email])
    assert agent.complete("email alice@example.com, subject hello, body hi")["function_calls"] == [
        {"name": "send_email", "arguments": {"to": "alice@example.com", "subject": "hello", "body": "hi"}}
    ]
    assert agent.complete("tell me a joke")["type"] == "refuse"


def test_the_response_is_a_plain_dict_of_the_declared_shape():
    response = Needle([get_weather]).complete(WEATHER)
    assert type(response) is dict
    assert response.keys() == typing.get_type_hints(needle.Response).keys() - {"text"}
    assert all(type(response[key]) is float for key in ("prefill_tps", "decode_tps", "peak_ram_mb", "confidence"))


@pytest.mark.parametrize(
    "tools",
    [get_weather, (get_weather,), [SCHEMA], SCHEMA, {"tools": [SCHEMA]}, json.dumps([SCHEMA]), Tool(SCHEMA)],
    ids=["function", "tuple", "schemas", "schema", "wrapped", "json", "tool"],
)
def test_tools_come_in_many_forms(tools):
    assert Needle(tools).complete(WEATHER)["function_calls"] == [CALL]


@pytest.mark.parametrize("size", [0, 16])
def test_the_buffer_grows(size):
    assert Needle([get_weather], buffer_size=size).run(WEATHER)["results"] == [get_weather("Paris")]


@pytest.mark.parametrize("results", [[{"sky": "clear"}], {"on": datetime.date.min}, '{"sky": "clear"}', None])
def test_submit_takes_values_or_json(results):
    agent = Needle([get_weather])
    agent.complete(WEATHER)
    assert agent.submit(results)["type"] == "respond"


# ---- run and arun ----


@pytest.fixture(params=["run", "arun"])
def run(request):
    return Needle.run if request.param == "run" else lambda *arguments: asyncio.run(Needle.arun(*arguments))


def test_run_executes_a_function_with_no_docstring(run):
    response = run(Needle([get_weather]), WEATHER)
    assert (response["type"], response["results"]) == ("respond", [{"city": "Paris", "sky": "clear"}])


def test_a_handler_receives_its_types(run):
    received = []

    def book_haircut(date: datetime.date):
        """Book a haircut."""
        received.append(date)

    run(Needle([book_haircut], FACTS, min_confidence=0), "book a haircut tomorrow")
    assert received == [datetime.date(2027, 3, 10)]


def test_handlers_and_the_hook_may_be_async(run):
    async def handler(city):
        await asyncio.sleep(0)
        return city

    async def approve(call):
        return call == CALL

    assert run(handled_by(handler, approve=approve), WEATHER)["results"] == ["Paris"]


def test_any_result_becomes_json(run):
    @dataclasses.dataclass
    class Report:
        day: datetime.date

    class Wind(pydantic.BaseModel):
        knots: int

    result = {1: Report(datetime.date(2027, 3, 9)), "wind": Wind(knots=4), "odd": ({"a"}, float("nan"), Path("x"))}
    assert run(handled_by(lambda city: result), WEATHER)["results"] == [
        {"1": {"day": "2027-03-09"}, "wind": {"knots": 4}, "odd": [["a"], None, "x"]}
    ]


def test_an_exception_becomes_a_result(run):
    assert run(handled_by(lambda city: {}[city]), WEATHER)["results"] == [{"error": "KeyError: 'Paris'"}]


def test_a_schema_without_a_handler_says_so(run):
    assert "no handler" in run(handled_by(None), WEATHER)["results"][0]["error"]


def test_a_declined_call_is_not_executed(run):
    asked, executed = [], []
    response = run(handled_by(lambda city: executed.append(city), approve=asked.append), WEATHER)
    assert (asked, executed, response["withheld"][0]["reason"]) == ([CALL], [], "declined")


def test_an_exception_in_the_hook_is_raised_and_nothing_is_executed(run):
    executed = []
    agent = handled_by(lambda city: executed.append(city), approve=lambda call: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        run(agent, WEATHER)
    assert executed == []
    assert agent.complete(WEATHER)["function_calls"] == [CALL]


def test_a_handler_that_uses_its_own_agent_gets_an_error_and_no_deadlock(run):
    agent = handled_by(lambda city: agent.complete(WEATHER))
    assert "use another agent" in run(agent, WEATHER)["results"][0]["error"]


def test_arun_leaves_the_event_loop_free():
    started, released = threading.Event(), threading.Event()

    def handler(city):
        started.set()
        return released.wait(60)

    async def main():
        task = asyncio.create_task(handled_by(handler).arun(WEATHER))
        await asyncio.to_thread(started.wait, 60)
        released.set()
        return await task

    assert asyncio.run(main())["results"] == [True]


def test_tasks_queue_on_one_agent():
    agent, places = handled_by(lambda city: city), ["Paris", "Oslo", "Madrid"]

    async def main():
        return await asyncio.gather(*(agent.arun(f"What's the weather in {city}?") for city in places))

    assert [response["results"] for response in asyncio.run(main())] == [[city] for city in places]


@pytest.mark.parametrize("during", ["the turn", "the handler"])
def test_a_cancelled_task_leaves_the_agent_usable(during):
    async def main():
        started = asyncio.Event()

        async def handler(city):
            started.set()
            await asyncio.Event().wait()

        agent = handled_by(handler)
        task = asyncio.create_task(agent.arun(WEATHER))
        await (started.wait() if during == "the handler" else asyncio.sleep(0))
        task.cancel()
        with pytest.raises(asyncio.CancelledError):
            await task
        return agent.complete("What's the weather in Oslo?")

    assert cities(asyncio.run(main())) == ["Oslo"]


# ---- Threads and lifetimes ----


@pytest.mark.parametrize("options", [{"threads": 3}, {"kernels": "reference"}], ids=str)
def test_threads_and_kernels_do_not_change_the_response(options):
    plain, other = (Needle([get_weather], **each).complete(WEATHER) for each in ({}, options))
    assert all(plain[key] == other[key] for key in ("function_calls", "confidence", "evidence"))


@pytest.mark.parametrize("shared", [True, False])
def test_threads_get_their_own_answers(shared):
    agent, places = handled_by(lambda city: city, approve=bool), ["Paris", "Oslo", "Madrid", "Rome"] * 2

    def ask(city):
        return (agent if shared else handled_by(lambda city: city)).run(f"What's the weather in {city}?")["results"]

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(ask, places)) == [[city] for city in places]


def test_agents_keep_their_own_conversations():
    first, second = Needle([get_weather]), Needle([get_weather])
    first.complete(WEATHER)
    assert second.submit({})["error_code"] == "PARSE_ERROR"
    second.close()
    assert first.submit({})["type"] == "respond"


def test_a_closed_agent_refuses_everything_but_close_and_cancel():
    with Needle([get_weather]) as agent:
        pass
    agent.close()
    agent.cancel()
    for use in (agent.complete, agent.submit, agent.run, agent.set_facts, lambda text: agent.extract(text, SCHEMA)):
        with pytest.raises(needle.ClosedError):
            use(WEATHER)
    with pytest.raises(needle.ClosedError):
        agent.reset()


def test_another_thread_may_close_a_busy_agent():
    agent, busy = Needle([get_weather]), threading.Event()

    def work():
        while True:
            assert agent.complete(WEATHER)["error_code"] in (None, "CANCELLED")
            busy.set()

    with ThreadPoolExecutor(1) as pool:
        worker = pool.submit(work)
        busy.wait(60)
        agent.close()
        assert isinstance(worker.exception(60), needle.ClosedError)


def test_uncalibrated_weights_warn_once_and_leave_other_agents_alone(tmp_path):
    config, tensors = modelfile.read(needle.base_model_path())
    del config["calibration"]
    modelfile.write(tmp_path / "tuned.safetensors", config | {"name": "tuned"}, tensors)
    base = Needle([get_weather])
    with warnings.catch_warnings(record=True) as warned:
        warnings.simplefilter("always")
        tuned, _ = (Needle([get_weather], weights=tmp_path / "tuned.safetensors") for _ in range(2))
    assert [each.category for each in warned] == [needle.UncalibratedWarning]
    response = tuned.complete(WEATHER)
    assert (response["model"]["name"], response["confidence"], response["function_calls"]) == ("tuned", None, [CALL])
    assert base.complete(WEATHER)["confidence"] > 0


# ---- Errors ----


def test_a_malformed_schema_names_the_tool_the_path_and_the_cause():
    def set_timer(minutes: int = needle.Field(ge=5, le=1)): ...

    with pytest.raises(needle.SchemaError, match=r"set_timer.*properties\.minutes.*minimum"):
        Needle([set_timer])


@pytest.mark.parametrize("text", [b"weather in \xff", "weather in \ud800"], ids=["bytes", "surrogate"])
def test_invalid_utf8_is_reported_wherever_it_is(text):
    agent = Needle([get_weather])
    assert agent.complete(text)["error_code"] == agent.run(text)["error_code"] == "INVALID_UTF8"
    with pytest.raises(needle.ExtractionError, match="INVALID_UTF8"):
        agent.extract(text, SCHEMA)
    with pytest.raises(needle.UsageError, match="UTF-8"):
        agent.set_facts(text)
    with pytest.raises(needle.SchemaError, match="UTF-8"):
        Needle(b'[{"name": "\xff"}]' if isinstance(text, bytes) else '[{"name": "\ud800"}]')
    assert agent.complete(WEATHER)["function_calls"] == [CALL]


@pytest.mark.parametrize(
    "options", [{"threads": 0}, {"threads": 2**32 + 1}, {"min_confidence": 70}, {"buffer_size": -1}, {"kernels": "z80"}]
)
def test_a_bad_option_is_named(options):
    [(name, value)] = options.items()
    with pytest.raises(needle.UsageError, match=f"{name}|{value}"):
        Needle([get_weather], **options)


def test_a_request_must_be_text():
    with pytest.raises(TypeError, match="expected text, not dict"):
        Needle([get_weather]).complete({"city": "Paris"})


def test_without_tools_or_a_generator_there_is_no_answer():
    assert Needle(generator=False).complete("Tell me a short joke.")["error_code"] == "NO_GENERATOR"


# ---- extract ----

PASSAGE = "Receipt from Corner Books. Date: March 2, 2027. Total: $42.50."
FIELDS = {"store": str, "total": float, "date": datetime.date}
Receipt = dataclasses.make_dataclass("Receipt", FIELDS.items(), namespace={"__doc__": "A shop receipt."})
Model = pydantic.create_model("Receipt", __doc__="A shop receipt.", **FIELDS)


@pytest.mark.parametrize("schema", [Receipt, Model], ids=["dataclass", "pydantic"])
def test_extract_gives_an_instance_or_none(schema):
    assert extract(PASSAGE, schema) == schema(store="Corner Books", total=42.5, date=datetime.date(2027, 3, 2))
    assert extract("The river rose overnight and the footpath is closed.", schema) is None


@pytest.mark.parametrize("schema", [Tool.of(Receipt).schema, Model.model_json_schema()], ids=["tool", "json-schema"])
def test_extract_gives_a_dict_for_a_schema(schema):
    assert extract(PASSAGE, schema) == {"store": "Corner Books", "total": 42.5, "date": "2027-03-02"}


def test_the_extract_method_uses_the_agents_facts_and_leaves_its_conversation():
    agent = Needle([get_weather], FACTS)
    agent.complete(WEATHER)
    assert agent.extract(PASSAGE.replace("March 2, 2027", "yesterday"), Receipt).date == datetime.date(2027, 3, 8)
    assert agent.submit({})["type"] == "respond"


def test_a_cancellation_during_the_last_handler_ends_that_run():
    def get_weather(city: str):
        agent.cancel()
        return "sunny"

    agent = Needle([get_weather], min_confidence=0)
    response = agent.run("What's the weather in Paris?")
    assert (response["error_code"], response["results"]) == ("CANCELLED", ["sunny"])
    assert agent.complete("What's the weather in Oslo?")["success"]
