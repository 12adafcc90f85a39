import json

import pytest
from comparisons import AWKWARD, babble, made_up

from lmsql.core.escaping import one_line
from lmsql.core.notices import message_of
from lmsql.output.page.writing import write_page
from lmsql.output.tables import MOST_ROWS

pytestmark = pytest.mark.slow

WORDS = ["tea", "soup", "bread", "cake", "jam"]
DESKTOP, PHONE = 1280, 375


@pytest.fixture
def opened(browser, tmp_path):
    """Open a comparison's page. Any other request, or anything logged, fails the test."""
    path, requests, logged = tmp_path / "report.html", [], []
    page = browser.new_page()
    page.on("request", lambda request: requests.append(request.url.partition("#")[0]))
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
    assert (set(requests), logged) == ({path.as_uri()}, [])


@pytest.fixture(scope="module")
def novels(books):
    return books.compare("frankenstein", "monte-cristo", lookup=True)


def look_up(page, word):
    page.fill("#lookup", word)
    page.press("#lookup", "Enter")
    page.wait_for_selector("dialog[open]")
    return page.locator("dialog")


def test_the_novels_report_answers_for_any_word_and_every_label(opened, books, novels):
    page = opened(novels)
    assert page.locator("h2").first.inner_text() == "Findings"
    assert str(books.path) not in page.content() + "".join(novels.sql.values())
    labels = page.locator("#frequencies .wide text[aria-label]:not([font-style=italic])")
    page.wait_for_selector("#frequencies .wide text[data-word]")
    assert labels.count() == page.locator("#frequencies .wide text[data-word]").count() > 50

    found = look_up(page, "Revenge")
    for place, text in enumerate(novels.texts):
        column = found.locator("#context > div").nth(place)
        counts = books.trends(text, "revenge")["count"].to_list()
        assert column.locator(".count").inner_text().startswith(f"{sum(counts)} uses, ")
        trend = column.locator(".trend").get_attribute("aria-label")
        assert trend.endswith(": " + ", ".join(map(str, counts)))
        assert {each.lower() for each in column.locator("mark").all_inner_texts()} == {"revenge"}
    page.click("#close")
    page.wait_for_selector("dialog", state="hidden")

    rare = look_up(page, "charnel")
    assert rare.locator(".count").first.inner_text().startswith("2 uses, ")
    assert "Only the commoner words are quoted" in rare.inner_text()
    page.keyboard.press("Escape")
    page.wait_for_selector("dialog", state="hidden")
    assert "No text has this word" in look_up(page, "reveng").inner_text()
    page.click("dialog button[data-word=revenge]")
    page.wait_for_selector("dialog mark")
    assert "Chapter 24" in page.locator("#context > div").first.inner_text()


def test_compounds_wildcards_and_near_spellings_are_looked_up(opened, books, novels):
    page = opened(novels)
    for typed in ("Saint-Méran", "father-in-law", "monst*"):
        counts = look_up(page, typed).locator(".count").all_inner_texts()
        for text, said in zip(novels.texts, counts, strict=True):
            uses = books.count(text, typed, top=0)["count"].sum()
            assert said.startswith(f"{uses} use" if uses else "Never used")
        assert page.locator("dialog mark").count()
        page.keyboard.press("Escape")
        page.wait_for_selector("dialog", state="hidden")
    assert "Did you mean: dantès" in look_up(page, "Dantes").inner_text()
    page.locator("dialog [data-word=dantès]").press("Enter")
    page.wait_for_selector("dialog mark")
    assert page.evaluate("document.activeElement.textContent") == "“dantès”"


def test_a_dot_gives_its_word_and_the_lookup_survives_a_reload(opened, db, file):
    texts = file(babble(1, 80)), file(babble(2, 80))
    page = opened(db.compare(*texts, lookup=True), 390)
    dot = page.locator("#frequencies .narrow path[data-word]").first
    word = dot.locator("title").text_content()
    dot.dispatch_event("click")
    page.wait_for_selector("dialog[open]")
    page.reload()
    assert page.wait_for_selector("dialog[open] h2").inner_text() == f"“{word}”"
    assert page.input_value("#lookup") == word
    page.go_back()
    page.wait_for_selector("dialog", state="hidden")


def test_back_closes_the_quotations_which_say_how_many_there_are(opened):
    page = opened(made_up(["one", "two"], WORDS))
    report = page.url
    page.locator("#keywords button[data-word=soup]").first.click()
    page.wait_for_selector("dialog[open]")
    assert page.locator(".shown").all_inner_texts() == ["Showing 1 of 16.", "Showing 1 of 64."]
    page.go_back()
    page.wait_for_selector("dialog", state="hidden")
    assert page.url == report
    page.go_forward()
    assert page.wait_for_selector("dialog[open] h2").inner_text() == "“soup”"


def test_the_page_names_its_unit_and_finds_a_word_by_any_form(opened, db, file):
    texts = file("She loved tea. He loves tea."), file("They love soup.")
    page = opened(db.compare(*texts, unit="stem", lookup=True))
    assert "is a stem" in page.inner_text("header")
    found = look_up(page, "Loved")
    assert found.locator("h2").inner_text() == "“Loved”, counted as “love”"
    assert found.locator("mark").all_inner_texts() == ["loved", "loves", "love"]


def test_the_terminals_warnings_come_before_the_findings(opened, db, file, caplog):
    texts = file("我们喜欢喝茶。他们喜欢喝汤。"), file("Мы любим чай. Они любят суп.")
    page = opened(db.compare(*texts, language="en"))
    warned = [message_of(e) for e in caplog.records if e.levelname == "WARNING"]
    said = page.locator("main > :first-child p").all_inner_texts()
    assert [each[:40] for each in said] == [each[:40] for each in warned]
    assert "without spaces" in said[0]
    assert "the setting “tokenizer” at characters" in said[0].lower()


def test_groups_take_their_texts_name_and_one_with_no_keywords_says_so(opened, db, file):
    endings = {"ann": "", "bob": "", "cy": "tea tea"}
    rows = [(author, babble(k, 2) + end) for author, end in endings.items() for k in range(30)]
    papers = file("\n".join(json.dumps({"author": a, "text": t}) for a, t in rows), "papers.jsonl")
    comparison = db.compare(papers, group_by="author", tokenizer="whitespace")
    page = opened(comparison)
    assert (page.inner_text("h1"), page.title()) == (
        "papers by author",
        "papers by author, compared",
    )
    assert page.inner_text("#about").startswith("ann, bob, cy.")
    assert set(comparison["keywords"].filter("significant")["text"]) == {"cy"}
    for place in ("#keywords", "#findings"):
        assert "No word is significantly typical of ann or bob." in page.inner_text(place)


def test_the_gap_explains_its_symbol_and_no_table_is_cut(opened, novels):
    page = opened(novels)
    assert "<EOS> is the end of a sentence" in page.inner_text("#perplexity_gap")
    assert page.locator("#perplexity_gap tbody tr").count() == novels["perplexity_gap"].height
    positions = novels["keyword_positions"]
    assert positions.height > MOST_ROWS
    rows = page.locator("#keyword_positions tbody tr")
    assert rows.count() == positions.n_unique(["text", "word"])
    blocks = " ".join(rows.locator("td:last-child").all_text_contents())
    assert sum(map(int, blocks.split())) == positions["count"].sum()


def test_columns_are_defined_bins_are_ranges_and_a_phone_has_a_menu(opened, novels):
    page = opened(novels, PHONE)
    for section in page.locator("section:has(th.number)").all():
        headings = section.locator("th.number").all_text_contents()
        assert set(headings) <= set(section.locator("dt").all_text_contents())
    bins = page.locator("#sentence_lengths table").first.locator("td:first-child")
    assert bins.all_text_contents()[:3] == ["1–4", "5–9", "10–14"]
    link = page.get_by_role("link", name="Distances")
    assert link.is_hidden()
    page.click("#menu")
    link.click()
    assert link.is_hidden()
    bar, heading = (page.locator(each).bounding_box() for each in (".tools", "#distances h2"))
    assert bar["y"] == 0
    assert bar["height"] <= heading["y"] < 200


@pytest.mark.parametrize("width", [DESKTOP, PHONE])
def test_a_keyword_opens_by_click_and_by_keyboard(opened, width):
    page = opened(made_up(["one", "two"], WORDS), width)
    for place in ("#keywords button", "#keywords text", "#frequencies text"):
        keyword = page.locator(f"{place}[data-word=soup]:visible").first
        for act in (keyword.click, lambda keyword=keyword: keyword.press("Enter")):
            act()
            page.wait_for_selector("dialog[open]")
            quoted = page.locator("dialog li p:visible").all_inner_texts()
            assert quoted == ["in one soup ends", "in two soup ends"]
            page.click("#close")
            page.wait_for_selector("dialog", state="hidden")


def test_tables_sort_numbers_by_size_and_words_by_alphabet(opened):
    table = opened(made_up(["one", "two"], WORDS)).locator("#keywords table").first

    def sorted_by(heading, column):
        table.get_by_role("button", name=heading).click()
        return table.locator(f"td:nth-child({column})").all_inner_texts()

    assert sorted_by("count here", 3) == ["1,024", "256", "64", "16", "4"]
    assert sorted_by("count here", 3) == ["4", "16", "64", "256", "1,024"]
    assert sorted_by("word", 2) == sorted(WORDS)


def test_a_section_unfolds_its_method_and_buttons_copy_its_command_and_sql(opened):
    comparison = made_up(["one", "two"], WORDS)
    comparison.commands["keywords"] = "lmsql compare one two --section keywords"
    page = opened(comparison)
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    section = page.locator("#keywords")
    assert "Words are ranked by G²" not in section.inner_text()
    for summary in section.locator("summary").all():
        summary.click()
    assert "Words are ranked by G²" in section.inner_text()
    for place, expected in enumerate([comparison.commands, comparison.sql]):
        button = section.locator(".copy").nth(place)
        button.click()
        button.get_by_text("Copied").wait_for()
        assert page.evaluate("navigator.clipboard.readText()") == expected["keywords"]


def test_a_dozen_awkward_names_and_words_stay_text(opened):
    texts = [*AWKWARD, "long" * 40, "x", "y", "z"]
    page = opened(made_up(texts, AWKWARD), PHONE)
    assert (page.locator("b").count(), page.locator("script").count()) == (0, 2)
    page.locator("#keywords summary").first.click()
    buttons = page.locator("#keywords table").first.locator("td button").all()
    for word, button in zip(AWKWARD, buttons, strict=True):
        button.click()
        page.wait_for_selector("dialog[open]")
        assert page.locator("dialog h3").all_inner_texts() == [one_line(text) for text in texts]
        assert page.locator("dialog mark").all_inner_texts() == [one_line(word)] * len(texts)
        page.keyboard.press("Escape")
        page.wait_for_selector("dialog", state="hidden")


def test_texts_too_short_for_a_section_say_why_and_keep_the_rest(opened, db, lines):
    lines("one", "tea\n")
    lines("two", "</script> {{x}} <b>\n")
    comparison = db.compare("one", "two")
    page = opened(comparison)
    assert comparison.skipped["cross_perplexity"] in page.inner_text("#cross_perplexity")
    assert page.locator("#summary tbody tr").count() == 2
