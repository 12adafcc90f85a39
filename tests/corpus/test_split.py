import hashlib

import pytest

from lmsql import LmsqlError, UsageError


@pytest.fixture
def numbers(db, lines):
    lines("numbers", "\n".join(map(str, range(1, 334))))
    return db


def parts(db):
    return dict(
        db.sql("select part, list(sentence order by sentence) from parts group by part").rows()
    )


def test_units_go_by_the_hash_of_seed_and_number(numbers):
    sizes = numbers.split("numbers", shares="80/20", seed=7)
    assert sizes["part", "sentences", "tokens"].rows() == [("train", 266, 266), ("test", 67, 67)]
    order = sorted(range(1, 334), key=lambda key: hashlib.md5(f"7:{key}".encode()).hexdigest())
    assert parts(numbers) == {"train": sorted(order[:266]), "test": sorted(order[266:])}


def test_blocks_are_in_reading_order_with_exact_shares(db, lines):
    lines("thirty", "a\n" * 30)
    db.split("thirty", by="block")
    assert parts(db) == {"train": [*range(1, 25)], "dev": [25, 26, 27], "test": [28, 29, 30]}


@pytest.mark.parametrize(
    ("by", "unit"), [("paragraph", "document, paragraph"), ("document", "document")]
)
def test_a_unit_is_never_divided(db, file, by, unit):
    db.add("book", [file("One here. Two here.\n\nThree here. Four here.") for _ in range(5)])
    assert db.split("book", by=by)["sentences"].sum() == 20
    query = (
        f"select count(distinct part) from parts join sentences using (sentence) group by {unit}"
    )
    assert set(db.sql(query).to_series()) == {1}


def test_a_second_split_needs_a_prefix_or_replace(numbers):
    numbers.split("numbers")
    with pytest.raises(LmsqlError, match="already exists"):
        numbers.split("numbers", seed=1)
    numbers.split("numbers", prefix="other", shares="50/50")
    numbers.split("numbers", shares="90/10", replace=True)
    assert set(parts(numbers)) == {"train", "test", "other-train", "other-test"}


def test_a_part_is_split_under_its_own_name(numbers):
    numbers.split("numbers", shares="50/50")
    numbers.split("numbers:train", shares=[0.5, 0.5])
    found = parts(numbers)
    assert sorted(found["train-train"] + found["train-test"]) == found["train"]


def test_parts_go_when_their_corpus_is_replaced(numbers, lines):
    numbers.split("numbers")
    lines("numbers", "one")
    assert parts(numbers) == {}


@pytest.mark.parametrize("shares", ["80/10", "80/10/20", "100/0", "100", "a/b", "110/-10"])
def test_wrong_shares_are_refused(numbers, shares):
    with pytest.raises(UsageError, match=r"^`shares` takes|^shares="):
        numbers.split("numbers", shares=shares)


def test_a_split_that_leaves_a_part_empty_is_refused(tea):
    with pytest.raises(LmsqlError, match="has 1 document"):
        tea.split("tea", by="document")
    assert parts(tea) == {}
