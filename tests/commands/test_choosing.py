import polars as pl
import pytest

import lmsql


@pytest.fixture
def shelf(db):
    rows = {
        "year": [9, 10, 10, None],
        "note": ["a\nb", "c", "c", "c"],
        "text": ["Tea, tea and cake.", "Cake and jam.", "More jam.", "Soup."],
    }
    db.add("shelf", pl.DataFrame(rows))
    return db


def test_where_answers_as_a_part_would_and_stores_nothing(shelf):
    found = shelf.ngrams("shelf", where="year = 10")
    assert shelf.list()["name"].to_list() == ["shelf"]
    shelf.subset("shelf", "late", where="year = 10")
    assert found.equals(shelf.ngrams("shelf:late"))
    assert found.row(0) == ("jam", 2, 400_000)


@pytest.mark.parametrize(
    "where",
    [
        "text like 'Tea%'",
        "note = 'a\nb' -- it's the first",
        "document in (select document from tokens where word = 'tea')",
    ],
)
def test_a_condition_may_read_the_text_span_lines_or_have_a_subquery(shelf, where):
    assert shelf.ngrams("shelf", where=where)["ngram"].to_list() == ["tea", "and", "cake"]


def test_where_takes_a_file(db, file):
    path = file("who,text\nme,Red tea.\nyou,Blue jam.\n", "rows.csv")
    assert db.ngrams(path, where="who = 'you'")["ngram"].to_list() == ["blue", "jam"]


@pytest.mark.parametrize(
    ("where", "cause"),
    [("year = 11", "No document"), ("yaer = 1", "columns are"), ("1); drop", "one SQL condition")],
)
def test_a_bad_condition_names_its_cause(shelf, where, cause):
    with pytest.raises(lmsql.LmsqlError, match=cause):
        shelf.ngrams("shelf", where=where)


def test_each_group_has_its_own_top_and_its_own_rate(shelf, caplog):
    found = shelf.ngrams("shelf", group_by="year", top=1)
    assert found.columns == ["label", "ngram", "count", "per_million"]
    assert found.rows() == [("9", "tea", 2, 500_000), ("10", "jam", 2, 400_000)]
    assert "Left out 1 document with no 'year'" in caplog.text
    assert "top 1 of each group" in caplog.text


@pytest.mark.parametrize(
    "expression",
    [
        "(select era from eras where eras.year = documents.year) = 'old'",
        "document in (select document from tokens where word = 'tea')",
        "list_contains(tokenize(text), 'tea')",
    ],
)
def test_groups_may_come_from_a_saved_table_a_view_or_a_function(shelf, expression):
    shelf.add("other", pl.DataFrame({"text": ["Jam.", "Tea."]}))
    shelf.sql("from (values (9, 'old'), (10, 'new')) t(year, era)", save="eras")
    found = shelf.count("shelf", "cake", group_by=expression, where="year > 0")
    assert found.select("label", "per_million").rows() == [("false", 200_000), ("true", 250_000)]


def test_the_macro_says_how_to_group_by_another_relation(shelf):
    with pytest.raises(lmsql.LmsqlError, match="join its `label`"):
        shelf.sql("from ngrams('shelf', group_by := '(select 1 from tokens limit 1)')")


@pytest.mark.parametrize("n", [1, 2, 3])
def test_groups_sum_to_the_whole(shelf, small_shards, n):
    options = {"punctuation": "keep", "boundaries": True, "top": 0}
    grouped = shelf.ngrams("shelf", n, group_by="note", **options)
    summed = grouped.group_by("ngram").agg(pl.sum("count"))
    assert dict(summed.rows()) == dict(shelf.ngrams("shelf", n, **options)["ngram", "count"].rows())


def test_a_model_scores_the_chosen_documents(shelf):
    shelf.train("m", "shelf", order=2)
    shelf.subset("shelf", "late", where="year = 10")
    for ask, column in ((shelf.perplexity, "perplexity"), (shelf.score, "sentence")):
        found = ask("m", "shelf", where="year = 10")[column]
        assert found.to_list() == pytest.approx(ask("m", "shelf:late")[column].to_list())


def test_copies_are_sought_for_each_group(db):
    page, other = (" ".join(f"{letter}{k}" for k in range(20)) for letter in "ab")
    db.add("pages", pl.DataFrame({"site": list("xxyy"), "text": [page, page, page, other]}))
    db.add("seen", pl.DataFrame({"text": [other]}))
    assert db.dedup("pages", group_by="site")["label", "document"].rows() == [("x", 2)]
    found = db.overlap("pages", against="seen", by="document", group_by="site")
    assert found["label", "document"].rows() == [("y", 4)]
    with pytest.raises(lmsql.LmsqlError, match="makes one part"):
        db.dedup("pages", group_by="site", save="unique")
