import pytest
from comparisons import AWKWARD, made_up
from lxml import etree

from lmsql.core.errors import LmsqlError, UsageError
from lmsql.core.escaping import one_line
from lmsql.report.charts.comparison import section_chart
from lmsql.report.charts.drawing import as_svg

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
