"""A section's SQL and its command, run again, give its table."""

import json
import shlex

import duckdb
import polars as pl
import pytest
from comparisons import WORDS, babble
from polars.testing import assert_frame_equal


@pytest.fixture(autouse=True)
def _beside_the_warehouse(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)


def prose(seed):
    lines = babble(seed, 70, words=[f"only{seed}", *WORDS]).splitlines()
    return " ".join(f"“The {line}.”" if k % 4 else f"The {line}." for k, line in enumerate(lines))


def assert_scripts_give_the_tables(comparison):
    assert [name for name, script in comparison.sql.items() if not script] == ["findings"]
    for name, table in list(comparison.items())[1:]:
        with duckdb.connect() as connection:
            found = connection.sql(comparison.sql[name]).pl()
        if name == "keyword_contexts":  # It has a query for each text.
            table = table.filter(text=comparison.texts[-1]).drop("text")
        assert_frame_equal(found, table, check_dtypes=False)


@pytest.mark.slow
def test_the_sql_of_stored_texts_runs_in_plain_duckdb_and_in_lmsql(db, file, tmp_path):
    for seed, name in enumerate("ab"):
        documents = pl.DataFrame({"text": prose(seed).split("“")})
        db.add(name, documents)
    comparison = db.compare("a", "b", terms="w1", stopwords="en")
    assert set(comparison.skipped) <= {"key_phrases", "themes"}
    assert_scripts_give_the_tables(comparison)
    assert str(tmp_path) not in "".join(comparison.sql.values())
    assert_frame_equal(db.sql(comparison.sql["keywords"]), comparison["keywords"])


@pytest.mark.slow
def test_the_sql_of_five_groups_is_whole(db, file):
    rows = (json.dumps({"author": f"a'{seed}", "text": prose(seed)}) for seed in range(5))
    db.add("papers", file("\n".join(rows), "papers.jsonl"))
    assert_scripts_give_the_tables(db.compare("papers", group_by="author"))


@pytest.mark.slow
def test_the_sql_outlasts_the_derived_tables(db):
    db.add("papers", pl.DataFrame({"text": map(prose, range(12))}))
    db.index("papers")
    comparison = db.compare("papers", group_by="document % 2", where="document > 1")
    db.index("papers", drop=True)
    assert_scripts_give_the_tables(comparison)


@pytest.mark.slow
def test_the_sql_of_files_runs_after_the_commands_that_it_opens_with(db, cli, file):
    comparison = db.compare(file(prose(0), "it's a.txt"), file(prose(1), "b.txt"), unit="stem")
    lines = comparison.sql["summary"].splitlines()
    for command in (line for line in lines if line.startswith("--   lmsql ")):
        assert cli(*shlex.split(command)[2:]).code == 0
    assert_scripts_give_the_tables(comparison)


def test_the_command_gives_the_table_with_the_options_that_were_chosen(db, cli, file):
    texts = file(prose(0), "it's a.txt"), file(prose(1), "b.txt")
    comparison = db.compare(*texts, section="next_words", after="The w1", top=3, unit="form")
    words = shlex.split(comparison.commands["next_words"])
    assert words[:4] == ["lmsql", "compare", "it's a.txt", "b.txt"]
    assert_frame_equal(
        pl.DataFrame(cli(*words[1:], "--format", "json").json),
        comparison["next_words"],
        check_dtypes=False,
    )
