from types import SimpleNamespace

import pytest

from lmsql import LmsqlError, connect


@pytest.mark.parametrize(
    "work",
    [
        lambda db, folder: db.add("more", folder / "more.txt"),
        lambda db, folder: db.train("other", "tea"),
        lambda db, folder: db.ngrams("tea", 2),
        lambda db, folder: db.perplexity("model", "tea"),
        lambda db, folder: db.export("model", folder / "model.arpa"),
        lambda db, folder: db.export("tea", folder / "tea.txt"),
    ],
)
def test_work_that_the_disk_cannot_hold_is_refused(tea, small_shards, file, monkeypatch, work):
    tea.train("model", "tea")
    folder = file("Some more text.", "more.txt").parent
    before = sorted(folder.rglob("*"))
    monkeypatch.setattr("lmsql.storage.folders._SMALL", 0)
    monkeypatch.setattr("shutil.disk_usage", lambda _: SimpleNamespace(free=1))
    with pytest.raises(LmsqlError, match="Free some space"):
        work(tea, folder)
    assert sorted(folder.rglob("*")) == before


def test_a_limit_too_small_to_work_in_leaves_nothing_behind(novel):
    before = sorted(novel.path.rglob("*"))
    with pytest.raises(LmsqlError, match="Raise connect's `memory_limit`"):
        connect(novel.path, memory_limit="2MB").train("cramped", "train", order=5)
    assert sorted(novel.path.rglob("*")) == before


def test_results_do_not_depend_on_threads_memory_or_shards(novel, monkeypatch):
    def figures(db):
        db.train("steady", "train", order=4, replace=True)
        return db.perplexity("steady", "test").row(0)[2:], db.ngrams("train", 3, top=500).rows()

    row, ngrams = figures(novel)
    monkeypatch.setattr("lmsql.corpus.shift.TOKENS_PER_SHARD", 70_000)
    for limits in ({"threads": 1, "memory_limit": "150MB"}, {"threads": 5}):
        assert figures(connect(novel.path, **limits)) == (pytest.approx(row, rel=1e-9), ngrams)
