import math

import polars as pl
import pytest

from lmsql.core.errors import LmsqlError


def table(texts, labels):
    return pl.DataFrame({"text": texts, "kind": labels})


TRAIN = table(["tea tea cup", "soup bowl cup"], ["drink", "food"])


def test_the_posterior_follows_bayes_rule(db):
    rows = db.classify(pl.DataFrame({"text": ["tea zebra"]}), train=TRAIN, label="kind", by="label")
    # Four words and <UNK>, add-one: 3/8 against 1/8. The unknown word is left out.
    assert rows["label"].to_list() == ["drink", "food"]
    assert rows["log10_likelihood"][0] == pytest.approx(math.log10(3 / 8))
    assert rows["posterior"].to_list() == pytest.approx([0.75, 0.25])


def test_the_deciding_words_add_up_to_the_odds(db):
    text = table(["tea tea cup bowl"], ["drink"])
    verdict = db.classify(text, train=TRAIN, label="kind")
    words = db.classify(text, train=TRAIN, label="kind", by="word", top=0)
    assert verdict["deciding_words"][0] == "tea"
    assert words["log10_odds"].sum() == pytest.approx(math.log10(9 / 2))
    assert verdict["log10_odds"][0] == pytest.approx(math.log10(9 / 2))


def test_top_keeps_the_words_most_in_favour(db):
    text = table(["bowl cup tea"], ["drink"])
    assert db.classify(text, train=TRAIN, label="kind", by="word", top=1)["word"].item() == "tea"


def test_rare_words_are_judged_by_their_count_under_all_labels(db):
    text = table(["tea cup soup"], ["drink"])
    words = db.classify(text, train=TRAIN, label="kind", by="word", top=0, min_word_count=2)
    assert set(words["word"]) == {"tea", "cup"}


def test_accuracy_counts_only_labels_that_training_knows(db, caplog):
    text = table(["tea", "soup", "tea", "tea"], ["drink", "drink", "other", None])
    rows = db.classify(text, train=TRAIN, label="kind")
    assert rows["correct"].to_list() == [True, False, None, None]
    assert "Accuracy 50.0%: 1 of 2 labelled documents. 1 more" in caplog.text


def test_more_text_gives_a_label_no_advantage_unless_asked(db):
    train = table(["tea cup"] * 4, ["few", "many", "many", "many"])

    def posterior(**options):
        return db.classify(table(["tea"], ["few"]), train=train, label="kind", **options)[
            "posterior"
        ][0]

    assert posterior() == pytest.approx(0.5)
    assert posterior(prior="documents") == pytest.approx(0.75)
    assert posterior(all_text=True) == pytest.approx((4 / 9) / (4 / 9 + 2 / 5))


def test_bigrams_tell_word_order(db):
    train = table(["a b c", "c b a"], ["up", "down"])
    rows = db.classify(table(["a b", "b a"], ["up", "down"]), train=train, label="kind", order=2)
    assert rows["correct"].all()


@pytest.mark.parametrize(
    ("labels", "column", "cause"),
    [
        (["a", "b"], "kinds", "Did you mean 'kind'"),
        (["a", "a", None], "kind", "only the label 'a'"),
        ([str(number) for number in range(51)], "kind", "51 labels"),
    ],
)
def test_unusable_labels_are_refused(db, labels, column, cause):
    with pytest.raises(LmsqlError, match=cause):
        db.classify(TRAIN, train=table(["tea"] * len(labels), labels), label=column)


def test_missing_labels_and_overlap_are_announced(db, caplog):
    db.classify(TRAIN, train=pl.concat([TRAIN, table(["bread"], [" "])]), label="kind")
    assert "Left out 1 training document" in caplog.text
    assert "holds most of 2 of the 2 documents" in caplog.text


@pytest.mark.parametrize("known", ["author in ('hamilton', 'madison')", "author <> 'disputed'"])
@pytest.mark.slow
def test_the_disputed_federalist_papers_go_to_madison(db, data, known, caplog):
    db.add("papers", data / "federalist.csv")
    db.subset("papers", "known", where=known)
    db.subset("papers", "disputed", where="author = 'disputed'")
    rows = db.classify("papers:disputed", train="papers:known", label="author")
    assert rows.height == 12
    assert (rows["predicted"] == "madison").sum() >= 11
    assert "overlap" not in caplog.text


@pytest.mark.parametrize("method", ["bayes", "delta"])
def test_accuracy_leaves_out_what_was_trained_on(db, caplog, method):
    text = pl.concat([TRAIN, table(["tea tea tea"], ["food"])])
    db.classify(text, train=TRAIN, label="kind", method=method)
    assert "Accuracy 0.0%: 0 of 1 labelled document." in caplog.text


def test_a_document_with_no_known_word_gets_a_label_only_from_a_higher_prior(db):
    text, train = table(["zebra"], ["drink"]), pl.concat([TRAIN, table(["stew"], ["food"])])
    rows = db.classify(text, train=train, label="kind")
    assert rows.select("predicted", "correct").rows() == [(None, None)]
    assert db.classify(text, train=train, label="kind", prior="documents")["predicted"][0] == "food"
