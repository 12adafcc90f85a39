import shutil

import pytest
from comparisons import AWKWARD, made_up

from lmsql.core.escaping import one_line
from lmsql.report.page.writing import write_page

pytestmark = pytest.mark.slow

WORDS = ["tea", "soup", "bread", "cake", "jam"]
DESKTOP, PHONE = 1280, 375


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium")
    if not chromium:
        pytest.skip("chromium is not on the PATH")
    api = pytest.importorskip("playwright.sync_api")
    with api.sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu"])


@pytest.fixture
def opened(browser, tmp_path):
    """Open a comparison's page. Any other request, or anything logged, fails the test."""
    path, requests, logged = tmp_path / "report.html", [], []
    page = browser.new_page()
    page.on("request", lambda request: requests.append(request.url))
    page.on("console", lambda message: logged.append(message.text))
    page.on("pageerror", lambda error: logged.append(error.message))

    def open_page(comparison, width=DESKTOP):
        write_page(comparison, path)
        assert path.stat().st_size < 3_000_000
        page.set_viewport_size({"width": width, "height": 800})
        page.goto(path.as_uri())
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        return page

    yield open_page
    page.close()
    assert (requests, logged) == ([path.as_uri()], [])


def test_the_novels_open_with_findings_and_a_keyword_leads_to_both(opened, books):
    page = opened(books.compare("frankenstein", "monte-cristo"))
    assert page.locator("h2").first.inner_text() == "Findings"
    assert page.locator("svg:visible").count() >= 5
    assert str(books.path) not in page.content()
    page.locator("#frequencies text[data-word=my]:visible").click()
    for column in (0, 1):
        matches = page.locator("#context > div").nth(column).locator("mark").all_inner_texts()
        assert {match.lower() for match in matches} == {"my"}


@pytest.mark.parametrize("width", [DESKTOP, PHONE])
def test_a_keyword_opens_by_click_and_by_keyboard(opened, width):
    page = opened(made_up(["one", "two"], WORDS), width)
    for place in ("#keywords button", "#keywords text", "#frequencies text"):
        keyword = page.locator(f"{place}[data-word=soup]:visible").first
        for act in (keyword.click, lambda keyword=keyword: keyword.press("Enter")):
            act()
            quoted = page.locator("dialog li p:visible").all_inner_texts()
            assert quoted == ["in one soup ends", "in two soup ends"]
            page.click("#close")
            assert page.locator("dialog").is_hidden()


def test_tables_sort_numbers_by_size_and_words_by_alphabet(opened):
    table = opened(made_up(["one", "two"], WORDS)).locator("#keywords table").first

    def sorted_by(heading, column):
        table.get_by_role("button", name=heading).click()
        return table.locator(f"td:nth-child({column})").all_inner_texts()

    assert sorted_by("count here", 3) == ["1,024", "256", "64", "16", "4"]
    assert sorted_by("count here", 3) == ["4", "16", "64", "256", "1,024"]
    assert sorted_by("word", 2) == sorted(WORDS)


def test_a_section_unfolds_its_method_and_its_sql_without_the_folders(opened):
    section = opened(made_up(["one", "two"], WORDS)).locator("#keywords")
    assert "How keywords is made." not in section.inner_text()
    for summary in section.locator("summary").all():
        summary.click()
    assert "How keywords is made." in section.inner_text()
    assert "select 'tea' from read_parquet('…/tokens-0.parquet')" in section.inner_text()


def test_a_dozen_awkward_names_and_words_stay_text(opened):
    texts = [*AWKWARD, "long" * 40, "x", "y", "z"]
    page = opened(made_up(texts, AWKWARD), PHONE)
    assert (page.locator("b").count(), page.locator("script").count()) == (0, 2)
    page.locator("#keywords summary").first.click()
    buttons = page.locator("#keywords table").first.locator("td button").all()
    for word, button in zip(AWKWARD, buttons, strict=True):
        button.click()
        assert page.locator("dialog h3").all_inner_texts() == [one_line(text) for text in texts]
        assert page.locator("dialog mark").all_inner_texts() == [one_line(word)] * len(texts)
        page.keyboard.press("Escape")


def test_texts_too_short_for_a_section_say_why_and_keep_the_rest(opened, db, lines):
    lines("one", "tea\n")
    lines("two", "</script> {{x}} <b>\n")
    comparison = db.compare("one", "two")
    page = opened(comparison)
    assert comparison.skipped["cross_perplexity"] in page.inner_text("#cross_perplexity")
    assert page.locator("#summary tbody tr").count() == 2
