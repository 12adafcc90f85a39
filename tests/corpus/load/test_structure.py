"""Appending, subsets and exported documents."""

import json

import polars as pl
import pytest

from lmsql import LmsqlError, UsageError

PAPERS = [
    {"id": "007", "author": "ann", "year": 1801, "text": " “Tea?” she asked.\r\n\r\nHe nodded. "},
    {"id": "008", "author": "bob", "year": 1850, "text": "Coffee is best."},
    {"id": "009", "author": "ann", "year": 1900, "text": "More tea."},
]


@pytest.fixture
def papers(db, file):
    db.add("papers", file("\n".join(map(json.dumps, PAPERS)), "papers.jsonl"))
    return db


def test_appending_equals_adding_together(db, file):
    first, second = file("The cars stop. Go!"), file("The car goes. Stop!")
    together = db.add("together", first, second)
    db.add("apart", first)
    db.ngrams("apart", unit="lemma")
    assert db.add("apart", second, append=True).row(0)[1:] == together.row(0)[1:]
    query = "select * exclude (corpus) from tokens where corpus = $name order by sentence, position"
    assert db.sql(query, {"name": "apart"}).equals(db.sql(query, {"name": "together"}))


def test_appended_text_is_tokenized_alike_and_is_in_no_part(tea, file, caplog):
    tea.split("tea")
    assert tea.add("tea", file("we like tea\nwe,tea"), append=True)["tokens"].item() == 18
    assert "in no part" in caplog.text
    assert tea.sql("select max(sentence) from parts").item() == 3
    with pytest.raises(UsageError, match='tokenizer="whitespace"'):
        tea.add("tea", file("x"), append=True, tokenizer="words")
    with pytest.raises(LmsqlError, match="Did you mean 'tea'"):
        tea.add("tee", file("x"), append=True)


@pytest.mark.parametrize(
    ("where", "by", "sentences"),
    [
        ("author = 'ann'", "document", [1, 2, 4]),
        ("year > (select avg(year) from documents) -- late", "document", [4]),
        ("contains(text, '\r\n')", "document", [1, 2]),
        ("contains(text, '“') or year = 1850", "sentence", [1, 3]),
        ("sentence in (select sentence from tokens where word = 'tea')", "sentence", [1, 4]),
    ],
)
def test_a_subset_holds_what_meets_the_condition(papers, where, by, sentences):
    assert papers.subset("papers", "some", where=where, by=by)["sentences"].item() == len(sentences)
    assert papers.sql("from parts order by sentence")["sentence"].to_list() == sentences


def test_a_subset_says_how_much_of_its_source_it_kept(papers, caplog):
    papers.subset("papers", "ann", where="author = 'ann'")
    papers.subset("papers:ann", "late", where="year > 1850", by="sentence")
    assert "Kept 2 of 3 documents." in caplog.text
    assert "Kept 1 of 3 sentences." in caplog.text


@pytest.mark.parametrize(
    ("where", "cause"),
    [
        ("writer = 'ann'", "author, year"),
        ("author = 'cy'", "No document"),
        ("true); drop table x; select (1", "one SQL condition"),
        ("author = 'ann", "one SQL condition"),
        ("", "one SQL condition"),
    ],
)
def test_a_wrong_condition_makes_no_part(papers, where, cause):
    with pytest.raises(LmsqlError, match=cause):
        papers.subset("papers", "some", where=where)
    assert papers.list().height == 1


@pytest.mark.parametrize(
    ("suffix", "read"), [("jsonl", pl.read_ndjson), ("parquet", pl.read_parquet)]
)
def test_documents_come_back_verbatim(small_shards, papers, tmp_path, suffix, read):
    papers.subset("papers", "ann", where="author = 'ann'")
    papers.export("papers:ann", tmp_path / f"out.{suffix}")
    assert read(tmp_path / f"out.{suffix}").select(*PAPERS[0]).to_dicts() == [PAPERS[0], PAPERS[2]]


def test_a_divided_document_is_exported_in_part_with_a_notice(papers, tmp_path, caplog):
    papers.subset("papers", "whole", where="document = 1")
    papers.export("papers:whole", tmp_path / "out.jsonl")
    assert "only some sentences" not in caplog.text
    papers.subset("papers", "nods", where="text like 'He%'", by="sentence")
    papers.export("papers:nods", tmp_path / "out.jsonl")
    assert pl.read_ndjson(tmp_path / "out.jsonl")["text"].item().strip() == "He nodded."
    assert "only some sentences of 1 document" in caplog.text


def test_metadata_may_be_named_like_a_stored_column(db, file):
    db.add("pets", file("text,body,tail,checksum,tokens\nA cat.,long,short,x,y\n", "pets.csv"))
    assert db.sql("select text, body, tail from documents").row(0) == ("A cat.", "long", "short")
    assert db.subset("pets", "all", where="tokens = 'y'", by="sentence")["tokens"].item() == 3


def test_an_append_that_turns_numbers_to_text_says_so(papers, file, caplog):
    papers.add("papers", file("text,year\nLate.,unknown\n", "late.csv"), append=True)
    assert "'year' is now text" in caplog.text
