"""What the reader is told of a request besides its words."""

import numpy as np
import pytest
from scripts.base_model.glossary import compile_glossary

import needle
from needle import modelfile
from needle.train.layout import WINDOW, Layout, Source

NEAR_WORD, SAME_WORD = 6, 7  # Of nd_relation.
GLOSSARY = """
# A comment.
aardvark: anteater
de, deu: German, Österreich
front crawl: Australian-style stroke
sofa: chesterfield
zzz: nap
"""


@pytest.fixture(scope="module")
def layout(tmp_path_factory):
    folder = tmp_path_factory.mktemp("glossary")
    (folder / "words.txt").write_text(GLOSSARY, encoding="utf-8")
    config, tensors = modelfile.read(needle.base_model_path())
    tensors["glossary"] = np.frombuffer(compile_glossary(folder), np.uint8)
    modelfile.write(folder / "model", config, tensors)
    return Layout(folder / "model")


def tied(layout, options, request, kinds=(SAME_WORD,)):
    """The words that the first option's probe is shown as like its label."""
    card = layout.card({"name": "pick", "parameters": {"properties": {"x": {"enum": options}}}})
    utterance = layout.utterance([(request, Source.REQUEST)])
    count = len(utterance.ids)
    words = utterance.words[np.isin(layout.pairing(card, utterance).relations[count + 2, :count], kinds)]
    return request.encode()[words[0, 1] : words[-1, 2]].decode() if len(words) else ""


@pytest.mark.parametrize(
    ("option", "request_text", "words"),
    [
        ("aardvark", "show an anteater", "anteater"),  # The first line, and then the last.
        ("zzz", "have a nap", "nap"),
        ("de", "say it in German please", "German"),
        ("de_AT", "ship to Österreich", "Österreich"),
        ("deu", "switch to de", "de"),
        ("frontCrawl", "swim Australian-style strokes today", "Australian-style strokes"),
        ("sofas", "two chesterfields", "chesterfields"),
        ("zzz", "fold a napkin", ""),
        ("wed", "every Wednesday", "Wednesday"),
        ("kitchen", "in the kitchne", "kitchne"),
        ("the", "over there", ""),
    ],
)
def test_a_label_is_tied_to_other_ways_of_saying_it(layout, option, request_text, words):
    assert tied(layout, [option, "other"], request_text) == words


def test_initials_are_near(layout):
    assert tied(layout, ["ANC", "other"], "use active noise cancelling", [NEAR_WORD]) == "active noise cancelling"
    assert tied(layout, ["OOO", "other"], "mark me out of office", [NEAR_WORD]) == "out of office"


def test_a_word_is_like_only_the_option_that_it_is_nearest(layout):
    assert tied(layout, ["tuesday", "other"], "on Monday", [NEAR_WORD, SAME_WORD]) == "Monday"
    assert tied(layout, ["tuesday", "monday"], "on Monday", [NEAR_WORD, SAME_WORD]) == ""


def test_a_line_break_is_read_as_a_semicolon_unless_a_mark_ends_the_line(layout):
    def ids(text):
        return layout.utterance([(text, Source.REQUEST)]).ids.tolist()

    assert ids("\nTea 2.50\r\n\r\nThanks!\nTotal:\n9\n") == ids("Tea 2.50; Thanks! Total: 9")


def test_line_breaks_do_not_overfill_the_window(layout):
    assert len(layout.utterance([("a\n" * 400, Source.REQUEST)]).ids) == WINDOW


def test_a_wrong_glossary_line_is_named(tmp_path):
    (tmp_path / "words.txt").write_text("sofa: couch\nchair seat\n")
    with pytest.raises(ValueError, match=r"words\.txt:2"):
        compile_glossary(tmp_path)
