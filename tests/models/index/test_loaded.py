"""`db.load` reads text as `score` does, and outlasts threads, processes and its own model."""

import gc
import itertools
import math
import multiprocessing
import pickle
import random
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import polars as pl
import pytest

from lmsql import LmsqlError, UsageError

EXAMPLES = Path(__file__).parents[3] / "examples"
PIECES = [
    *[
        "the",
        "The",
        "oven",
        "oven;",
        "so:",
        "Dr.",
        "Mr.",
        "I.",
        "l'eau",
        "count’s",
        "4.3",
        ":D",
        "(this:)",
        "...",
        "--",
        "“",
        "”",
        ",",
        ",",
        ".",
        "!",
        "?",
        "'",
        "#snow",
    ],
    *[
        "well-known",
        "ofﬁce",
        "İSTANBUL",
        "<BOS>",
        "<s>",
        "cakes",
        "baked",
        "3.",
        "a.org/b",
        "the",
        "the",
        "and",
        "of",
    ],
    *["the oven", "\n", "\n\n", "\t", "\xa0", "gov\xad\nern", ""],
]


@pytest.fixture
def model(tea):
    tea.train("model", "tea", order=2)
    return tea.load("model")


def test_the_reference_values(model):
    assert model.perplexity("We like tea") == pytest.approx(2.971265)
    assert model.score("we like jam") == pytest.approx(-4 * math.log10(8.008518))
    assert type(model.score("tea")) is float


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"punctuation": "drop", "unit": "stem"},
        {"punctuation": "break", "language": "de", "segment": "paragraph"},
        {"tokenizer": "whitespace", "unit": "form"},
        {"tokenizer": "characters"},
        {"phrases": "the oven\nDr. Mr.\n"},
    ],
    ids=str,
)
def test_any_text_scores_as_it_does_in_a_table(db, file, options):
    if "phrases" in options:
        options = {"phrases": file(options["phrases"])}
    db.train("model", EXAMPLES / "kitchen.txt", **options)
    rng = random.Random(0)
    texts = [" ".join(["a", *rng.choices(PIECES, k=rng.randint(0, 8))]) for _ in range(150)]
    rows = db.score("model", pl.DataFrame({"text": texts}), by="document")
    model, expected = db.load("model"), pytest.approx(rows["log10_probability"].to_list())
    assert [model.score(each) for each in texts] == expected
    assert model.score_many(iter(texts)).to_list() == expected
    assert model.perplexity(texts[1]) == pytest.approx(rows["perplexity"][1])


def test_the_example_of_the_docs_runs(db, monkeypatch):
    db.train("kn3", EXAMPLES / "kitchen.txt")
    monkeypatch.chdir(db.path.parent)
    page = (EXAMPLES.parent / "docs" / "reference" / "library.md").read_text("utf-8")
    exec(page.split("```python")[-1].split("```")[0], names := {})
    assert names["model"].score("the oven") > names["model"].score("oven the")


def test_a_blank_text_is_an_empty_sentence_and_a_missing_one_is_null(tea, model):
    end = math.log10(tea.prob("model", "<EOS>", after="<BOS>")["probability"].item())
    assert [model.score(""), model.score(" \n")] == pytest.approx([end, end])
    assert model.score_many(["", None, "tea"]).to_list() == [
        pytest.approx(end),
        None,
        pytest.approx(model.score("tea")),
    ]
    assert model.score_many([]).to_list() == []


def test_predict_ranks_as_the_command_does(tea, model):
    ours, theirs = model.predict("we", top=5), tea.predict("model", after="we", top=5)
    assert ours["word"].to_list() == theirs["word"].to_list()


def test_what_is_impossible_scores_minus_infinity(tea):
    tea.train("mle", "tea", smoothing="mle")
    model = tea.load("mle")
    assert (model.score("jam"), model.perplexity("jam")) == (-math.inf, math.inf)
    assert model.score_many(["jam"]).to_list() == [-math.inf]


def test_wrong_requests_are_refused(tea, model):
    for call in (
        lambda: model.score(["a", "b"]),
        lambda: model.score("caf\udce9"),
        lambda: model.score_many("one text"),
        lambda: model.score_many([1, 2]),
        lambda: model.score_many(pl.Series([1, 2])),
        lambda: model.predict("we", top=-1),
    ):
        with pytest.raises(UsageError):
            call()
    tea.train("stupid", "tea", smoothing="stupid-backoff")
    with pytest.raises(LmsqlError, match="has no perplexity"):
        tea.load("stupid").perplexity("tea")


def test_threads_share_one(tea, model, monkeypatch):
    monkeypatch.setattr("lmsql.models.index.typed_text._MOST_CHUNKS", 40)
    texts = [f"we like w{k % 70} tea" + " we" * (k % 5) for k in range(300)]
    with ThreadPoolExecutor(6) as pool:
        assert list(pool.map(model.score, texts)) == pytest.approx(
            model.score_many(texts).to_list()
        )


def test_it_and_its_pickle_outlive_the_model_and_hold_only_their_own_files(tea):
    tea.train("model", "tea")
    model = tea.load("model")
    expected, pickled = model.score("we like tea"), pickle.dumps(model)
    tea.drop("model")
    assert not list(tea.path.glob("data/*/counts_*"))
    assert model.score("we like tea") == pickle.loads(pickled).score("we like tea") == expected
    del model
    gc.collect()
    tea.split("tea")
    assert not list(tea.path.glob("data/*/index*"))
    with pytest.raises(LmsqlError, match="Load it again"):
        pickle.loads(pickled)


@pytest.mark.slow
def test_worker_processes_get_it_pickled(model):
    texts = ["we like tea", "tea we like", "jam"]
    with multiprocessing.get_context("spawn").Pool(2) as pool:
        assert pool.map(model.score, texts) == [model.score(each) for each in texts]


@pytest.mark.parametrize("step", [1e-6, 5e-5], ids=["a tight loop", "a loop that pauses"])
def test_a_loop_seldom_asks_whether_the_index_was_written(model, monkeypatch, step):
    clock, asked = itertools.count(step=step), []
    monkeypatch.setattr("lmsql.models.index.loaded.monotonic", clock.__next__)
    monkeypatch.setattr(model, "_prepare", lambda verify: asked.append(verify))
    for _ in range(5000):
        model.score("tea")
    milliseconds = 1000 * next(clock)
    assert milliseconds / 2 < len(asked) <= milliseconds + 210 < next(clock) / step / 10


def test_a_read_only_warehouse_gets_a_temporary_index(tea, monkeypatch, caplog):
    tea.train("model", "tea", order=2)

    def refuse(*_):
        raise PermissionError

    monkeypatch.setattr("lmsql.storage.store.Lease.__init__", refuse)
    assert tea.load("model").perplexity("we like tea") == pytest.approx(2.971265)
    assert "read-only" in caplog.text
    assert not list(tea.path.glob("data/*/index*"))


def test_a_vocabulary_too_large_to_list_scores_the_same(tea, model, monkeypatch):
    expected = model.score_many(["we like tea", "we like milk"]).to_list()
    monkeypatch.setattr("lmsql.models.index.typed_text._MOST_LISTED", 4)
    large = tea.load(model.name)
    assert [large.score("we like tea"), large.score("we like milk")] == pytest.approx(expected)
