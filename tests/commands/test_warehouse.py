import re
from pathlib import Path

import polars as pl
import pytest

import lmsql

REVIEWS = pl.DataFrame({"text": ["We like tea. We like it hot.", "We want cold soup. We do."]})


@pytest.mark.parametrize("table", [REVIEWS, REVIEWS.to_arrow()], ids=["polars", "arrow"])
@pytest.mark.slow
def test_a_table_can_stand_wherever_a_file_can(db, table):
    assert db.add("reviews", table)["documents"].item() == 2
    db.train("model", table, smoothing="jelinek-mercer", dev=table)
    assert db.ngrams(table).equals(db.ngrams("reviews"))
    assert db.score("model", table, by="document").height == 2
    assert db.perplexity("model", table, "reviews")["perplexity"].round(9).n_unique() == 1
    assert db.concordance(table, "like").height == 2


def test_a_method_with_no_parameters_refuses_a_keyword_as_the_others_do(db):
    with pytest.raises(lmsql.UsageError, match="no option 'top'"):
        db.list(top=1)


def test_an_unknown_keyword_gets_a_suggestion(tea):
    with pytest.raises(lmsql.UsageError, match="Did you mean 'tokenizer'"):
        tea.ngrams("tea", tokeniser="words")


def test_the_example_in_the_docs_runs(tmp_path, monkeypatch):
    page = (Path(__file__).parents[2] / "docs" / "reference" / "library.md").read_text(
        encoding="utf-8"
    )
    monkeypatch.chdir(tmp_path)
    exec(re.search(r"```python\n(.*?)```", page, re.DOTALL)[1], {})
    assert lmsql.connect().list()["name"].to_list() == ["reviews", "reviews:good", "bigram"]
