import polars as pl
import pytest
from polars.testing import assert_frame_equal

from lmsql.analysis.comparison import cross_perplexity
from lmsql.models.ngram.model import NgramModel

WORDS = ["the", "cat", "dog", "saw", "ran", "a", "far"]
ROWS = pl.DataFrame(
    {
        "text": [" ".join(WORDS[(row * k + k * k) % 7] for k in range(5)) for row in range(45)],
        "label": [row % 3 for row in range(45)],
    }
)


@pytest.mark.slow
def test_a_model_reads_all_the_groups_at_once(db, monkeypatch):
    read, scores = [], NgramModel.scores
    monkeypatch.setattr(NgramModel, "scores", lambda *given: read.append(1) or scores(*given))
    table = db.compare(ROWS, group_by="label", section="cross_perplexity")["cross_perplexity"]
    assert (table.height, len(read)) == (9, 3)


@pytest.mark.slow
@pytest.mark.parametrize("section", cross_perplexity.COLUMNS)
def test_a_sentence_that_two_texts_hold_out_counts_for_both(db, section):
    for name in ("one", "copy"):
        db.add(name, ROWS)
    db.subset("one", "few", where="label > 0")
    db.subset("one", "same", where="true")
    pooled = db.compare("one", "one:few", "one:same", section=section)[section]
    apart = db.compare("one", "one:few", "copy", section=section)[section]
    assert not pooled.is_empty()
    assert_frame_equal(*(each.drop("trained_on", "tested_on") for each in (pooled, apart)))
