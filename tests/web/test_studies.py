"""Explore: each question's answer, where it leads, and what it keeps."""

import html
import random
import re
import shlex
from pathlib import Path
from string import ascii_lowercase
from urllib.parse import parse_qsl, urlsplit

import polars as pl
import pytest
from treebanks import conllu
from workbench import serving

import lmsql
from lmsql.core.errors import LmsqlError
from lmsql.core.notices import Said
from lmsql.web import tasks, word_lists
from lmsql.web.rendering import render
from lmsql.web.screens import explore, page_of
from lmsql.web.served import Served
from lmsql.web.studies import QUESTIONS
from lmsql.web.views import View, fields_of

EXAMPLES = Path(__file__).parents[2] / "examples"
MARKUP = "<img src=x onerror=alert(1)>"
THEMES = {
    "ann": "sailors hoist canvas while gulls circle masts above the salt harbour",
    MARKUP: f"bakers knead dough while ovens warm loaves beside the flour mill {MARKUP}",
}
STORY = """
Felix/PROPN/_/_/B-PER met/VERB Safie/PROPN/_/_/B-PER in/ADP Paris/PROPN/_/_/B-GPE
# newpar
Felix's/PROPN/_/_/B-PER friend/NOUN saw/VERB Safie/PROPN/_/_/B-PER
"""
MOODS = "sea: salt, salt harbour, gull*, sailor?\nfood: dough=2, the flour=-1, ov*s"
slow = pytest.mark.slow


def fill(db, folder):
    rows = [
        (author, 1900 + k, f"Letter {k} begins. Today {theme}. Again the {theme.split()[k % 5]}.")
        for k in range(20)
        for author, theme in THEMES.items()
    ]
    db.add("letters", pl.DataFrame([*rows, rows[0]], ["author", "year", "text"], orient="row"))
    (folder / "story.conllu").write_text(conllu(STORY))
    db.add("story", folder / "story.conllu")
    return db


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    folder = tmp_path_factory.mktemp("studies")
    db = fill(lmsql.connect(folder / "warehouse"), folder)
    db.add("lighthouse", EXAMPLES / "lighthouse.txt")
    served = Served(db.path, db.limits)
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        served.keep_list("moods", "dictionary", "", MOODS, False)
    return served


def asked(address):
    parts = urlsplit(html.unescape(address))
    return parts.path.strip("/"), fields_of(parse_qsl(parts.query))


def shown(db, query, panel="list"):
    return tasks.show(*asked(f"/explore?{query}"), panel, db).decode()


def form(db, query):
    return page(db, f"/explore?{query}")


def page(db, address):
    """Without its panels."""
    view = View(db, *asked(address))
    frame = {"key": "", "writing": [], "said_at_start": Said(), "title": "", "panels": {}}
    frame |= {"view": view, "asked": view, "refusal": None, "screen": view.screen}
    frame |= {"panels": {"unseen": None}} if view.screen == "compare" else {}
    return render(view.screen, **frame, **page_of(view).context)


def matches(db, address):
    page = tasks.show(*asked(address), "lines", db).decode()
    return int(re.search(r"<strong>([\d,]+) match", page)[1].replace(",", ""))


@pytest.mark.parametrize(
    ("query", "panel"),
    [
        ("text=letters&ask=words&n=2&group_by=author&from.year=1905&top=2", "list"),
        ("text=letters&ask=dictionary&dictionary=moods&to.year=1910", "totals"),
        pytest.param(
            "text=letters&ask=dictionary&dictionary=moods&unit=stem", "totals", marks=slow
        ),
        pytest.param(
            "text=letters&ask=dictionary&dictionary=moods&by=year&bin=10", "trend", marks=slow
        ),
        pytest.param(
            "text=letters&ask=dictionary&dictionary=moods&by=position&to.year=1902",
            "trend",
            marks=slow,
        ),
        pytest.param("text=letters&ask=phrases&group_by=author&top=2", "list", marks=slow),
        pytest.param("text=lighthouse&ask=words&unit=lemma&stop=1&top=3", "list", marks=slow),
    ],
)
def test_a_count_opens_that_many_lines(served, query, panel):
    cell = r'<td class="number"[^>]*><a href="(/search[^"]*)">([\d,]+)</a>'
    counts = re.findall(cell, shown(served, query, panel))
    assert len(counts) >= 2
    assert [matches(served, link) for link, _ in counts] == [int(count) for _, count in counts]


def test_a_dated_text_trends_by_its_dates_unless_position_is_asked_for(served):
    def by(address, panel):
        return page_of(View(served, *asked(address))).panel(panel).call.options.get("by")

    assert by("/search?text=letters&q=salt", "trend") == "year"
    assert by("/explore?text=letters&ask=rising", "list") == "year"
    assert by("/explore?text=letters&ask=dictionary&dictionary=moods", "trend") == "year"
    assert '<option value="year" selected>' in form(served, "text=letters&ask=rising")
    for other in ("letters&by=position", "letters&in.year=1900", "lighthouse"):
        assert by(f"/search?q=salt&text={other}", "trend") is None
    assert matches(served, "/search?text=letters&q=salt&period=1903") == 1


def test_a_value_is_said_of_all_documents_only_if_those_of_later_pages_have_it(db):
    rows = {"era": ["early"] * 29 + ["late"], "kind": "speech", "text": "We go."}
    db.add("speeches", pl.DataFrame(rows))
    page = tasks.show(*asked("/texts?text=speeches"), "documents", Served(db.path, db.limits))
    assert "kind “speech”" in page.decode()
    assert "era “early”" not in page.decode()


def test_documents_in_doubt_are_not_learnt_from(served):
    address = "/explore?text=letters&ask=labels&against=letters&label=author&to.year=1902"
    known = page_of(View(served, *asked(address))).panel("list").call.options["train_where"]
    years = served.sql(f"select min(year), count(*) from documents where {known} and year > 0")
    assert years.row(0) == (1903, 34)


ANSWERS = [
    ("text=letters&ask=words&group_by=author", "for each author"),
    ("text=letters&ask=phrases&against=lighthouse", "of letters, against lighthouse"),
    ("text=letters&ask=rising&by=year&bin=5", "Kendall"),
    ("text=story&ask=names", "Felix"),
    ("text=letters&ask=topics&count=2&by=author", "Best passages"),
    ("text=letters&ask=dictionary&dictionary=moods&by=author", "of moods in letters"),
    ("text=letters&ask=measures&dictionary=moods&quality=1&sort=-words", "A category of moods"),
    ("text=letters&ask=echoes&against=letters", "words shared"),
    ("text=letters&ask=echoes&against=letters&by=document", "shares most with"),
    ("text=letters&ask=copies", "repeats"),
    ("text=letters&ask=labels&against=letters&label=author&to.year=1902&b.from.year=1903", "ann"),
]


@slow
@pytest.mark.parametrize(("query", "words"), ANSWERS)
def test_an_answer_is_its_commands_and_users_text_stays_text(served, cli, query, words):
    panels = page_of(View(served, *asked(f"/explore?{query}"))).panels
    pages = [f"{e.title} {e.subject} {shown(served, query, e.name)}" for e in panels]
    assert words in "".join(pages)
    for page in pages:
        assert "<img" not in page
        assert not re.search(r"(?<![\w-])--[a-z]", re.sub(r"(?s)<pre.*?</pre>", "", page))
    assert b"select" in tasks.download(*asked(f"/explore?{query}"), panels[-1].name, "sql", served)
    typed = cli(*shlex.split(panels[0].call.line(served))[1:], "--format", "json").json
    assert [[*row] for row in typed] == [[*row] for row in panels[0].call.run(served).to_dicts()]


@slow
def test_compare_leads_to_changed_words_and_those_to_their_neighbours(db):
    """On one side "bank" is among the words of rivers, and on the other among those of money."""
    draw = random.Random(0)
    fields = {
        "river": [f"r{e}" for e in ascii_lowercase],
        "money": [f"m{e}" for e in ascii_lowercase],
    }

    def sentence(side):
        field = draw.choice([*fields])
        return " ".join(draw.choices(fields[field] + ["bank"] * 2 * (field == side), k=10)) + "."

    rows = [(e, "\n\n".join(sentence(e) for _ in range(120))) for e in [*fields] * 10]
    db.add("sides", pl.DataFrame(rows, ["side", "text"], orient="row"), language="en")
    served = Served(db.path, db.limits)
    comparing = "/compare?a=sides&in.side=river&b=sides&b.in.side=money"
    link = re.search(r'href="/explore\?(ask=changes[^"]*)"', page(served, comparing))[1]
    link = re.search(r'href="/explore\?([^"]*)">bank<', shown(served, link))[1]
    lists = shown(served, link).split("<caption")[1:]
    assert [re.search(r'<a href="/search[^"]*">(\w)', each)[1] for each in lists] == ["r", "m"]


@pytest.mark.parametrize("ask", ["", *QUESTIONS])
def test_each_question_has_its_form_with_the_choice_of_documents(served, ask):
    page = form(served, f"text={'story' if ask == 'names' else 'letters'}&ask={ask}")
    assert 'data-choose="text"' in page
    assert ('data-side="b."' in page) == (ask in ("changes", "echoes", "labels"))
    assert "--" not in page


def test_names_offer_tagging_to_a_text_that_lacks_it(served):
    assert 'action="/change/annotate"' in form(served, "text=letters&ask=names")
    assert not page_of(View(served, "explore", {"text": "letters", "ask": "names"})).panels


def test_a_long_text_waits_for_the_button(served, monkeypatch):
    def panels(**more):
        return page_of(View(served, "explore", {"text": "letters", "ask": "topics", **more})).panels

    assert panels()
    monkeypatch.setattr(explore, "MOST_UNASKED", 100)
    assert not panels()
    assert "waits for “Find topics”" in form(served, "text=letters&ask=topics")
    assert panels(run="1")


@slow
def test_an_echo_and_a_passage_open_their_places(served):
    sentences = served.sql("select text from sentences where corpus = 'letters' order by sentence")
    for query, panel in (
        ("ask=echoes&against=letters", "list"),
        ("ask=topics&count=2", "passages"),
    ):
        page = shown(served, f"text=letters&{query}", panel)
        quotes = re.findall(r'(?s)href="(/read[^"]*)".*?<p>(.*?)</p>', page)
        assert len(quotes) > 3
        for link, quote in quotes:
            opening = html.unescape(re.sub("</?mark>", "", quote)).split(".")[0]
            assert opening in sentences["text"][int(asked(link)[1]["at"]) - 1]


@pytest.mark.parametrize(
    ("query", "refusal"),
    [
        ("ask=dictionary&dictionary={file}", "no saved table named"),
        ("ask=measures&dictionary={file}", "no saved table named"),
        ("text=story&ask=names&aliases={file}", "no saved table named"),
        ("text={file}&ask=words", "no text named"),
        ("ask=echoes&against={file}", "no text named"),
        ("ask=phrases&against={file}", "no text named"),
        ("ask=words&group_by={sql}", "no column named"),
        ("ask=topics&by={sql}", "no column named"),
        ("ask=rising&by={sql}", "no column named"),
        ("ask=labels&against=story&label={sql}", "no column named"),
        ("ask=changes&against=letters&b.in.{sql}=1", "no column named"),
        ("ask=measures&sort={sql}", "no order named"),
        ("ask=changes&against=letters", "Both sides are the same"),
        ("ask=echoes&against=letters&b.from.year=2000", "meets the choice of the other text's doc"),
        ("ask=topics&count=1", "“Number of topics” must be from 2"),
        ("ask=nothing", "no question named"),
    ],
    ids=lambda each: each[:36],
)
def test_an_address_names_only_what_is_stored(served, file, query, refusal):
    private = file("category,term\nsea,salt\n", "private.csv")
    query = query.format(file=private, sql=f"(from read_text('{private}'))")
    with pytest.raises(LmsqlError, match=refusal):
        shown(served, query if "text=" in query else f"text=letters&{query}")


@pytest.fixture
def keep(db, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def rows(typed, kind="dictionary", file=""):
        Served(db.path, db.limits).keep_list("mine", kind, file, typed, True)
        return db.sql("from mine").rows()

    return rows


@pytest.mark.parametrize(
    "typed",
    [
        "joy: glad, it's fine\r\n\r\nfear: dread*=-2.5",
        "joy:\nglad\nit's fine\nfear: dread* = -2.5",
        "category,term,weight\njoy,glad,1\njoy,it's fine,1\nfear,dread*,-2.5",
        "term\tjoy\tfear\nglad\t1\t0\nit's fine\t1\t0\ndread*\t0\t-2.5",
    ],
)
def test_a_dictionary_is_typed_or_pasted_and_comes_back_to_be_edited(db, keep, typed):
    assert keep(typed) == [("joy", "glad", 1), ("joy", "it's fine", 1), ("fear", "dread*", -2.5)]
    lists = Served(db.path, db.limits).lists()
    assert lists == {
        "dictionary": {"mine": "joy: glad, it's fine\nfear: dread*=-2.5"},
        "aliases": {},
    }


def test_a_long_or_odd_list_is_kept_whole_and_not_offered_for_editing(db, keep, monkeypatch):
    Path("vader.tsv").write_text("term\tweight\n;)\t0.9\nglad\t2\n")
    for most in (300, 1):
        monkeypatch.setattr(word_lists, "MOST_TYPED", most)
        assert keep("", file="vader.tsv") == [("vader", ";)", 0.9), ("vader", "glad", 2)]
        assert Served(db.path, db.limits).lists()["dictionary"] == {"mine": ""}


def test_bare_words_are_one_category_and_aliases_need_a_name(keep):
    assert keep("glad\nmerry") == [("mine", "glad", 1), ("mine", "merry", 1)]
    typed = "Felix: friend\nSafie (person): Safie"
    assert keep(typed, "aliases") == [("Felix", "friend", None), ("Safie", "Safie", "person")]
    assert keep("Safie (person):", "aliases") == [("Safie", "Safie", "person")]
    with pytest.raises(LmsqlError, match="with a name and a colon"):
        keep("friend", "aliases")


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    db = lmsql.connect(tmp_path_factory.mktemp("kept") / "warehouse")
    with serving(db) as server:
        yield db, server


@pytest.fixture
def fresh(running, tmp_path):
    db, server = running
    for name in db.list()["name"].reverse():
        db.drop(name)
    return fill(db, tmp_path), server


@slow
@pytest.mark.xdist_group("workbench")
def test_a_form_names_no_file_and_asks_before_it_replaces(fresh, file):
    db, server = fresh
    private, own = str(file("category,term\nsea,salt\n", "private.csv")), {"text": "letters"}
    for name, fields, refusal in [
        ("list", {"kind": "dictionary", "file": private}, "Type or paste"),
        ("list", {"kind": "dictionary", "typed": "a: b", "save": "../k"}, "name"),
        ("measure", {"dictionary": private}, "no saved table named"),
        ("topics", {"text": private}, "no text named"),
        ("dedup", {"against": private}, "no text named"),
    ]:
        answer = server.change(name, **{**own, "save": "k", **fields})
        assert (answer.status, refusal in answer.text) == (400, True)
    assert db.list()["name"].to_list() == ["letters", "story"]
    listing = {**own, "ask": "dictionary", "save": "k", "kind": "dictionary"}
    done = server.change("list", typed=f"{MARKUP}: salt", **listing)
    counted = server.open(done.link("dictionary=k"))
    assert (MARKUP in counted.text, "<img" in counted.html) == (True, False)
    assert "deletes the saved table k" in server.change("list", typed="a: b", **listing).text
    assert "Replaced" in server.confirm("list", typed="a: b", **listing).text


@slow
@pytest.mark.xdist_group("workbench")
def test_saved_measures_choose_documents_and_leave_their_citations(fresh):
    db, server = fresh
    db.add("notes", pl.DataFrame({"by": ["ann", "bo"], "text": ["One two three.", "One."]}))
    cited = db.concordance("notes", "one")["citation"].to_list()
    assert "Done" in server.change("measure", text="notes").text
    assert "By their measures" in server.get("/choose", text="notes").text
    assert "1 match" in server.get("/search", text="notes", q="one", **{"from.words": 2}).text
    assert "mattr" not in server.get("/texts", text="notes").text.partition("Command")[0]
    assert db.concordance("notes", "one")["citation"].to_list() == cited


@slow
@pytest.mark.xdist_group("workbench")
def test_a_dictionary_is_made_and_counted_by_keyboard_on_a_narrow_screen(fresh, visit):
    from playwright.sync_api import expect

    page = visit(fresh[1], "/explore?text=letters&ask=dictionary")
    page.set_viewport_size({"width": 390, "height": 800})
    page.get_by_label("The list").fill("sea: gull*")
    page.get_by_label("Name", exact=True).fill("mine")
    page.keyboard.press("Enter")
    page.get_by_role("link", name="Use it on letters").press("Enter")
    count = page.locator("#totals td.number a")
    count.wait_for()
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    count.press("Enter")
    expect(page.locator("#lines")).to_contain_text("25 matches", timeout=60_000)
    page.go_back()
    expect(page.get_by_label("The list")).to_have_value("sea: gull*")


@slow
@pytest.mark.xdist_group("workbench")
def test_a_refusal_returns_to_its_question_and_starts_no_further_work(fresh, visit):
    from playwright.sync_api import expect

    page = visit(fresh[1], "/explore?text=letters&ask=changes&against=letters", refused=True)
    expect(page.locator("[name=against]")).to_have_attribute("aria-invalid", "true")
    expect(page.locator("[data-choose=against]")).to_have_attribute("data-text", "letters")
    requested = []
    page.on("request", lambda request: requested.append(request.url))
    visit(fresh[1], "/explore?text=letters&ask=topics&count=50")
    page.locator("#passages").wait_for(state="detached")
    expect(page.locator("#list")).to_contain_text("Lower “Number of topics”")
    assert not any("/explore/passages" in each for each in requested)
