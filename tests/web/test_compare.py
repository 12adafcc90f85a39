"""The Compare screen: its sides, where its counts and marks lead, and its report."""

import html
import json
import re
from urllib.parse import parse_qsl, urlsplit

import pytest
from workbench import serving

import lmsql
from lmsql.web import tasks
from lmsql.web.choosing import BLANK
from lmsql.web.fields import FieldError
from lmsql.web.screens import page_of
from lmsql.web.served import Served
from lmsql.web.views import View, fields_of

# Ann prints "Mr." and Bob "Mr", which keywords count as one word. Some letters are unsigned.
HABITS = {
    "ann": 'Mr. Li walks upon the hill. "We love tea, tea and cake," said Mr. Li.',
    "bob": 'Mr Li walked whilst it rained. "We loved soup and cake," he said upon the hill.',
    "cy": 'Cats sleep. "Cats love cake and soup and tea," I said whilst it rained.',
    "": 'Someone walks upon the hill. "We love cats and tea."',
}


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    folder = tmp_path_factory.mktemp("post")
    rows = [
        {"who": who, "year": 1850 + k, "text": f"{habit} " * (2 + k % 2)}
        for k in range(6)
        for who, habit in HABITS.items()
    ]
    (folder / "post.jsonl").write_text("\n".join(map(json.dumps, rows)))
    db = lmsql.connect(folder / "warehouse")
    db.add("post", folder / "post.jsonl")
    return Served(db.path, db.limits)


def view_of(db, address):
    parts = urlsplit(address)
    return View(db, parts.path.strip("/"), fields_of(parse_qsl(parts.query)))


def shown(db, address, panel):
    view = view_of(db, address)
    return tasks.show(view.screen, view.given, panel, db).decode()


def matches(db, address):
    return page_of(view_of(db, address)).panel("lines").call.run(db)["matches"][0]


def marks(page):
    """Each has a mark of the chart that the script will find."""
    found = json.loads(re.search(r"data-marks='([^']*)'", page)[1])
    drawn = {html.unescape(each) for each in re.findall(r'aria-label="([^"]*)"', page)}
    return {description: found[description] for description in found if description in drawn}


def slow(*values):
    return pytest.param(*values, marks=pytest.mark.slow)


@pytest.mark.parametrize(
    ("query", "words"),
    [
        ("a=post&by=who", {"mr", "cats"}),
        slow("a=post&by=who&except.who=cy&to.year=1853&n=2", {"li walks", "mr li"}),
        slow("a=post&by=year&in.who=ann&in.who=bob&to.year=1851&unit=lemma", set()),
        slow("a=post&b=post&in.who=ann&b.except.who=ann&n=3", {"upon the hill"}),
        slow("a=post@speech&b=post@narration&from.year=1853&unit=lemma", {"love"}),
    ],
)
def test_each_keywords_count_opens_that_many_lines(served, query, words):
    panel = page_of(view_of(served, f"/compare?{query}&all=1")).panel("keywords")
    table = panel.call.but(top=0).run(served)
    rows = table.filter(table["word"].is_in(words)) if words else table.head(2)
    assert words <= set(rows["word"])
    for row in rows.unique("word", maintain_order=True).to_dicts():
        for column in ("count_a", "count_b"):
            assert not row[column] or matches(served, panel.links(row)[column]) == row[column]


def test_the_same_documents_on_both_sides_or_one_group_are_refused(served):
    for query, field in [("b=post&in.who=cy&b.in.who=cy", "b"), ("by=who&in.who=cy", "by")]:
        with pytest.raises(FieldError) as refusal:
            page_of(view_of(served, f"/compare?a=post&{query}"))
        assert refusal.value.fields[0] == field


@pytest.mark.slow
def test_a_dot_gives_its_word_and_its_lines(served):
    address = "/compare?a=post&b=post&in.who=ann&b.in.who=bob"
    dots = marks(shown(served, address, "scatter"))
    assert (
        len(dots)
        == served.compare(
            "post", group_by="who", where="who in ('ann', 'bob')", section="frequencies"
        )["frequencies"]["word"].n_unique()
    )
    assert matches(served, dots["tea in ann: 30 uses"]) == 30
    assert matches(served, dots["whilst in bob: 15 uses"]) == 15


@pytest.mark.slow
@pytest.mark.parametrize("tree", ["", "&consensus=1&narrow=1"])
def test_a_leaf_opens_its_document_on_either_side(served, tree):
    address = f"/compare?a=post&b=post&in.who=cy&b.in.who=bob{tree}"
    leaves = marks(shown(served, address, "tree"))
    opened = {
        (name.split(",")[0], int(view_of(served, link).get("document")))
        for name, link in leaves.items()
    }
    assert opened == {(who, 4 * k + n) for who, n in (("bob", 2), ("cy", 3)) for k in range(6)}


@pytest.mark.slow
def test_unsigned_documents_get_the_nearest_of_the_chosen_authors(served):
    links = page_of(view_of(served, "/compare?a=post&by=who&except.who=bob")).context[
        "attributions"
    ]
    assert [*links] == [BLANK]
    table = page_of(view_of(served, links[BLANK])).panel("list").call.run(served)
    assert table["document"].to_list() == [4, 8, 12, 16, 20, 24]
    assert {*table["predicted"], *table["runner_up"]} == {"ann", "cy"}


@pytest.mark.slow
def test_the_report_has_the_pages_settings_and_no_flag_outside_its_commands(served):
    query = "a=post&b=post&in.who=ann&b.from.year=1854&b.except.who=ann&n=3&stop=1&unit=lemma"
    given = view_of(served, f"/compare?{query}").given
    page = html.unescape(tasks.download("compare", given, "report", "html", served).decode())
    about = re.search(r'id="about">(.*?)</p>', page)[1]
    for said in (
        "is a lemma",
        "Documents: post, where who is ann; post, where year from 1854 and who is not ann.",
        "stop words (en)",
        "Key phrases have 3 words",
    ):
        assert said in about
    assert "<h1>ann and from 1854, all but ann</h1>" in page
    assert "--against-where" in page
    prose = re.sub(r"(?s)<(style|script|pre)\b.*?</\1>", "", page)
    assert not re.findall(r"(?<![\w-])--[a-z]+", prose)


@pytest.mark.slow
def test_one_author_is_set_against_the_rest_on_a_phone(visit, served):
    expect = pytest.importorskip("playwright.sync_api").expect
    expect.set_options(timeout=60_000)
    with serving(served) as server:
        page = visit(server, "/compare")
        page.set_viewport_size({"width": 390, "height": 800})
        page.locator("[name=b]").select_option("post")
        first, second = page.locator(".choose").all()
        for side in (first, second):
            side.locator("summary").press("Enter")
            side.get_by_label("ann").press("Space")
        second.get_by_label("All but those ticked").press("Space")
        second.get_by_label("(blank)").press("Space")
        second.get_by_role("button", name="Apply").press("Enter")
        expect(page.locator("h1")).to_have_text("post: ann against all but ann or blank")
        for chart in ("#scatter", "#tree"):
            expect(page.locator(f"{chart} svg a").first).to_be_attached()
            drawn = page.locator(f"{chart} svg")
            width = drawn.bounding_box()["width"]
            assert 0.8 * float(drawn.get_attribute("width")) < width <= 390
        colours = "all => new Set(all.map(each => getComputedStyle(each).fill)).size"
        assert page.locator("#tree svg a text").evaluate_all(colours) == 2
        page.locator('#scatter a[aria-label^="whilst in"]').last.press("Enter")
        expect(page.locator("#lines")).to_contain_text("30 matches")
        page.locator(".choose summary").first.click()
        for label in ("All but those ticked", "ann", "(blank)"):
            expect(page.locator(".choose").first.get_by_label(label)).to_be_checked()
        page.goto("about:blank")  # Its other panels would go on asking a server that has ended.


def test_the_command_line_sets_two_choices_against_each_other(served):
    sides = {"where": "who = 'ann'", "against_where": "who = 'cy'"}
    table = served.compare("post", section="frequencies", **sides)["frequencies"]
    assert table.filter(word="tea")["text", "count"].rows() == [
        ("post (who = 'ann')", 30),
        ("post (who = 'cy')", 15),
    ]
    with pytest.raises(lmsql.UsageError, match="Both sides"):
        served.keywords("post", where="year > 0", against_where="year > 0")


@pytest.mark.slow
def test_a_group_has_one_colour_in_trends_and_in_the_tree(served, tmp_path):
    def colours(chart):
        scale = re.search(
            r'"domain": ?(\["ann".*?\]), ?"range": ?(\[.*?\])',
            json.dumps(json.loads(chart.read_text())),
        )
        return dict(zip(*map(json.loads, scale.groups()), strict=True))

    file, signed = tmp_path / "chart.vl.json", "who <> ''"
    served.trends("post", "cake", by="year", group_by="who", where=signed, chart=file)
    lines = colours(file)
    served.cluster("post", label="who", where=signed, chart=file)
    assert lines == colours(file)
    assert len(set(lines.values())) == 3
