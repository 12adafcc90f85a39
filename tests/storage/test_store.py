import json
import os
import shutil
from contextlib import closing

import pytest

import lmsql
from lmsql import LmsqlError
from lmsql.storage.store import Store


def data_files(db):
    return set(db.path.rglob("*.parquet"))


@pytest.mark.skipif(os.name != "posix", reason="needs modes")
@pytest.mark.parametrize(("shared", "mode"), [(True, 0o777), (False, 0o755)])
def test_an_executor_of_another_user_may_write_where_the_warehouse_allows(tea, shared, mode):
    tea.path.chmod(0o777)
    earlier = os.umask(0o022)
    try:
        with closing(Store(tea.path, shared=shared)) as store:
            folders = store.scratch().path, store.stage().path
            assert [each.stat().st_mode & 0o777 for each in folders] == [mode, mode]
    finally:
        os.umask(earlier)


def test_dropping_reclaims_the_files(tea):
    assert data_files(tea)
    tea.drop("tea")
    assert not data_files(tea)


def test_files_are_spared_while_a_reader_runs(tea, lines):
    old = data_files(tea)
    with closing(Store(tea.path)):
        lines("tea", "coffee")
        assert old < data_files(tea)
    lines("other", "milk")
    assert not old & data_files(tea)


def test_a_commit_rechecks_the_name(tea, lines):
    with closing(Store(tea.path)) as slow:
        corpus = slow.manifest.corpus("tea")
        lines("tea", "coffee")
        with pytest.raises(LmsqlError, match="replaced while"):
            slow.commit(
                lambda manifest: manifest.with_entry(
                    manifest.require_unchanged(corpus), replace=True
                )
            )
    assert tea.show("tea")["tokens"].item() == 1


@pytest.mark.parametrize("folder", ["it's [1] *é?", "word=x", '"a" {b}'])
def test_a_warehouse_works_wherever_it_is_moved(tea, tmp_path, folder):
    if os.name == "nt":
        folder = folder.translate(dict.fromkeys(b'*?"'))  # No name there may have these.
    tea.train("model", "tea")
    expected = tea.perplexity("model", "tea").rows()
    moved = lmsql.connect(shutil.move(tea.path, tmp_path / folder))
    assert moved.perplexity("model", "tea").rows() == expected
    moved.train("again", "tea")
    assert moved.perplexity("again", "tea")["perplexity"].item() == expected[0][5]


def test_only_its_own_files_are_deleted(db, lines):
    foreign = [db.path / "data" / "mine" / "tokens-0.parquet", db.path / "work" / "notes.lock"]
    for path in foreign:
        path.parent.mkdir(parents=True)
        path.write_text("mine")
    lines("tea", "tea")
    foreign.append(next(db.path.glob("data/lmsql-*")) / "mine.parquet")
    foreign[-1].write_text("mine")
    db.drop("tea")
    assert [path.read_text() for path in foreign] == ["mine"] * 3


@pytest.mark.parametrize("name", ["manifest.json", "manifest.backup"])
def test_another_programs_manifest_is_not_overwritten(db, lines, name):
    db.path.mkdir()
    (db.path / name).write_text('{"name": "my app"}')
    with pytest.raises(LmsqlError, match="manifest"):
        lines("tea", "tea")
    assert (db.path / name).read_text() == '{"name": "my app"}'


@pytest.mark.parametrize("damage", [b"", b"[]", None, "edited"])
def test_a_damaged_manifest_is_reported_with_a_way_back(tea, lines, damage):
    manifest = tea.path / "manifest.json"
    if damage is None:
        manifest.unlink()
    else:
        edited = manifest.read_bytes().replace(b'"tokens": 14', b'"tokens": 15')
        manifest.write_bytes(edited if damage == "edited" else damage)
    with pytest.raises(LmsqlError, match=r"copy .*manifest\.backup"):
        lines("more", "milk")
    shutil.copy(tea.path / "manifest.backup", manifest)
    assert tea.ngrams("tea", top=1)["count"].item() == 3


def test_a_newer_format_is_refused_by_version(tea):
    (tea.path / "manifest.json").write_text(json.dumps({"format": 99}))
    with pytest.raises(LmsqlError, match="format version 99"):
        tea.list()
