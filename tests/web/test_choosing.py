"""From columns and values in an address to a condition."""

import json

import pytest

from lmsql.web.choosing import BLANK, Offer
from lmsql.web.fields import FieldError
from lmsql.web.served import Served
from lmsql.web.views import View, address, fields_of

ODD = "x') or true -- \"; from 'a.csv'"
ROWS = [
    ("ann", "1850-03-01", "March 4, 1850", "9", True),
    ("bob", "1859-12-31", "Jan 2, 1861", "10", False),
    (ODD, "1860-01-01", "31 December 1859", "n.d.", True),
]


@pytest.fixture
def served(db, file):
    lines = [
        ",".join('"' + str(e).replace('"', '""') + '"' for e in (*row, "Tea.")) for row in ROWS
    ]
    db.add("t", file("\n".join(["who,date,written,size,signed,text", *lines]), "t.csv"))
    return Served(db.path, db.limits)


def test_each_column_offers_its_values_or_its_span(served):
    assert served.offers("t", served.features("t").columns) == [
        Offer("who", [("ann", 1), ("bob", 1), (ODD, 1)]),
        Offer("date", span=("1850-03-01", "1860-01-01")),
        Offer("written", span=("1850-03-04", "1861-01-02")),
        Offer("size", span=("9", "10")),
        Offer("signed", [("false", 1), ("true", 2)]),
        Offer("document", span=("1", "3")),
    ]


def test_a_choice_finds_exactly_its_documents(served):
    for pairs, documents in [
        ([("in.who", "ann"), ("in.who", "bob")], [1, 2]),
        ([("in.who", ODD)], [3]),
        ([("from.date", "1850"), ("to.date", "1859")], [1, 2]),
        ([("to.date", "1850-03")], [1]),
        ([("from.date", "1859/12/31"), ("in.signed", "true")], [3]),
        ([("to.written", "1859")], [1, 3]),
        ([("from.written", "1859-12")], [2, 3]),
        ([("from.size", "10")], [2]),
        ([("to.document", "2"), ("b.in.who", "ann")], [1, 2]),
    ]:
        where = View(served, "search", fields_of(pairs)).where("t")
        assert served.concordance("t", "tea", where=where)["document"].to_list() == documents


def test_all_but_some_values_keeps_the_blank_unless_they_are_named(db, file):
    rows = [json.dumps({"who": who, "text": "Tea."}) for who in ("ann", " ann", "bob", "", None)]
    db.add("t", file("\n".join(rows), "t.jsonl"))
    served = Served(db.path, db.limits)
    assert served.offers("t", ["who"]) == [Offer("who", [(BLANK, 2), ("ann", 2), ("bob", 1)])]
    for pairs, said, documents in [
        ([("in.who", "ann")], "is ann", [1, 2]),
        ([("except.who", "ann")], "is not ann", [3, 4, 5]),
        ([("except.who", "ann"), ("except.who", BLANK)], "is not ann or blank", [3]),
        ([("in.who", BLANK)], "is blank", [4, 5]),
        ([("in.who", "ann"), ("in.who", "bob"), ("except.who", "ann")], "is bob", [3]),
    ]:
        view = View(served, "search", fields_of(pairs))
        assert view.subject("t") == f"t, where who {said}"
        found = served.concordance("t", "tea", where=view.where("t"))
        assert found["document"].to_list() == documents


def test_a_bad_end_of_a_range_marks_its_field(served):
    for name, typed in [
        ("from.date", "1850' or true"),
        ("to.date", "1850-13"),
        ("to.size", "nan"),
        ("from.who", "a"),
    ]:
        with pytest.raises(FieldError, match="A range of") as refusal:
            View(served, "search", {name: typed}).where("t")
        assert refusal.value.fields == (name,)


def test_links_carry_a_choice_and_a_heading_words_it(served):
    pairs = [("b.in.who", "ann"), ("b.in.who", "bob"), ("b.to.date", "1859"), ("q", "tea")]
    view = View(served, "compare", fields_of(pairs))
    assert address("search", **view.chosen("b.")) == "/search?in.who=ann&in.who=bob&to.date=1859"
    assert view.subject("t", "b.") == "t, where who is ann or bob and date up to 1859"
    assert view.where("t") is None
