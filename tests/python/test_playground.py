"""`needle playground`, started as a user starts it: its API over HTTP, and its page in Chromium."""

import http.client
import json
import re
import signal
import subprocess
import sys
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

import manual
import needle
from needle import cli, suites
from needle.playground.server import MAX_BODY_BYTES

TOOLS = [{"name": "get_weather", "parameters": {"city": {"type": "string", "required": True}}}]
OSLO = {"query": "what's the weather in Oslo", "calls": [{"name": "get_weather", "arguments": {"city": "Oslo"}}]}


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    return tmp_path_factory.mktemp("playground")


@pytest.fixture(scope="module")
def address(home):
    command = [sys.executable, "-m", "needle", "playground", "--port", "0", "--no-browser"]
    with subprocess.Popen(command, cwd=home, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as server:
        try:
            greeting = server.stdout.readline()
            found = re.search(r"http://127\.0\.0\.1:\d+", greeting)
            assert found, greeting
            yield found[0]
            server.send_signal(signal.SIGINT)
            assert server.communicate(timeout=60)[0] == "", "the server logs no request and no traceback"
        finally:
            server.kill()


@pytest.fixture(autouse=True)
def folder(home):
    """Where the server keeps suites. It is empty when a test starts."""
    yield home
    for file in home.iterdir():
        file.unlink()


# ---- The API ----


@pytest.fixture
def ask(address):
    """POSTs a body, or GETs without one. Gives the status and the reply."""

    def request(path, body=None, **headers):
        connection = http.client.HTTPConnection(urlsplit(address).netloc, timeout=60)
        data = json.dumps(body) if isinstance(body, dict) else body
        connection.request("GET" if body is None else "POST", path, data, headers)
        with connection.getresponse() as response:
            is_json = response.headers["content-type"] == "application/json"
            return response.status, json.load(response) if is_json else response.read()

    return request


def test_the_manuals_example(address, program):
    text = (manual.DOCS / "playground.md").read_text(encoding="utf-8").replace("http://127.0.0.1:7860", address)
    assert manual.check(text, {"curl": [program("curl"), "--noproxy", "*"]}) == 1


def test_model(ask):
    status, model = ask("/model")
    assert (status, model["name"], model["kernels"]) == (200, "needle-base", needle.Needle(TOOLS).kernels)


def test_complete_holds_a_conversation_until_reset(ask):
    def turn(query, **more):
        return ask("/complete", {"tools": TOOLS, "query": query, **more})[1]

    assert turn(OSLO["query"])["function_calls"] == OSLO["calls"]
    assert turn('{"sky": "clear"}', conversation="another")["type"] != "respond"
    assert turn('{"sky": "clear"}')["type"] == "respond"
    turn(OSLO["query"])
    assert ask("/reset", b"") == (200, {})
    assert turn('{"sky": "clear"}')["type"] != "respond"
    assert turn("\ud800")["error_code"] == "INVALID_UTF8"


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        (b"{", 400, "not JSON"),
        (b"\xff", 400, "not JSON"),
        (b"[]", 400, "JSON object"),
        ({"tools": TOOLS}, 400, "query"),
        ({"tools": TOOLS, "query": 5}, 400, "`query` must be a string"),
        ({"tools": TOOLS, "query": "", "sytsem": ""}, 400, "sytsem"),
        ({"tools": None, "query": ""}, 422, "a list of tools"),
        ({"tools": "tools: other.yaml", "query": ""}, 422, "a list of tools"),
        ({"tools": [{"name": "a"}, {"name": "a"}], "query": ""}, 422, "declared twice"),
    ],
)
def test_a_bad_body_is_explained(ask, body, status, cause):
    got, reply = ask("/complete", body)
    assert (got, cause in reply["error"]) == (status, True), reply


def test_only_its_own_pages_are_served(ask, address, folder):
    port, body = urlsplit(address).port, {"suite": "s", "tools": TOOLS, "case": OSLO}
    assert ask("/model", Host=f"example.invalid:{port}")[0] == 400
    for origin in ("http://example.invalid", "null", f"http://127.0.0.1:{port + 1}"):
        assert ask("/save", body, Origin=origin)[0] == 403
    assert not list(folder.iterdir())
    assert ask("/save", body, Host=f"localhost:{port}", Origin=f"http://localhost:{port}")[0] == 200


def test_a_large_body_is_refused_unread(ask):
    assert ask("/complete", b"", **{"Content-Length": str(MAX_BODY_BYTES + 1)})[0] == 413


def test_a_port_in_use_or_a_missing_extra_is_explained(address, capsys, monkeypatch):
    words = ["playground", "--no-browser", "--port", str(urlsplit(address).port)]
    assert (cli.main(words), "is in use" in capsys.readouterr().err) == (2, True)
    monkeypatch.setitem(sys.modules, "uvicorn", None)
    assert (cli.main(words), "`playground` extra" in capsys.readouterr().err) == (2, True)


def test_presets_compile_and_the_folders_suites_come_first(ask, folder, write_suite):
    write_suite().rename(folder / "weather.needle.yaml")
    (folder / "broken.needle.yaml").write_text("tools: [")
    broken, *presets = ask("/presets")[1]
    assert "broken.needle.yaml:1" in broken["error"]
    assert [preset["name"] for preset in presets] == ["weather", "home", "office", "wallet"]
    assert all(preset["requests"] and ask("/check", {"tools": preset["tools"]})[1]["names"] for preset in presets)


def test_saving_keeps_comments_and_replaces_a_case_that_asks_the_same(ask, folder, write_suite):
    path = write_suite("cases:", "# Seen in the field.\ncases:").rename(folder / "weather.needle.yaml")
    original, suite = path.read_text(encoding="utf-8"), suites.load(path)
    odd = {"query": "1e3", "before": ["no", "a: b\n# é 🎉", "07:30"], "calls": []}
    for case, line in [(OSLO, 17), (odd, 21)]:
        body = {"suite": "weather", "tools": suite.tools, "system": suite.system, "case": case}
        assert ask("/save", body) == (200, {"path": path.name, "line": line})
    assert path.read_text(encoding="utf-8").splitlines()[:16] == original.splitlines()[:16]
    *_, mended, added = cases = suites.load(path).cases
    assert (len(cases), mended.calls, added.query, list(added.before)) == (4, OSLO["calls"], "1e3", odd["before"])


@pytest.mark.parametrize(
    ("change", "status"),
    [
        ({"suite": "../s"}, 400),
        ({"case": []}, 400),
        ({"case": {"query": "hi"}}, 422),
        ({"case": {"query": "hi", "calls": [{"name": "unknown"}]}}, 422),
        ({"tools": [*TOOLS, {"name": "stop"}]}, 409),
        ({"tools": [{"name": "stop"}], "replace": True, "case": {"query": "hi", "calls": []}}, 422),
    ],
)
def test_a_refused_save_changes_nothing(ask, folder, change, status):
    body = {"suite": "s", "tools": TOOLS, "case": OSLO}
    ask("/save", body)
    before = (folder / "s.needle.yaml").read_bytes()
    assert ask("/save", body | change)[0] == status
    assert [file.read_bytes() for file in folder.iterdir()] == [before]


# ---- The page ----


@pytest.fixture(scope="module")
def browser(program):
    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program("chromium"))


@pytest.fixture
def page(browser, address):
    """The page, which must raise no exception and ask no other server for anything."""
    with browser.new_context(viewport={"width": 1200, "height": 720}) as context:
        page, faults = context.new_page(), []
        page.on("pageerror", lambda error: faults.append(error))
        page.on("request", lambda request: request.url.startswith(f"{address}/") or faults.append(request.url))
        page.on("console", lambda message: "Content Security Policy" in message.text and faults.append(message.text))
        assert "default-src 'self'" in page.goto(address).headers["content-security-policy"]
        expect(page.locator("#verdict")).to_contain_text("4 tools")
        yield page
        assert not faults


def say(page, text):
    count = page.locator(".turn").count()
    page.get_by_label("Request", exact=True).fill(text)
    page.keyboard.press("Enter")
    expect(page.locator(".turn")).to_have_count(count + 1)
    return page.locator(".turn").nth(count)


def test_a_conversation(page, pytestconfig):
    page.get_by_role("button", name="dim the living room to 30").click()
    first = page.locator(".turn").first
    expect(first.locator("mark")).to_have_text(["living room", "30"])
    expect(first.locator(".call code")).to_have_text(["set_brightness", '"living room"', "30"])
    expect(first.locator("footer")).to_contain_text(re.compile(r"\d+% confident\s*[\d.]+ ms"))
    first.get_by_role("button", name="Envelope").click()
    assert json.loads(first.locator(".raw").inner_text())["type"] == "call"
    first.get_by_role("button", name="Envelope").click()

    expect(say(page, "play Nina Simone and set a timer for half an hour").locator(".call")).to_have_count(2)
    expect(say(page, "set the thermostat to 45 degrees").locator(".withheld")).to_contain_text("invalid celsius")
    if picture := pytestconfig.getoption("--screenshot-to"):
        page.mouse.move(0, 0)
        page.screenshot(path=picture)

    page.get_by_role("button", name="New conversation").click()
    expect(page.locator(".turn")).to_have_count(0)


def test_text_stays_text_and_marks_fall_on_the_right_characters(page):
    markup = "<img src=x><b>bold</b>"
    page.locator("#tools").fill(json.dumps([*TOOLS, {"name": markup}]))
    expect(say(page, "🎉 olé! what's the weather in Zürich").locator("mark")).to_have_text(["Zürich"])
    turn = say(page, markup)
    expect(turn.locator(".request")).to_have_text(markup)
    turn.get_by_role("button", name="Correct & save").click()
    expect(page.locator("blockquote")).to_have_text(markup)
    page.get_by_role("button", name="Add a call").click()
    expect(page.locator("main, dialog").locator("img, b")).to_have_count(0)


def test_the_editor_points_at_an_error_and_keeps_edits(page):
    editor = page.locator("#tools")
    original = editor.input_value()
    editor.fill(edited := original.replace("maximum: 100", "maximum: lots"))
    line = original[: original.index("maximum: 100")].count("\n") + 1
    expect(page.locator("#verdict")).to_contain_text(re.compile(rf"Line {line} .*set_brightness.*maximum"))
    expect(page.locator("#lines div").nth(line - 1)).to_have_class("faulty")
    page.get_by_role("button", name=f"Line {line}").click()
    assert "maximum: lots" in editor.evaluate("e => e.value.slice(e.selectionStart, e.selectionEnd)")

    page.locator("#query").fill("dim the hall to 5")
    page.get_by_role("button", name="Send", exact=True).click()
    expect(page.locator("#trouble")).to_contain_text(f"line {line}")
    expect(page.locator("#query")).to_have_value("dim the hall to 5")

    page.get_by_label("Preset").select_option(label="wallet")
    expect(page.locator("#verdict")).to_contain_text("3 tools")
    page.get_by_label("Preset").select_option(label="home")
    page.reload()
    expect(editor).to_have_value(edited)
    page.get_by_role("button", name="Undo edits").click()
    expect(editor).to_have_value(original)


def test_a_corrected_turn_becomes_a_case(page, folder):
    say(page, "set a timer for 5 minutes")
    turn = say(page, "dim the living room to 30")
    turn.get_by_role("button", name="Correct & save").click()
    save, arguments = page.get_by_role("button", name="Save", exact=True), page.get_by_label("Arguments")
    arguments.fill("{room")
    save.click()
    expect(page.locator("#case-problem")).to_contain_text("not JSON")
    arguments.fill('{"room": "lounge 2027-03-10", "percent": 9007199254740993}')
    page.get_by_label("It depends on the earlier turns").check()
    save.click()
    expect(turn).to_contain_text("Saved to home.needle.yaml:")
    [case] = suites.load(folder / "home.needle.yaml").cases
    assert (case.before, case.query) == (("set a timer for 5 minutes",), "dim the living room to 30")
    assert case.calls[0]["arguments"] == {"room": "lounge 2027-03-10", "percent": 2**53 + 1}
    assert case.system.startswith("date: "), "a case with a date in it is pinned to the day of its turn"

    page.locator("#tools").fill(page.locator("#tools").input_value() + "- name: stop\n")
    say(page, "who won the World Cup").get_by_role("button", name="Correct & save").click()
    expect(page.locator(".divider")).to_be_visible()
    save.click()
    page.get_by_role("button", name="Replace its tools and save").click()
    expect(page.locator(".saved").last).to_contain_text("Saved")
    suite = suites.load(folder / "home.needle.yaml")
    assert (suite.tools[-1], suite.cases[1].calls, suite.cases[1].system) == ({"name": "stop"}, [], None)


def test_the_page_fits_a_phone(page):
    page.set_viewport_size({"width": 380, "height": 700})
    say(page, "play " + "a" * 200)
    assert page.evaluate("document.documentElement.scrollWidth") == 380
