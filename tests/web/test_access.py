"""What holds of every screen: plain words, a phone's width, axe's rules, Back and the keyboard."""

import random
import re
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import polars as pl
import pytest
from keyboard import by_keyboard
from treebanks import conllu
from workbench import serving

import lmsql
from lmsql.commands import COMMANDS
from lmsql.web.screens import SCREENS
from lmsql.web.studies import QUESTIONS

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("access")]
expect = pytest.importorskip("playwright.sync_api").expect
expect.set_options(timeout=60_000)
AXE = pytest.importorskip("axe_playwright_python.base").AXE_SCRIPT

EXAMPLES = Path(__file__).parents[2] / "examples"
PHONE, DESKTOP = {"width": 390, "height": 800}, {"width": 1280, "height": 800}
ASK = "/explore?text=letters&ask="
# Each page, and for one that has a form, a field and another value that changes its result.
PAGES = {
    "/texts?check=1": None,
    "/texts?text=letters&in.author=ann": ("to.year", "1901"),
    "/search?text=letters&q=upon&by=year&group_by=author": ("q", "whilst"),
    "/search?text=story&q=Felix": None,
    "/read?text=letters&q=upon": ("text", "lighthouse"),
    "/compare?a=letters&by=author": ("by", "year"),
    "/explore?text=letters": ("text", "kitchen"),
    f"{ASK}words&group_by=author&top=3": ("group_by", "year"),
    f"{ASK}phrases&top=3": None,
    f"{ASK}rising&by=year": None,
    "/explore?text=essays&ask=similar&word=gulls&top=3": None,
    "/explore?text=story&ask=names": None,
    f"{ASK}topics&count=2&by=author": None,
    f"{ASK}dictionary&dictionary=moods": None,
    f"{ASK}measures&to.year=1902": None,
    "/explore?text=essays&ask=changes&in.author=ann&against=essays&b.in.author=bob&all=1": None,
    f"{ASK}echoes&against=letters&top=2": None,
    f"{ASK}copies": ("against", "kitchen"),
    f"{ASK}labels&in.year=1900&against=letters&b.from.year=1901&label=author": None,
    "/models?sentence=I+lit+a+zebra&text=kitchen&word=lamp&write=1": ("text", "lighthouse"),
    "/models?train=lighthouse&held_out=kitchen&values=1,2": None,
    "/sql?q=from corpora": ("q", "select 42"),
}
# Addresses whose page is refused, and then those whose panel is.
REFUSED = [
    "/nowhere",
    "/jobs/over",
    "/texts?text=nothing",
    "/search?text=letters&q=upon&from.year=soon",
    "/compare?a=letters&b=letters",
    "/models?write=1&count=500",
]
FAILING = [
    "/search?text=letters&q=[pos&cql=1",
    "/search?text=letters&q=upon&unit=pos",
    "/read?text=letters&q=[pos&cql=1",
    f"{ASK}topics&count=50",
    f"{ASK}similar&word=gulls&in.author=ann",
    "/sql?q=from nothing",
]

# A flag, a command, or the SQL that a choice of documents became.
COMMAND = "|".join(each.name for each in COMMANDS)
JARGON = re.compile(rf"(?<![\w-])--[a-z]+|\blmsql (?:{COMMAND}|serve)\b|\btrim\(")
# All that is shown or read out, but for the boxes of a command and its SQL.
WORDS = """() => {
    const copy = document.body.cloneNode(true);
    for (const each of copy.querySelectorAll("pre:is(.command, .sql, .script), script")) {
        each.remove();
    }
    const said = [...copy.querySelectorAll("*")].map((e) => [e.title, e.placeholder, e.ariaLabel]);
    return [copy.textContent, ...said.flat()].join(" ");
}"""
# Some boxes may scroll, and a chart may shrink a little.
OFF_SCREEN = """(scrolling) => [...document.querySelectorAll("body *")].filter((each) => {
    if (each.parentElement.closest(`${scrolling}, svg`) || !each.checkVisibility()) return false;
    const { left, right, width } = each.getBoundingClientRect();
    if (each.matches("figure svg") && width < 0.75 * each.getAttribute("width")) return true;
    if (each.matches(".scroll") && !each.matches(scrolling)) {
        return each.scrollWidth > each.clientWidth;
    }
    return !each.closest(".before") && (left < -1 || right > innerWidth + 1);
}).map((each) => each.outerHTML.slice(0, 200))"""
# Opening a panel's SQL starts a job, so one of them stands for the rest.
FOLDED = "details:not([data-sql]), :nth-match([data-sql], 1)"
FIELDS = """() => [...document.querySelectorAll("form:not([method=post])")]
    .map((form) => [...new FormData(form)].filter(([, value]) => value).sort())"""
SERIOUS = """async (runOnly) => {
    const options = { resultTypes: ["violations"], preload: false, ...(runOnly && { runOnly }) };
    const { violations } = await axe.run(options);
    return violations.filter(({ impact }) => ["serious", "critical"].includes(impact))
        .map(({ id, nodes: [node] }) => `${id}: ${node.html.slice(0, 200)} ${node.failureSummary}`);
}"""


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    """A warehouse that is just large enough for every question."""
    folder, draw = tmp_path_factory.mktemp("access"), random.Random(0)
    themes = {
        "ann": "sailors hoist canvas upon masts gulls circle salt harbour tide",
        "bob": "bakers knead dough whilst ovens warm loaves flour mill tide",
        "cy": "shepherds herd flocks among hills dogs guard lambs pasture tide",
    }

    def document(theme, sentences):
        words = [*theme.split(), "of the old house", "and we", "in a storm", "by day", "at sea"]
        drawn = (" ".join(draw.choices(words, k=9)) for _ in range(sentences))
        return "\n\n".join(f"{each.capitalize()}." for each in drawn)

    db = lmsql.connect(folder / "warehouse")
    for name, sentences in (("letters", 15), ("essays", 100)):
        rows = [
            (author, 1900 + k // 2, document(theme, sentences))
            for k in range(8)
            for author, theme in themes.items()
        ]
        table = pl.DataFrame([*rows, rows[0]], ["author", "year", "text"], orient="row")
        db.add(name, table, language="en")
    for name in ("kitchen", "lighthouse"):
        db.add(name, EXAMPLES / f"{name}.txt")
    story = "Felix/PROPN/2/nsubj/B-PER met/VERB/0/root Safie/PROPN/2/obj/B-PER"
    (folder / "story.conllu").write_text(conllu(story))
    db.add("story", folder / "story.conllu")
    db.train("kn", "lighthouse")
    db.sql("select 'sea' as category, 'gull*' as term, 1 as weight", save="moods")
    with serving(db) as server:
        yield server


@pytest.fixture
def phone(visit, study):
    """Open a page at a phone's width, once its panels are there."""

    def open_page(address, server=study, **how):
        return settled(visit(server, address, viewport=PHONE, **how))

    return open_page


def settled(page):
    page.wait_for_load_state()
    expect(page.locator(".waiting")).to_have_count(0)
    return page


def unfold(page, selector):
    page.locator(selector).evaluate_all("all => all.forEach((each) => (each.open = true))")
    expect(page.locator(".choose[open]:not(:has(.offers, .failure))")).to_have_count(0)


def check(page, scrolling="#result .scroll"):
    """With all of it unfolded: on a phone in light colours, and on a desk in dark ones."""
    unfold(page, FOLDED)
    page.evaluate(AXE)
    faults = JARGON.findall(page.evaluate(WORDS))
    for size, scheme, rules, boxes in [
        (PHONE, "light", None, scrolling),
        (DESKTOP, "dark", ["color-contrast", "link-in-text-block"], ".scroll"),
    ]:
        page.set_viewport_size(size)
        page.emulate_media(color_scheme=scheme)
        faults += page.evaluate(SERIOUS, rules) + page.evaluate(OFF_SCREEN, f"pre, {boxes}")
        assert page.evaluate("document.documentElement.scrollWidth") <= size["width"]
    assert not faults, "\n".join(faults)
    page.set_viewport_size(PHONE)


def shown(page):
    """The values of the forms that ask, and what the page says that its results are of."""
    return settled(page).evaluate(FIELDS), page.locator("h1, h2").all_text_contents()


def test_every_screen_and_question_is_listed():
    parts = [urlsplit(each) for each in PAGES]
    assert {each.path[1:] for each in parts} == {*SCREENS}
    assert {ask for each in parts for ask in parse_qs(each.query).get("ask", [])} == {*QUESTIONS}


@pytest.mark.parametrize("address", PAGES)
def test_a_page_is_plain_fits_a_phone_and_passes_axe(phone, address):
    page = phone(address)
    assert page.locator(".failure, .none").all_inner_texts() == []
    check(page)


@pytest.mark.parametrize("address", REFUSED + FAILING)
def test_so_does_a_refusal(phone, address):
    page = phone(address, refused=address in REFUSED)
    expect(page.locator(".failure").first).to_be_visible()
    check(page)


def test_so_does_the_report(browser, study, tmp_path):
    report = tmp_path / "report.html"
    report.write_bytes(study.get("/compare/report.html", a="kitchen", b="lighthouse").body)
    with browser.new_page(viewport=PHONE) as page:
        page.goto(report.as_uri())
        check(page, scrolling=".scroll")
        by_keyboard(page, "Look up a word", typed="lamp")
        expect(page.locator("dialog")).to_contain_text("lamp")
        check(page, scrolling=".scroll")


@pytest.mark.parametrize("address", [each for each, change in PAGES.items() if change])
def test_after_back_and_reload_the_form_is_that_of_the_result(phone, address):
    def fill_in():
        unfold(page, "#tools, .choose")
        is_a_list = field.evaluate("each => each.localName") == "select"
        (field.select_option if is_a_list else field.fill)(value)

    page, (name, value) = phone(address), PAGES[address]
    field = page.locator(f"form:not([method]) [name='{name}']:not([type=hidden])").first
    first = shown(page)
    fill_in()
    with page.expect_navigation():
        field.press("Control+Enter")
    fields, headings = shown(page)
    assert [name, value] in fields[0]
    assert headings != first[1]
    page.go_back()
    assert shown(page) == first
    fill_in()
    page.reload()
    assert shown(page) == first


def test_a_book_is_added_searched_read_and_modelled_by_keyboard_on_a_phone(phone, db):
    with serving(db) as server:
        page = phone("/search", server)
        check(page)
        by_keyboard(page, "Add one first")
        with page.expect_file_chooser() as choosing:
            by_keyboard(page, "Drop files here.*", "Space")
        choosing.value.set_files(EXAMPLES / "lighthouse.txt")
        expect(page.get_by_role("button", name="Store it")).to_be_focused()
        check(page)
        page.keyboard.press("Enter")
        page.wait_for_url(re.compile("/jobs/"))
        check(settled(page))
        by_keyboard(page, "Search lighthouse")
        expect(page.get_by_role("searchbox")).to_be_focused()
        page.keyboard.type("the lamp\n")
        expect(page.locator(".lines mark").first).to_have_text("the lamp")
        expect(page.get_by_role("searchbox")).to_be_focused()
        by_keyboard(page, ".*At dawn I put out.*")
        expect(page.locator("#here")).to_contain_text("At dawn I put out the lamp")
        expect(page.locator("#here")).to_be_in_viewport()
        by_keyboard(page, "Models")
        by_keyboard(page, "Name", typed="mine")
        by_keyboard(page, "Try mine")
        by_keyboard(page, "A sentence.*", typed="I lit the zebra")
        by_keyboard(page, "zebra")
        expect(page.locator("#arithmetic table")).to_be_visible()
        expect(page.locator(".shaded .unknown")).to_be_focused()
        by_keyboard(page, "Remove mine")
        expect(page.get_by_role("button", name="Keep what is stored")).to_be_focused()
        check(settled(page))
    assert db.list()["name"].to_list() == ["lighthouse", "mine"]


def test_chosen_documents_are_studied_compared_and_queried_by_keyboard_on_a_phone(phone):
    page = phone("/explore?text=letters")
    by_keyboard(page, "Which words and n-grams.*")
    by_keyboard(page, "Documents: all")
    expect(page.get_by_label("cy 8")).to_be_visible()
    for author in ("ann", "bob"):
        by_keyboard(page, f"{author} [89]", "Space")
    by_keyboard(page, "Apply")
    expect(page.locator("#list h2")).to_contain_text("author is ann or bob")
    expect(page.locator(".choose summary")).to_be_focused()
    by_keyboard(page, "Words in a row", typed="4")
    expect(page.locator("#list td").first).to_have_text("of the old house")
    expect(page.get_by_label("Words in a row")).to_be_focused()
    by_keyboard(page, "Compare")
    by_keyboard(page, "How to compare.*", "Tab", typed="by a")
    by_keyboard(page, "Compare")
    expect(page.locator("#keywords caption")).to_have_text(["ann", "bob"])
    expect(page.get_by_role("button", name="Compare")).to_be_focused()
    by_keyboard(page, "(bakers|dough|flour|loaves)")
    expect(page.locator("#lines h2")).to_contain_text("author is bob")
    by_keyboard(page, "SQL")
    by_keyboard(page, "A query.*", "Control+a")
    page.keyboard.type("select count(*) from documents where corpus = 'letters'")
    by_keyboard(page, "Run")
    expect(page.locator("#result td")).to_have_text("25")
    expect(page.get_by_role("button", name="Run")).to_be_focused()
