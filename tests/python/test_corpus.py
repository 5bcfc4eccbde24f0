"""The base model's written data. Training and scoring leave out a wrong line, so none may be committed."""

from scripts.base_model import corpus_check, heldout_suites, mix
from scripts.base_model.glossary import compile_glossary


def test_no_line_is_wrong():
    paths = [*mix.CORPUS.glob("*.apps"), *heldout_suites.HELDOUT.glob("*.apps")]
    assert paths
    assert [problem for path in paths for problem in corpus_check.check(path, draws=1)[1]] == []


def test_every_series_is_drawn_from():
    assert {path.stem.rpartition("_")[0] for path in mix.CORPUS.glob("*.apps")} <= mix.SHARES.keys()


def test_the_glossary_is_sorted_for_the_cores_search():
    headwords = [line.split(b"\t")[0] for line in compile_glossary().splitlines()]
    assert len(headwords) > 1000
    assert headwords == sorted(set(headwords))
