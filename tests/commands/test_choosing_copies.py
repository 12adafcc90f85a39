import polars as pl
import pytest
from polars.testing import assert_frame_equal

SAID = "we do not want cold soup or bread with our tea today"


@pytest.fixture
def crawl(db):
    texts = [SAID, SAID, "they came home by the long road over the hill at dusk", SAID]
    db.add("crawl", pl.DataFrame({"text": texts, "part": ["train", "test", "test", "test"]}))
    return db


def test_overlap_takes_a_condition_for_each_side(crawl, caplog):
    for part in ("train", "test"):
        crawl.subset("crawl", f"of-{part}", where=f"part = '{part}'")
    chosen = crawl.overlap(
        "crawl",
        against="crawl",
        where="part = 'test'",
        against_where="part = 'train'",
        by="document",
    )
    assert_frame_equal(
        chosen, crawl.overlap("crawl:of-test", against="crawl:of-train", by="document")
    )
    assert "match themselves" not in caplog.text
    crawl.overlap("crawl", against="crawl", where="part = 'test'")
    assert "the same 3 sentences, which match themselves" in caplog.text


def test_dedup_reads_and_keeps_only_the_chosen_documents(crawl):
    found = crawl.dedup("crawl", where="part = 'test'", save="unique")
    assert found["document", "duplicate_of"].rows() == [(4, 2)]
    assert crawl.count("crawl:unique", "soup")["count"].to_list() == [1]
