"""Searches of chosen and grouped documents, lists, labels, and one text against another."""

import polars as pl
import pytest
from polars.testing import assert_frame_equal
from treebanks import conllu

from lmsql.core.errors import LmsqlError, UsageError

ROWS = {
    "side": ["red", "red", "blue", None],
    "text": [
        "My old cat sat. My cat, sat on a mat.",
        "My Dear cat ran.",
        "A black cat sat on my old mat. A black cat ran.",
        "My cat sat.",
    ],
}
TAGGED = """
# newdoc id = a
old/ADJ/2/amod dog/NOUN/3/nsubj bit/VERB/0/root Ann/PROPN/3/obj/B-PER and/CCONJ/6/cc Bob/PROPN/4/conj/B-PER
# newdoc id = b
big/ADJ/2/amod dog/NOUN/3/nsubj ate/VERB/0/root old/ADJ/5/amod meat/NOUN/3/obj
big/ADJ/2/amod cat/NOUN/3/nsubj bit/VERB/0/root Ann/PROPN/3/obj/B-PER
"""  # noqa: E501


@pytest.fixture(params=[False, True], ids=["scanned", "indexed"])
def cats(db, file, request):
    db.add("c", pl.DataFrame(ROWS), language="en")
    db.add("t", file(conllu(TAGGED), "t.conllu"))
    if request.param:
        request.getfixturevalue("monkeypatch").setattr(
            "lmsql.corpus.derived.segments.FEWEST_TOKENS", 0
        )
    return db


@pytest.mark.parametrize(
    ("command", "arguments", "column"),
    [
        ("count", ["c", "* cat"], "side"),
        ("concordance", ["c", "cat"], "side"),
        ("collocates", ["c", "cat"], "side"),
        ("sketch", ["t", "dog"], "id"),
        ("entities", ["t"], "id"),
    ],
)
def test_a_group_gets_the_answer_of_its_documents(cats, command, arguments, column):
    ask = getattr(cats, command)
    groups = ask(*arguments, group_by=column, top=2)
    assert groups.columns[0] == "label"
    assert groups["label"].n_unique() == 2
    for (label,), own in groups.partition_by("label", as_dict=True, include_key=False).items():
        assert_frame_equal(own, ask(*arguments, where=f"{column} = '{label}'", top=2))


def test_a_group_is_sampled_and_skipped_on_its_own(cats):
    assert cats.concordance("c", "cat", group_by="side", sample=1)["label"].to_list() == [
        "blue",
        "red",
    ]
    later = cats.concordance("c", "cat", group_by="side", skip=1, top=1)
    assert later.select("label", "sentence").rows() == [("blue", 5), ("red", 2)]


def test_a_network_for_each_group(cats):
    assert cats.entities("t", network=True, group_by="id").rows() == [("a", "Ann", "Bob", 1)]


def test_read_keeps_to_the_chosen_documents(cats):
    assert cats.read("c", where="side = 'blue'")["sentence"].to_list() == [4, 5]


def test_a_list_has_a_row_for_each_line_in_its_order(cats, file):
    lines = ["cat sat", "dog", "", "My", "cat sat", "my * cat", "cat , sat on a mat", "sat my"]
    table = cats.count("c", list=file("\r\n".join(lines)))
    assert table.columns == ["value", "count", "per_million", "documents"]
    assert table["value"].to_list() == [line for line in lines if line]
    assert table["count"].to_list() == [3, 0, 5, 3, 2, 1, 0]
    assert table["documents"].to_list() == [3, 0, 4, 3, 2, 1, 0]
    assert table["per_million"][0] == cats.count("c", "cat sat")["per_million"].item()
    assert cats.count("c", list=file("cat sat"), punctuation="drop")["count"].item() == 4
    grouped = cats.count("c", list=file("cat\nblack cat"), group_by="side")
    assert grouped.select("label", "count").rows() == [
        ("blue", 2),
        ("blue", 2),
        ("red", 3),
        ("red", 0),
    ]
    patterns = cats.count("c", list=file('"cat" []? "sat"\n"dog"'), cql=True)
    assert patterns["count"].to_list() == [4, 0]


@pytest.mark.parametrize(("name", "last"), [("a.csv", '"cat , sat"'), ("a.tsv", "cat , sat")])
def test_a_list_from_a_spreadsheet_keeps_its_first_line(cats, file, name, last):
    table = cats.count("c", list=file(f"my\r\ncat sat\r\n{last}\r\n", name))
    assert table.select("value", "count").rows() == [("my", 5), ("cat sat", 3), ("cat , sat", 1)]


def test_a_listed_phrase_may_be_of_any_length(cats, lines, file):
    long = " ".join(f"w{k % 7}" for k in range(300))
    lines("long", f"{long} w6\n{long}\n")
    assert cats.count("long", list=file(f"{long}\n{long} w0"))["count"].to_list() == [2, 0]


def test_count_takes_a_pattern_or_a_list(db, file):
    for arguments in ({}, {"pattern": "cat", "list": file("cat")}):
        with pytest.raises(UsageError, match="one thing to count"):
            db.count(file("A cat."), **arguments)


def test_each_label_has_a_column_as_written(cats):
    lines = cats.concordance("c", '"my" kind:[]? "cat" match:([] [])', cql=True)
    assert lines.columns[-3:] == ["citation", "kind", "label_match"]
    assert lines.select("kind", "label_match").rows() == [
        ("old", "sat."),
        (None, ", sat"),
        ("Dear", "ran."),
        (None, "sat."),
    ]


def test_collocates_against_another_text(cats):
    red, blue = (cats.collocates("c", "cat", where=f"side = '{e}'") for e in ("red", "blue"))
    both = cats.collocates("c", "cat", where="side = 'red'", against_where="side = 'blue'")
    assert both.columns == [*red.columns, "count_against", "log_dice_against"]
    assert_frame_equal(both.filter(pl.col("count") > 0)[red.columns], red, check_row_order=False)
    theirs = both.filter(pl.col("count_against") > 0)["word", "count_against", "log_dice_against"]
    assert sorted(theirs.rows()) == sorted(blue["word", "count", "log_dice"].rows())
    assert both.filter(word="black")["count", "log_dice"].row(0) == (0, None)
    with pytest.raises(LmsqlError, match="not both"):
        cats.collocates("c", "cat", against="c", group_by="side")


def test_a_pattern_is_sketched_by_its_head_or_its_label(cats):
    def sketched(pattern, **options):
        return set(cats.sketch("t", pattern, **options).select("relation", "word", "count").rows())

    assert sketched('"dog|cat"', cql=True) >= {("modifier", "big", 2), ("subject_of", "bit", 2)}
    assert sketched("big dog") == {("modifier", "big", 1), ("subject_of", "ate", 1)}
    assert sketched('x:[pos="ADJ"] "meat"', cql=True) == {("modifies", "meat", 1)}
