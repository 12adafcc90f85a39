import random

import pytest

from lmsql import LmsqlError


@pytest.fixture
def stocked(tea, lines):
    """Returns each name's own files."""
    own, seen = {}, set()
    for name, make in {
        "tea": lambda: None,
        "tea:early": lambda: tea.subset("tea", "early", by="sentence", where="sentence < 3"),
        "model": lambda: tea.train("model", "tea"),
        "coffee": lambda: lines("coffee", "we want coffee"),
    }.items():
        make()
        own[name] = sorted(set(tea.path.rglob("*.parquet")) - seen)
        seen.update(own[name])
    return own


def flip(path, place):
    content = bytearray(path.read_bytes())
    content[place] ^= 1
    path.write_bytes(content)


def damaged(db):
    return db.check().filter(status="damaged")["name"].to_list()


def test_one_flipped_bit_in_any_file_is_found_and_named(db, stocked):
    rng = random.Random(0)
    for name, paths in stocked.items():
        for path in paths:
            flip(path, place := rng.randrange(path.stat().st_size))
            assert damaged(db) == (["tea", "tea:early"] if name == "tea" else [name])
            flip(path, place)
    assert damaged(db) == []


def test_the_exit_code_and_the_message_name_the_damage(cli, stocked):
    assert {row["status"] for row in cli("check", "--format", "json").json} == {"ok"}
    stocked["model"][0].unlink()
    ran = cli("check")
    assert (ran.code, ran.err.partition(".")[0]) == (1, "Error: Damaged: model")
    assert f"{stocked['model'][0].name} is missing" in ran.out


@pytest.mark.parametrize("harm", [lambda path: path.unlink(), lambda path: flip(path, -1)])
def test_the_others_stay_usable_and_the_damaged_one_can_be_dropped(db, stocked, harm):
    for path in stocked["tea"]:
        harm(path)
    with pytest.raises(LmsqlError, match="damaged"):
        db.ngrams("tea")
    with pytest.raises(LmsqlError, match="damaged"):
        db.add("tea", __file__, append=True)
    assert db.perplexity("model", "coffee")["predictions"].item() == 4
    assert db.sql("select count(*) from tokens where corpus = 'coffee'").item() == 3
    with pytest.raises(LmsqlError, match="'tea' is damaged"):
        db.sql("select count(*) from tokens")
    db.drop("tea")
    assert damaged(db) == []


def test_a_damaged_backup_is_named_and_renewed(db, stocked):
    flip(db.path / "manifest.backup", 200)
    assert damaged(db) == ["manifest.backup"]
    db.drop("model")
    assert damaged(db) == []


def test_no_flipped_bit_of_the_manifest_goes_unnoticed(tea):
    manifest = tea.path / "manifest.json"
    for place in range(0, manifest.stat().st_size, 3):
        flip(manifest, place)
        with pytest.raises(LmsqlError, match=r"manifest\.backup"):
            tea.check()
        flip(manifest, place)
