"""An index is stored, checked and dropped like any file, and is used where it exists."""

import numpy as np
import pytest
from polars.testing import assert_frame_equal

from lmsql import LmsqlError
from lmsql.models.index import building


@pytest.fixture
def indexed(tea):
    tea.train("model", "tea")
    tea.index("model")
    return tea


def index_files(db):
    return sorted(db.path.glob("data/*/index*"))


def test_commands_read_the_index_and_not_the_counts(indexed, file):
    lists = file("id,hypothesis\n1,we like tea\n1,tea like we\n", "lists.csv")
    indexed.split("tea", shares="50/50")
    commands = [
        lambda: indexed.perplexity("model", "tea:test"),
        lambda: indexed.score("model", text="we like jam"),
        lambda: indexed.rerank("model", lists),
        lambda: indexed.generate("model", count=3),
    ]
    indexed.index("model", drop=True)
    in_sql = [command() for command in commands]
    indexed.index("model")
    for path in indexed.path.glob("data/*/counts_*"):
        path.unlink()
    for command, expected in zip(commands, in_sql, strict=True):
        assert_frame_equal(command(), expected, rel_tol=1e-12)


def test_the_sql_shown_is_that_of_the_model(indexed):
    query = indexed.show_sql(lambda db: db.perplexity("model", "tea"))
    assert "modified-kneser-ney.sql" in query
    assert_frame_equal(indexed.sql(query), indexed.perplexity("model", "tea"))


def test_its_size_is_that_of_its_files_and_dropping_frees_them(indexed, cli):
    size = sum(path.stat().st_size for path in index_files(indexed))
    again = cli("index", "model", "--format", "json")
    assert (again.json[0]["bytes"], "already has an index" in again.err) == (size, True)
    indexed.train("other", "tea", order=2)
    indexed.mix("both", "model", "other")
    assert cli("index", "model", "--drop", "--format", "json").json[0]["bytes"] == 0
    assert index_files(indexed) == []


def test_a_replaced_model_does_not_keep_the_old_index(indexed):
    indexed.train("model", "tea", order=2, smoothing="mle", replace=True)
    assert index_files(indexed) == []
    assert indexed.load("model").perplexity("we like tea") == pytest.approx(1.732051)


def test_a_changed_index_is_found_by_check_and_built_again(indexed, cli):
    path = index_files(indexed)[-1]
    path.write_bytes(bytes(path.stat().st_size))
    assert indexed.check().filter(status="damaged")["name", "kind"].rows() == [("model", "index")]
    assert "lmsql index" in cli("check").err
    indexed.index("model")
    assert set(indexed.check()["status"]) == {"ok"}


def test_without_its_files_the_sql_answers(indexed, caplog):
    expected = indexed.score("model", "tea")
    index_files(indexed)[-1].unlink()
    assert_frame_equal(indexed.score("model", "tea"), expected)
    assert "is damaged, so it is not used" in caplog.text
    assert indexed.index("model", drop=True)["bytes"].item() == 0


def test_a_mixture_with_caches_is_refused(indexed):
    indexed.mix("cached", "model", cache=True, weights=[0.2] * 5)
    for command in (indexed.index, indexed.load):
        with pytest.raises(LmsqlError, match="no index can hold it"):
            command("cached")


def test_a_model_that_is_replaced_meanwhile_gets_no_index(tea, monkeypatch):
    tea.train("model", "tea")
    build = building.build_index

    def with_a_rival(*arguments):
        tea.train("model", "tea", order=2, replace=True)
        return build(*arguments)

    monkeypatch.setattr(building, "build_index", with_a_rival)
    with pytest.raises(LmsqlError, match="replaced while this command ran"):
        tea.index("model")
    assert index_files(tea) == []


def test_two_ngrams_with_one_key_make_it_choose_other_keys(tea, monkeypatch):
    tea.train("model", "tea")
    expected, keys = tea.score("model", "tea"), building.word_keys
    monkeypatch.setattr(
        building, "word_keys", lambda n, seed: keys(n, seed) if seed else np.ones(n, np.uint64)
    )
    tea.index("model")
    assert_frame_equal(tea.score("model", "tea"), expected)


def test_the_novel_has_its_reference_perplexity(novel):
    novel.train("indexed", "train", order=5, unit="form")
    novel.index("indexed")
    row = novel.perplexity("indexed", "test").row(0, named=True)
    assert (row["predictions"], row["oov"]) == (57_000, 800)
    assert row["perplexity"] == pytest.approx(102.0395, abs=5e-5)
