"""Figures as they are printed: their size, their title, and labels that can all be read."""

import json
import random
import re
import struct

import polars as pl
import pytest
import vl_convert
from comparisons import made_up
from lxml import etree
from printed import faults, page_size

from lmsql.core.errors import LmsqlError, UsageError
from lmsql.output.charts.comparison import section_chart
from lmsql.output.charts.figure import Figure
from lmsql.output.charts.network import network_chart
from lmsql.output.charts.size import Size
from lmsql.output.charts.trends import Axis, rates_chart

WORKS = "The Collected Works of the Right Honourable Edmund Burke, Volume {} of the Twelve"
LONG = "How often the presidents of the United States spoke of it, in every decade since 1790"
WORDS = [*"abcdefgh"]


@pytest.fixture
def books(db):
    draw = random.Random(0)
    rows = [
        {
            "title": WORKS.format(k),
            "shelf": WORKS.format(k % 4),
            "year": 1800 + k,
            "text": " ".join(draw.choices(WORDS, [1 + k % 4, *range(1, 8)], k=200)),
        }
        for k in range(16)
    ]
    db.add("books", pl.DataFrame(rows))
    return db


def texts(svg):
    return [" ".join(each.itertext()) for each in etree.parse(svg).iter("{*}text")]


def test_each_format_has_the_size_that_was_asked_for(books, tmp_path):
    for name in ("a.pdf", "a.svg", "a.png", "a.vl.json"):
        books.trends("books", "a", by="year", chart=tmp_path / name, size="6x4in", title="Mine")
    assert page_size(tmp_path / "a.pdf") == pytest.approx((432, 288), abs=0.01)
    svg = etree.parse(tmp_path / "a.svg").getroot()
    assert (svg.get("width"), svg.get("height")) == ("576", "384")
    assert "Mine" in map(str.strip, texts(tmp_path / "a.svg"))
    assert struct.unpack(">II", (tmp_path / "a.png").read_bytes()[16:24]) == (1800, 1200)
    again = vl_convert.vegalite_to_svg(json.loads((tmp_path / "a.vl.json").read_text()))
    assert etree.fromstring(again).get("viewBox") == svg.get("viewBox") == "0 0 576 384"


def test_the_command_line_draws_in_pixels_and_without_a_title(books, cli, tmp_path):
    asked = ("cluster", "books", "--size", "640x480px", "--title", "", "--output")
    assert cli(*asked, tmp_path / "a.png").code == cli(*asked, tmp_path / "a.vl.json").code == 0
    assert struct.unpack(">II", (tmp_path / "a.png").read_bytes()[16:24]) == (640, 480)
    assert "title" not in json.loads((tmp_path / "a.vl.json").read_text())


@pytest.mark.parametrize("typed", ["12x8cm", "120 X 80 mm", "12cm×80mm", "12,0x8.0CM"])
def test_a_size_is_read_as_people_type_it(typed):
    size = Size.of(typed)
    assert (size.width, size.height) == pytest.approx((453.54, 302.36), abs=0.01)


@pytest.mark.parametrize("typed", ["12x8", "12cm", "0x8cm", "12x800cm", "-1x8cm", ""])
def test_a_size_that_is_none_is_refused(typed):
    with pytest.raises(UsageError, match="size"):
        Size.of(typed)


def test_a_title_needs_a_chart(books):
    with pytest.raises(UsageError, match="are for a chart"):
        books.cluster("books", title="Mine")


def test_too_small_a_figure_is_refused_with_a_size_that_serves(books, tmp_path):
    chart = tmp_path / "a.pdf"
    with pytest.raises(LmsqlError, match="too small to read") as refusal:
        books.trends("books", *WORDS, by="year", chart=chart, size="5x4cm")
    assert not chart.exists()
    size = re.findall(r"[\d.]+x[\d.]+cm", str(refusal.value))[-1]
    books.trends("books", *WORDS, by="year", chart=chart, size=size)
    assert faults(chart) == []


@pytest.mark.parametrize("size", [pytest.param(None, marks=pytest.mark.slow), "12x8cm"])
@pytest.mark.parametrize(
    ("command", "patterns", "options"),
    [
        ("cluster", [], {"label": "shelf"}),
        ("cluster", [], {"section": "consensus"}),
        ("cluster", [], {"section": "map", "label": "shelf"}),
        ("trends", ["a", "b", "c"], {}),
        ("trends", ["a"], {"by": "document"}),
        ("trends", ["a"], {"by": "shelf"}),
        ("trends", WORDS[:4], {"by": "year"}),
    ],
)
def test_no_labels_overprint(books, tmp_path, command, patterns, options, size):
    chart = tmp_path / "a.pdf"
    getattr(books, command)("books", *patterns, **options, chart=chart, size=size, title=LONG)
    assert faults(chart) == []


@pytest.mark.parametrize("name", ["frequencies", "keywords", "distances", "sentence_lengths"])
def test_no_labels_overprint_in_a_comparison(name, tmp_path):
    comparison = made_up([WORKS.format(k) for k in range(3)], ["tea", "antidisestablishment"])
    figure = Figure(tmp_path / "a.pdf", LONG, Size.of("17x14cm"))
    figure.draw(section_chart(comparison, name))
    assert faults(figure.path) == []


def test_no_names_overprint_in_a_crowded_network(tmp_path):
    draw, names = random.Random(0), [f"Monsieur de Villefort {k}" for k in range(40)]
    links = [(*draw.sample(names, 2), draw.randint(1, 50)) for _ in range(90)]
    pairs = pl.DataFrame(links, ["name_a", "name_b", "count"], orient="row")
    Figure(tmp_path / "a.pdf", None, Size.of("12x8cm")).draw(network_chart(pairs, ""))
    assert faults(tmp_path / "a.pdf") == []


def test_overprinting_would_be_noticed(tmp_path):
    rows = [{"name": "Elizabeth"}, {"name": "Frankenstein"}]
    chart = {"data": {"values": rows}, "mark": "text", "encoding": {"text": {"field": "name"}}}
    Figure(tmp_path / "a.pdf").draw(chart)
    assert "overprinted" in {fault[0] for fault in faults(tmp_path / "a.pdf")}


@pytest.mark.parametrize("section", ["tree", "map"])
def test_no_two_names_are_cut_to_the_same_text(books, tmp_path, section):
    books.cluster("books", section=section, chart=tmp_path / "a.svg", size="14x10cm")
    cut = [each for each in texts(tmp_path / "a.svg") if "…" in each]
    assert len(set(cut)) == len(cut) > 10


def test_a_tree_with_no_room_for_every_name_says_so(books, tmp_path, caplog):
    books.cluster("books", chart=tmp_path / "a.pdf", size="9x4.5cm")
    assert re.search(r"room to name \d+ of the 16 leaves", caplog.text)
    assert faults(tmp_path / "a.pdf") == []


@pytest.mark.parametrize("rate", [0.0, 20_000.0])
def test_a_thin_period_does_not_flatten_the_rest(tmp_path, rate):
    table = pl.DataFrame(
        {
            "term": "tea",
            "period": [1, 2, 3, 4],
            "count": [9, 24, round(rate / 20_000), 14],
            "words": [90_000, 80_000, 50, 70_000],
            "per_million": [100.0, 300.0, rate, 200.0],
            "low": [80.0, 250.0, rate / 100, 160.0],
            "high": [130.0, 360.0, 90_000.0, 250.0],
        }
    )
    Figure(tmp_path / "a.svg").draw(rates_chart(table, Axis("year", 1), "notes", None))
    written = texts(tmp_path / "a.svg")
    ticks = [float(each.replace(",", "")) for each in written if re.fullmatch(r"[\d,]+", each)]
    assert 360 <= max(ticks) <= 600
    assert any("cut where they leave the scale" in each for each in written)


@pytest.mark.slow
@pytest.mark.parametrize(("terms", "groups"), [(1, 7), (2, 4), (1, 9)])
def test_every_group_is_named_and_no_labels_overprint(books, tmp_path, terms, groups):
    rates = books.trends("books", *WORDS[:terms], bins=5)
    names = pl.DataFrame({"label": [WORKS.format(k) for k in range(groups)]})
    chart = rates_chart(names.join(rates, how="cross"), Axis.of(None, 5), "books", None)
    for name in ("a.pdf", "a.svg"):
        Figure(tmp_path / name, None, Size.of("17x15cm")).draw(chart)
    assert faults(tmp_path / "a.pdf") == []
    assert len({each for each in texts(tmp_path / "a.svg") if "Twelve" in each}) == groups


def test_too_many_values_of_a_column_are_refused_with_a_remedy_that_applies(db, tmp_path):
    db.add("notes", pl.DataFrame({"author": [f"a{n}" for n in range(101)], "text": "Some tea."}))
    with pytest.raises(LmsqlError, match=r"100 points, not 101\. Narrow it by `where`"):
        db.trends("notes", "tea", by="author", chart=tmp_path / "a.svg")
