"""KenLM's own programs as the oracle. `make kenlm` builds them."""

import os
import re
import subprocess
from pathlib import Path

import pytest

pytestmark = pytest.mark.slow


@pytest.fixture(scope="session")
def kenlm():
    folder = os.environ.get("LMSQL_KENLM")
    if not folder:
        pytest.skip("LMSQL_KENLM does not name a folder with KenLM's lmplz and query")

    def run(program, *arguments, stdin):
        with stdin.open("rb") as text:
            command = [Path(folder) / program, *arguments]
            ran = subprocess.run(command, stdin=text, capture_output=True, check=False)
        assert ran.returncode == 0, ran.stderr.decode()
        return ran.stdout.decode()

    return run


def queried(kenlm, arpa, text, within=1e-5):
    summary = kenlm("query", "-v", "summary", arpa, stdin=text)
    figures = re.findall(r"Perplexity \w+ OOVs:\s+(\S+)", summary)
    return pytest.approx(tuple(map(float, figures)), rel=within)


def perplexities(db, model, text):
    return db.perplexity(model, text)["perplexity", "perplexity_known"].row(0)


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("five.arpa", {"order": 5}),
        ("pruned.arpa.gz", {"prune": "0,0,1"}),
        ("katz.arpa", {"smoothing": "katz", "prune": "0,1"}),
        ("bell.arpa", {"smoothing": "witten-bell", "order": 2}),
    ],
)
def test_query_and_import_agree_with_an_exported_model(kenlm, novel, data, tmp_path, name, options):
    novel.train("to-arpa", "train", unit="form", replace=True, **options)
    novel.export("to-arpa", tmp_path / name)
    novel.import_("from-arpa", tmp_path / name, replace=True)
    expected = queried(kenlm, tmp_path / name, data / "tokenized" / "test.txt")
    assert perplexities(novel, "to-arpa", "test") == expected
    assert perplexities(novel, "from-arpa", "test") == expected


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("a\nb\na\n", {"order": 5}),
        ("a <s> b <BOS>\n<UNK> </s> <unk> a\n", {"unit": "form"}),
        ("a b\nb\n", {"order": 2, "smoothing": "interpolation", "weights": "0.5,0.5"}),
    ],
    ids=["empty orders", "words that look like symbols", "a probability of 0"],
)
def test_query_reads_unusual_models(kenlm, db, lines, file, tmp_path, text, options):
    lines("text", text)
    db.train("model", "text", **options)
    db.export("model", tmp_path / "model.arpa")
    probe = file("a b a\nb\n")
    assert perplexities(db, "model", probe) == queried(kenlm, tmp_path / "model.arpa", probe)


def test_a_file_from_lmplz_gives_kenlm_s_perplexity(kenlm, novel, data, tmp_path, caplog):
    arpa, texts = tmp_path / "lmplz.arpa", data / "tokenized"
    kenlm(
        "lmplz", "-o", "3", "-S", "200M", "-T", tmp_path, "--arpa", arpa, stdin=texts / "train.txt"
    )
    novel.import_("lmplz", arpa)
    assert "do not sum" not in caplog.text
    assert perplexities(novel, "lmplz", "test") == queried(kenlm, arpa, texts / "test.txt")


def test_a_file_from_irstlm_gives_kenlm_s_perplexity(kenlm, db, data):
    arpa, text = data / "arpa" / "irstlm.arpa", data / "tokenized" / "test.txt"
    db.import_("irstlm", arpa)
    assert perplexities(db, "irstlm", text) == queried(kenlm, arpa, text)


@pytest.mark.parametrize("punctuation", ["keep", "drop"])
def test_a_text_exported_like_a_model_gives_its_perplexity(kenlm, books, tmp_path, punctuation):
    books.train("reader", "frankenstein:train", punctuation=punctuation, replace=True)
    books.export("reader", tmp_path / "model.arpa")
    books.export("monte-cristo:dev", tmp_path / "dev.txt", like="reader")
    expected = queried(kenlm, tmp_path / "model.arpa", tmp_path / "dev.txt")
    assert perplexities(books, "reader", "monte-cristo:dev") == expected


def test_a_mixture_of_two_novels_and_its_pruned_form_score_in_query(kenlm, books, tmp_path):
    books.train("shelley", "frankenstein:train")
    books.train("dumas", "monte-cristo:train")
    books.mix("novels", "shelley", "dumas", weights="0.6,0.4")
    books.prune("few", "novels", size=80_000)
    books.export("frankenstein:dev", tmp_path / "dev.txt", like="novels")
    for model, within in [("novels", 0.01), ("few", 1e-5)]:
        books.export(model, tmp_path / "model.arpa.gz")
        expected = queried(kenlm, tmp_path / "model.arpa.gz", tmp_path / "dev.txt", within)
        assert perplexities(books, model, "frankenstein:dev") == expected
