"""The core's tokenizer against Hugging Face's, which is given the model file's own vocabulary."""

import ctypes
import random

import pytest
from tokenizers import Tokenizer
from tokenizers.models import WordPiece
from tokenizers.normalizers import BertNormalizer
from tokenizers.pre_tokenizers import BertPreTokenizer

import needle
from needle import modelfile
from needle._handles import Model
from needle._native import library

TEXTS = [
    "",
    " \t\r\n",
    "Dim the living room to 30%, then e-mail alice@example.com!",
    "unaffable antidisestablishmentarianism $1,299.50 2027-03-10T09:30",
    "Café CAFE\u0301 Zürich Łódź İstanbul Straße ΟΔΟΣ ǅ ﬁn",
    "東京で会いましょう 안녕하세요 مرحبا שָׁלוֹם नमस्ते สวัสดี Привет",
    "party🎉time 👩‍👩‍👧 🇳🇴 ❤️",
    "nul\0here soft\u00adhyphen zero\u200bwidth no\u00a0break \ufeffmark \ufffd line\u2028end",
    "“quoted” — it’s… ¿qué?",
    "[CLS] [SEP] [UNK] ##ing",
    "a" * 100,
    "a" * 101,
]


@pytest.fixture(scope="module")
def pieces():
    return modelfile.read(needle.base_model_path())[1]["tokenizer.vocabulary"].tobytes().decode().split("\n")[:-1]


@pytest.fixture(scope="module")
def theirs(pieces):
    tokenizer = Tokenizer(
        WordPiece({piece: number for number, piece in enumerate(pieces)}, max_input_chars_per_word=100)
    )
    tokenizer.normalizer, tokenizer.pre_tokenizer = BertNormalizer(lowercase=True), BertPreTokenizer()
    compiled = tokenizer.compile()
    return lambda text: compiled.encode(text).ids


@pytest.fixture(scope="module")
def ours():
    """Gives each token's id, and the text that its offsets mark."""
    model = Model.open(None)

    def tokens(text):
        data = text.encode()
        rows = (ctypes.c_int32 * 3 * len(data))()
        count = library()["needle_inspect_tokens"](model.handle, data, ctypes.c_size_t(len(data)), rows, len(rows))
        return [(number, data[start:end].decode()) for number, start, end in rows[:count]]

    return tokens


@pytest.mark.parametrize("text", TEXTS, ids=range(len(TEXTS)))
def test_the_tokens_are_the_same(text, ours, theirs):
    assert [number for number, _ in ours(text)] == theirs(text)


def test_every_piece_of_the_vocabulary(pieces, ours, theirs):
    text = " ".join(piece.replace("##", "x") for piece in pieces)
    assert [number for number, _ in ours(text)] == theirs(text)


def test_random_text(ours, theirs):
    chance, known = random.Random(0), "".join(TEXTS[:-2])
    others = [chr(code) for code in chance.sample(range(0x30000), len(known)) if not 0xD800 <= code <= 0xDFFF]
    for _ in range(2000):
        text = "".join(chance.choices([*known, *others], k=12))
        assert [number for number, _ in ours(text)] == theirs(text), ascii(text)


def test_offsets_mark_the_original_bytes(pieces, ours):
    tokens = [(pieces[number], words) for number, words in ours(" Zürich, CAFE\u0301 🎉 東京 snowboarders")]
    assert tokens[:6] == [
        ("zurich", "Zürich"),
        (",", ","),
        ("cafe", "CAFE\u0301"),
        ("[UNK]", "🎉"),
        ("東", "東"),
        ("京", "京"),
    ]
    assert [piece.removeprefix("##") for piece, _ in tokens[6:]] == [words for _, words in tokens[6:]]
    assert "".join(words for _, words in tokens[6:]) == "snowboarders"
