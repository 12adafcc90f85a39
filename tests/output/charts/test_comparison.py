import re

import polars as pl
import pytest
from comparisons import AWKWARD, made_up
from lxml import etree

from lmsql.core.errors import LmsqlError, UsageError
from lmsql.core.escaping import one_line
from lmsql.output.charts.comparison import section_chart, section_panels
from lmsql.output.charts.labels import fitted, text_width
from lmsql.output.charts.layout import as_svg

UNCHARTED = {"findings", "keyword_contexts", "typical_sentences"}
CHARTED = sorted(set(made_up(["a", "b"], ["c"])) - UNCHARTED)


@pytest.mark.parametrize("texts", [AWKWARD[:2], AWKWARD])
@pytest.mark.parametrize("name", CHARTED)
def test_a_chart_needs_only_its_table_and_spells_out_every_name(name, texts):
    comparison = made_up(texts, AWKWARD)
    for other in set(comparison) - {name}:
        del comparison[other]
    svg = etree.fromstring(as_svg(section_chart(comparison, name)))
    written = " ".join(svg.itertext())
    assert [text for text in texts if one_line(text) not in written] == []


def test_a_section_with_no_chart_names_those_that_have_one():
    with pytest.raises(UsageError, match=r"findings has no chart.*keywords"):
        section_chart(made_up(["a", "b"], ["c"]), "findings")


def test_an_empty_section_says_why_it_is_not_drawn():
    comparison = made_up(["a", "b"], ["c"])
    comparison["distances"] = comparison["distances"].clear()
    comparison.skipped["distances"] = "Too short."
    with pytest.raises(LmsqlError, match=r"nothing to draw\. Too short"):
        section_chart(comparison, "distances")


@pytest.mark.parametrize("name", CHARTED)
def test_two_editions_of_a_book_get_labels_that_differ(name):
    texts = [
        "frankenstein-or-the-modern-prometheus-2008",
        "frankenstein-or-the-modern-prometheus-2018-bom",
    ]
    for editions in (texts, [each.replace("or-the-modern-prometheus-", "") for each in texts]):
        svg = etree.fromstring(as_svg(section_chart(made_up(editions, ["tea"]), name)))
        labels = [each for each in svg.itertext() if "fran" in each]
        assert labels
        assert [each for each in labels if "2008" not in each and "2018" not in each] == []


def test_names_that_cannot_be_told_apart_in_the_room_are_numbered():
    names = [
        "a" * 30 + end for end in ("x" * 30 + "1", "x" * 30 + "2", "y" * 30 + "1", "y" * 30 + "2")
    ]
    labels = fitted(names, 100).values()
    assert len(set(labels)) == 4
    assert max(map(text_width, labels)) <= 105


def test_the_gaps_bars_are_per_token_and_on_one_scale():
    comparison = made_up(["a", "b"], ["c"])
    comparison["perplexity_gap"] = comparison["perplexity_gap"].with_columns(
        word=pl.lit("<EOS>"), bits=pl.Series([900.0, 10.0]), bits_per_token=pl.Series([0.1, 0.2])
    )
    drawn = [
        etree.fromstring(as_svg(each)) for each in section_panels(comparison, "perplexity_gap")
    ]
    assert all("(sentence end)" in svg.itertext() for svg in drawn)
    bars = [svg.xpath("//*[contains(@class, 'mark-rect')]/*/@d")[0] for svg in drawn]
    first, second = (float(re.search(r"h([\d.]+)", bar)[1]) for bar in bars)
    assert first == pytest.approx(2 * second)


def test_a_keyword_is_shaded_by_its_rate_on_one_scale_for_all_texts():
    comparison = made_up(["long", "short"], ["tea"])
    comparison["keyword_positions"] = comparison["keyword_positions"].with_columns(
        count=pl.Series([100, 10]), per_thousand_tokens=pl.Series([1.0, 4.0])
    )
    panels = section_panels(comparison, "keyword_positions")
    assert [panel["layer"][0]["data"]["values"][0]["shade"] for panel in panels] == [0.25, 1]
