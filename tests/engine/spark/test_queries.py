"""Each call runs on both engines, and the results must agree."""

import math
import random

import polars as pl
import pytest
from clusters import assert_alike, files_of, on_spark, stored
from documents import edited, page, table

from lmsql import LmsqlError
from lmsql.core.choices import Smoothing

pytestmark = [on_spark, pytest.mark.usefixtures("prose"), pytest.mark.slow]


@pytest.fixture
def both(db, spark):
    def run(call):
        result = call(spark)
        assert_alike(result, call(db))
        return result

    return run


@pytest.mark.parametrize("smoothing", list(Smoothing))
def test_a_model_trained_on_either_engine_scores_alike_on_the_other(db, spark, smoothing):
    options = {"smoothing": smoothing, "dev": "unseen" if smoothing == "jelinek-mercer" else None}
    assert_alike(spark.train("theirs", "seen", **options), db.train("ours", "seen", **options))

    def scores(engine, model):
        if smoothing == "stupid-backoff":
            return engine.score(model, "unseen")
        return engine.perplexity(model, "unseen").drop("model")

    expected = scores(db, "ours")
    assert_alike(scores(spark, "ours"), expected)
    assert_alike(scores(db, "theirs"), expected)
    if smoothing == "mle":
        assert expected["zeros"].item() > 0
        assert expected["perplexity"].item() == math.inf


def test_several_texts_train_alike_and_a_pruned_model_scores_alike(db, spark, both):
    assert_alike(spark.train("theirs", "seen", "unseen"), db.train("ours", "seen", "unseen"))
    db.prune("small", "theirs", size=400)
    both(lambda engine: engine.perplexity("small", "unseen"))


def test_counts_are_equal_and_lie_in_their_shards(db, spark, monkeypatch):
    monkeypatch.setattr("lmsql.corpus.shift.TOKENS_PER_SHARD", 100)
    options = {"order": 3, "vocabulary_size": 6, "punctuation": "break"}
    spark.train("theirs", "seen", **options)
    db.train("ours", "seen", **options)
    for each in ("vocabulary", "counts_1", "counts_2", "counts_3"):
        assert_alike(*(stored(db, name, each).sort(pl.all()) for name in ("theirs", "ours")))
    files = files_of(db, "theirs", "counts_3")
    assert [each.shard for each in files] == list(range(16))
    for each in files:
        histories = pl.read_parquet(db.path / each.path)["h1"]
        assert (histories.fill_null(0) % 16 == each.shard).all()
    assert_alike(db.predict("theirs", after="the"), db.predict("ours", after="the"))


def test_a_large_shard_is_written_by_several_tasks(db, context):
    import pyspark.sql

    import lmsql

    session = pyspark.sql.SparkSession(context).newSession()
    session.conf.set("spark.sql.adaptive.advisoryPartitionSizeInBytes", "100")
    session.conf.set("spark.sql.adaptive.coalescePartitions.enabled", "false")
    lmsql.connect(db.path, spark_session=session).train("theirs", "seen", order=2)
    db.train("ours", "seen", order=2)
    shards = [each.shard for each in files_of(db, "theirs", "counts_2")]
    assert len(shards) > len(set(shards)) > 1
    assert_alike(db.score("theirs", "unseen"), db.score("ours", "unseen"))
    assert not session.catalog.listTables()
    assert session.conf.get("spark.sql.variable.substitute") == "true"


@pytest.mark.parametrize("by", ["paragraph", "block"])
def test_splits_are_equal(db, spark, by):
    options = {"by": by, "seed": 7, "shares": "70/30"}
    sizes = [engine.split("seen", prefix=p, **options) for engine, p in ((spark, "a"), (db, "b"))]
    assert_alike(*(each.drop("part") for each in sizes))
    query = "select sentence from parts where part = $part order by sentence"
    assert_alike(db.sql(query, {"part": "a-test"}), db.sql(query, {"part": "b-test"}))


@pytest.mark.parametrize(
    "options",
    [
        {"n": 3, "top": 0, "boundaries": True, "punctuation": "drop"},
        {"after": "${x}", "unit": "form", "punctuation": "keep"},
        {"after": "a\\b", "top": 3},
        {"n": 1, "unit": "lemma", "stopwords": "en", "min_count": 2},
    ],
)
def test_ngrams_are_equal(db, both, options):
    db.split("seen")
    both(lambda engine: engine.ngrams("seen:train", **options))


@pytest.mark.parametrize(
    "options",
    [{"by": "token"}, {"by": "type"}, {"factors": 2, "against": "model"}, {"by": "document"}],
)
def test_scores_are_equal_with_impossible_tokens_among_them(db, both, options):
    db.train("model", "seen", order=1, closed_vocabulary=True)
    both(lambda engine: engine.score("model", text="the cat's new w1\nthe w2", **options))


def test_scores_are_saved_and_only_the_first_come_back(db, spark):
    db.add("rows", pl.DataFrame({"text": ["the w1", "w2 w3", "the the"]}), tokenizer="whitespace")
    db.train("model", "seen", order=1)
    assert spark.score("model", "rows", by="document", save="cost", top=2).height == 2
    saved = db.sql("select cost as perplexity from documents where corpus = 'rows' order by id")
    assert_alike(saved, db.score("model", "rows", by="document").select("perplexity"))


def test_intervals_and_accuracy_are_equal(db, both):
    db.train("model", "seen", order=2)
    both(lambda engine: engine.perplexity("model", "unseen", interval=True, accuracy=True))


def test_a_pruned_model_is_equal(db, spark):
    options = {"order": 2, "smoothing": "katz", "prune": "0,1"}
    assert_alike(spark.train("theirs", "seen", **options), db.train("ours", "seen", **options))
    assert_alike(spark.score("theirs", "unseen"), db.score("ours", "unseen"))


def test_a_mixture_with_an_imported_model_is_equal(db, both, tmp_path):
    db.train("bigram", "seen", order=2)
    db.export("bigram", tmp_path / "bigram.arpa")
    db.import_("imported", tmp_path / "bigram.arpa")
    db.train("small", "seen", order=1, vocabulary_size=20)
    db.mix("mixture", "imported", "small", weights="0.7,0.3")
    both(lambda engine: engine.perplexity("mixture", "unseen"))


def test_weights_are_fitted_on_spark_when_the_dev_text_is_large(both, monkeypatch):
    monkeypatch.setattr("lmsql.engine.spark.engine.LIGHT_BYTES", 0)
    monkeypatch.setattr("lmsql.models.ngram.fitting.MOST_ROUNDS", 2)
    options = {"order": 1, "smoothing": "jelinek-mercer", "dev": "unseen", "replace": True}
    both(lambda engine: engine.train("model", "seen", **options))


def test_a_cache_mixture_is_refused_by_name_before_any_work(db, spark, monkeypatch):
    db.train("model", "seen")
    db.mix("cached", "model", cache=True, dev="unseen")
    monkeypatch.delattr("lmsql.engine.spark.engine.SparkEngine")
    for command in (spark.perplexity, spark.score):
        with pytest.raises(LmsqlError, match=r"'cached' mixes in cache:.*engine=.duckdb"):
            command("cached", "no-such-file.txt")


def test_dedup_finds_and_saves_the_same_documents(db, spark, both):
    draw = random.Random(0)
    originals = [page(draw, draw.randint(10, 80)) for _ in range(20)]
    pages = [edited(draw, draw.choice(originals), draw.randint(0, 3)) for _ in range(60)]
    db.add("crawl", table(*pages, "Café ${x}!", "* *", "café ${x}", "?", "* *"))
    found = both(lambda db: db.dedup("crawl", threshold=0.6))
    spark.dedup("crawl", threshold=0.6, save="unique")
    assert db.show("crawl:unique")["documents"].item() == 65 - found.height
    db.add("later", table(*originals).with_row_index("url").cast({"url": str}))
    db.add("later", table("Tea.").with_row_index("rank"), append=True)
    assert both(lambda db: db.dedup("later", against="crawl", threshold=0.6)).height


def test_subwords_and_bits_per_byte_are_alike(db, spark, both):
    options = {"tokenizer": "bpe:300", "order": 2}
    assert_alike(spark.train("theirs", "seen", **options), db.train("ours", "seen", **options))
    asked = {"bits_per_byte": True, "interval": True}
    rows = both(lambda engine: engine.perplexity("theirs", "unseen", **asked))
    assert rows["bits_per_byte"].item() > 0
