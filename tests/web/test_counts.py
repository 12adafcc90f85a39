"""A linked count opens that many lines, on every screen, from a table or a chart."""

import csv
import html
import io
import json
import re
from urllib.parse import parse_qsl, urlsplit

import pytest
from workbench import serving

import lmsql
from lmsql.analysis.search.alternatives import alternatives
from lmsql.web import tasks
from lmsql.web.screens import SCREENS
from lmsql.web.served import Served
from lmsql.web.views import View, fields_of

# Each link to a search that shows a number: its panel, its column, the number and the address.
COUNTS = """() => [...document.querySelectorAll('.panel a[href^="/search"]')].flatMap((link) => {
    let [column, count] = ["text", link.textContent.match(/^([\\d,]+) (match|use|line)/)?.[1]];
    const cell = link.closest("td");
    if (link.closest("svg")) {
        [column, count] = ["chart", link.ariaLabel.match(/: (\\S+) uses?$/)?.[1]];
    } else if (cell) {
        column = cell.closest("table").rows[0].cells[cell.cellIndex].textContent;
        count = cell.matches(".number") && link.textContent;
    }
    return count ? [[link.closest(".panel").id, column, count, link.getAttribute("href")]] : [];
})"""
# The links of a page itself, such as its examples or its questions, and not those of its results.
OWN_LINKS = """(links) => links.filter((link) => !link.closest("[data-panel]"))
    .map((link) => link.getAttribute("href"))"""
BESIDE = {"counts count", "trend count", "trend chart", "collocates count"}
TREND = {"trend count", "trend chart"}
SCATTER = {"scatter count", "scatter chart"}
# Pages that need a form filled in, with the kinds of count that each must have.
ASKED = {
    "/search?text=addresses&q=slavery&by=date&bin=decade": BESIDE,
    "/search?text=addresses&q=war&by=date&bin=20&group_by=party&from.date=1900": BESIDE,
    "/search?text=papers&q=upon&by=author&against=frankenstein@speech": {
        *BESIDE,
        "collocates count there",
    },
    "/search?text=papers&q=powers&group_by=author&in.author=madison&in.author=jay": BESIDE,
    "/search?text=frankenstein&q=cottage*&by=chapter": BESIDE,
    "/search?text=frankenstein@speech&q=be+not&unit=lemma&punctuation=drop&by=heading": BESIDE,
    "/search?text=frankenstein&q=monster+or+my+creator": BESIDE,
    '/search?text=frankenstein&q=<s>+"but|yet"+x:"i|he"?&cql=1': BESIDE,
    "/search?text=pud&q=said": {*BESIDE, "sketch count"},
    "/search?text=pud&q=year&unit=lemma&to.document=300": {*BESIDE, "sketch count"},
    "/compare?a=frankenstein&b=papers&n=2": {*SCATTER, "keywords frankenstein", "keywords papers"},
    "/compare?a=papers&by=author&to.number=60": {
        *SCATTER,
        "keywords count here",
        "keywords count elsewhere",
    },
    "/compare?a=papers&in.author=jay&b=papers&b.except.author=jay&unit=lemma": SCATTER,
    "/explore?text=papers&ask=words&n=3&group_by=author&from.number=50": {"list count"},
    "/explore?text=papers&ask=phrases&in.author=hamilton&against=papers&b.in.author=madison": {
        "list count",
        "list count there",
    },
    "/explore?text=papers&ask=dictionary&dictionary=themes&by=number&bin=20": {
        *TREND,
        "totals count",
    },
    "/explore?text=frankenstein@speech&ask=dictionary&dictionary=moods&by=document&unit=lemma": {
        "totals uses",
        "trend uses",
        "trend chart",
    },
    "/texts?text=papers&in.author=jay": {"words count"},
    "/read?text=papers&q=powers&in.author=madison": {"passage text"},
    "/models?sentence=I+was+not&after=I+was&word=not&text=papers": {
        "arithmetic count",
        "costliest count",
    },
}
# A longer download would only make the test slow.
MOST_LINES = 2000


@pytest.fixture(scope="module")
def library(data, tmp_path_factory):
    db = lmsql.connect(tmp_path_factory.mktemp("library") / "warehouse")
    db.add("frankenstein", data / "books" / "frankenstein.txt", chapters=True)
    db.add("addresses", data / "addresses.csv.zst")
    db.add("papers", data / "federalist.csv")
    db.add("pud", data / "treebanks" / "en-pud.conllu")
    db.train("kn3", "frankenstein")
    terms = "('ill', 'wretch*', -1), ('ill', 'poor wretch', -2), ('good', 'be happ?', 1)"
    db.sql(f"from (values {terms}) as listed (category, term, weight)", save="moods")
    themes = "('war', 'arm*', null), ('war', 'standing armies', null), ('law', 'court', null)"
    db.sql(f"select * from (values {themes}) as listed (category, term, weight)", save="themes")
    with serving(db) as server:
        yield server


class Crawler:
    def __init__(self, browser, server):
        from playwright.sync_api import expect

        self.server, self.expect, self.followed = server, expect, set()
        self.page, self.lines = browser.new_page(), browser.new_page()
        # The other panels of a page that a count opens are not what is tested.
        self.lines.route(re.compile(r"/search/(?!lines)"), lambda route: route.abort())

    def open(self, page, address):
        key = f"&key={self.server.key}" * ("key=" not in address)
        page.goto(f"{self.server.origin}{address}{key}")
        self.settle(page)

    def settle(self, page):
        page.wait_for_load_state()
        self.expect(page.locator("[data-panel] .waiting")).to_have_count(0, timeout=180_000)

    def kinds_on(self, address):
        """Follow two counts of each panel and column, which must be right, and name those."""
        self.open(self.page, address)
        kinds = {}
        for panel, column, count, link in self.page.evaluate(COUNTS):
            kinds.setdefault(f"{panel} {column}", []).append((int(count.replace(",", "")), link))
        for kind, counts in kinds.items():
            largest = max((each for each in counts if each[0] <= MOST_LINES), default=min(counts))
            for count, link in {largest, counts[-1]} - self.followed:
                assert self.lines_at(link) == (count, count), f"{kind} of {address}: {link}"
                self.followed.add((count, link))
        return set(kinds)

    def lines_at(self, link):
        """How many the page says that there are, and how many its download has."""
        self.open(self.lines, link)
        said = re.search(r"([\d,]+) match", self.lines.locator("#lines").inner_text())
        if not said:
            return None
        file = self.lines.get_by_label("Download Concordance as CSV").get_attribute("href")
        rows = csv.DictReader(io.StringIO(self.server.open(file).html))
        return int(said[1].replace(",", "")), len(list(rows))


@pytest.fixture(scope="module")
def crawler(browser, library):
    return Crawler(browser, library)


def in_a_browser(test):
    return pytest.mark.slow(pytest.mark.xdist_group("counts")(test))


@in_a_browser
@pytest.mark.parametrize("address", ASKED)
def test_each_kind_of_count_opens_that_many_lines(crawler, address):
    kinds = crawler.kinds_on(address)
    assert kinds and kinds >= ASKED[address]
    assert crawler.page.locator(".failure").all_inner_texts() == []


@in_a_browser
def test_so_does_each_count_on_the_pages_that_a_screen_offers(crawler):
    met = set()
    for screen in SCREENS:
        start = f"/{screen}?text=frankenstein"
        met |= {f"{screen} {kind}" for kind in crawler.kinds_on(start)}
        offered = crawler.page.locator(f'main a[href^="/{screen}?"]').evaluate_all(OWN_LINKS)
        for address in dict.fromkeys(offered):
            met |= {f"{screen} {kind}" for kind in crawler.kinds_on(address)}
    assert met >= {
        "texts words count",
        "explore list count",
        *(f"search {kind}" for kind in BESIDE),
    }


@in_a_browser
def test_a_dot_opens_its_lines_by_mouse_and_keyboard_and_is_no_link_in_a_download(crawler):
    page, expect = crawler.page, crawler.expect
    crawler.open(page, "/search?text=addresses&q=slavery&by=date&bin=decade")
    file = page.get_by_label("Download Trend by date as SVG").get_attribute("href")
    drawn = crawler.server.open(file).html
    assert "1850: 49 uses" in drawn and "href" not in drawn and crawler.server.key not in drawn
    page.get_by_role("link", name="1850: 49 uses").click()
    expect(page.locator("#lines")).to_contain_text("49 matches")
    expect(page.locator(".message")).to_contain_text("Only where date is in the decade from 1850.")
    page.get_by_role("link", name="Show all the matches").click()
    expect(page.locator("#lines")).to_contain_text("141 matches")
    page.get_by_role("link", name="1840: 7 uses").focus()
    page.keyboard.press("Enter")
    expect(page.locator("#lines")).to_contain_text("7 matches")
    expect(page.locator(".lines small").first).to_have_text("1848-12-05, James K. Polk")


@pytest.fixture
def served(shelf):
    return Served(shelf.path, shelf.limits)


def shown(db, address, panel="lines"):
    given = fields_of(parse_qsl(urlsplit(address).query))
    return tasks.show("search", given, panel, db).decode()


def matches(db, address):
    said = re.search(r"<strong>(\d+) match", shown(db, address))
    return int(said[1]) if said else 0


def link(page, words):
    return html.unescape(re.search(rf'<a href="([^"]*)">{words}', page)[1])


def test_a_cell_leads_to_its_group_or_the_others_among_the_chosen_documents(served):
    view = View(served, "compare", {"b.to.document": "7"})
    own, others = (
        view.lines("letters", "<s> letter", side="b.", group=("author", "ann"), others=others)
        for others in (False, True)
    )
    assert (matches(served, own), matches(served, others)) == (3, 4)


def test_a_dots_name_is_data_and_leads_to_its_group(served, markup):
    page = shown(served, "/search?text=letters&q=tea&by=author", "trend")
    assert markup not in page
    marks = json.loads(re.search(r"data-marks='([^']*)'", page)[1])
    described = map(html.unescape, re.findall(r'<path aria-label="([^"]*)"', page))
    assert f"{markup}: 30 uses" in set(described) & set(marks)
    assert matches(served, marks[f"{markup}: 30 uses"]) == 30


@pytest.mark.parametrize(
    ("typed", "count"),
    [("hill or rains", 180), ("hill|rain*&cql=1", 180), ("ann wrote, bob, or tea&unit=stem", 150)],
)
def test_words_with_or_between_them_are_each_found(served, typed, count):
    page = shown(served, f"/search?text=letters&q={typed}")
    assert f"<strong>{count} matches" in page
    assert "No matches" in shown(served, link(page, "Search for it as one phrase"))


def test_a_phrase_that_the_text_has_is_read_as_one_and_says_so(served):
    page = shown(served, "/search?text=letters&q=wrote, whilst&in.author=bob")
    assert "<strong>30 matches" in page and "Read as one phrase" in page
    assert matches(served, link(page, "Search for any of these")) == 120
    assert "in.author=bob" in re.search(r'href="(/read[^"]*)"', page)[1]


def test_a_hint_names_a_field_of_the_page(served):
    hint = html.unescape(shown(served, "/search?text=letters&q=wrote upon"))
    assert "use “Punctuation” set to drop" in hint
    hint = html.unescape(shown(served, "/search?text=letters&q=hill. we"))
    assert "Search with “Over a sentence's end” shows that" in hint
    assert matches(served, "/search?text=letters&q=hill. we&across=1") == 30


def test_a_number_is_not_read_as_two():
    assert alternatives("1,000") == []
    assert alternatives("1,000 or 1850,1860") == ["1,000", "1850", "1860"]


def test_a_bad_pattern_gets_advice_about_a_shell_only_in_one(served, cli, shelf):
    with pytest.raises(lmsql.UsageError) as refusal:
        shown(served, "/search?text=letters&q=[word=tea]&cql=1")
    assert str(refusal.value).endswith(
        'is [pos="ADJ"]+ "monster|fiend". Values need double quotes.'
    )
    said = cli("count", "letters", "[word=tea]", "--cql", "--warehouse", shelf.path).err
    assert "the shell needs single ones" in said
