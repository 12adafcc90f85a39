"""Each screen's job, in a browser against a real server."""

import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from keyboard import by_keyboard
from workbench import ENDLESS, serving

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("workbench")]
expect = pytest.importorskip("playwright.sync_api").expect
expect.set_options(timeout=60_000)

DROP = """([name, text]) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([text], name));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
}"""


def press(page, name, role="button"):
    page.get_by_role(role, name=name, exact=True).first.click()


def downloaded(page, name):
    with page.expect_download() as download:
        press(page, f"Download {name}", "link")
    return download.value.path().read_text()


def test_an_empty_warehouse_leads_to_a_text_a_part_and_a_model(visit, db, markup):
    with serving(db) as server:
        page = visit(server, "/search")
        press(page, "Add one first", "link")
        expect(page.locator(".lead")).to_contain_text("Start by dropping a book")
        page.wait_for_load_state()
        notes = f"author,text\nann,We like tea. We like soup.\nbob,{markup} tea.\n"
        page.evaluate(DROP, ["<b>notes.csv", notes])
        expect(page.locator("#look")).to_contain_text("in 2 documents")
        assert db.list().is_empty()
        page.locator("#look").get_by_label("Name").fill("notes")
        page.keyboard.press("Enter")
        expect(page.locator("main")).to_contain_text("The file '<b>notes.csv' is read under the")
        by_keyboard(page, "See its documents")
        expect(page.locator("#documents")).to_contain_text("bob")
        by_keyboard(page, "Documents: all")
        expect(page.get_by_label("ann")).to_be_visible()
        by_keyboard(page, "ann 1", "Space")
        by_keyboard(page, "Apply")
        expect(page.locator(".choose summary")).to_have_text("Documents: author is ann")
        expect(page.locator(".choose summary")).to_be_focused()
        by_keyboard(page, "Name of the part", typed="anns")
        expect(page.get_by_role("link", name="Search notes:anns")).to_be_visible()
        press(page, "Models", "link")
        page.get_by_label("Name", exact=True).fill("mine")
        page.get_by_label("Train on").select_option("notes:anns")
        page.get_by_label("Smoothing").select_option("jelinek-mercer")
        by_keyboard(page, "Train")
        expect(page.get_by_label("Fit its parameters on")).to_be_focused()
        expect(page.get_by_label("Fit its parameters on")).to_have_attribute("aria-invalid", "true")
        page.get_by_label("Smoothing").select_option(label="add-lambda (add-one)")
        page.get_by_role("button", name="Train").dblclick()
        press(page, "Try mine", "link")
        expect(page.locator("#next td").first).to_have_text("we")
        by_keyboard(page, "Have it write")
        by_keyboard(page, "Write")
        expect(page.locator("#written article p")).to_have_count(5)
        expect(page.get_by_role("button", name="Write")).to_be_focused()
        expect(page.locator(".waiting")).to_have_count(0)
    assert db.show("mine").select("tokens", "smoothing").row(0) == (8, "add-lambda")


def test_what_is_stored_is_replaced_or_removed_only_after_a_question(visit, tea):
    before = tea.list().rows()
    with serving(tea) as server:
        page = visit(server, "/texts")
        for answer in ("Keep what is stored", "Replace tea for good"):
            assert tea.list().rows() == before
            page.evaluate(DROP, ["tea.txt", "Milk."])
            page.get_by_role("button", name="Store it").dblclick()
            expect(page.locator("#question")).to_contain_text("This deletes the text tea")
            page.get_by_role("button", name=answer).dblclick()
        expect(page.locator(".effects")).to_contain_text("Replaced the text tea.")
        page.go_back()
        page.evaluate(DROP, ["tea.txt", "Soup and more soup."])
        press(page, "Store it")
        expect(page.locator("#question")).to_contain_text("1 document and 2 tokens")
        page.get_by_label("Or add them to").select_option("tea")
        press(page, "Look")
        page.get_by_role("button", name="Store it").dblclick()
        expect(page.locator(".effects")).to_contain_text("It now has 2 documents and 7 tokens.")
        visit(server, "/sql?q=from documents")
        by_keyboard(page, "Save this result")
        page.get_by_label("Name", exact=True).fill("mine")
        page.get_by_role("button", name="Save").dblclick()
        press(page, "See its rows", "link")
        by_keyboard(page, "mine 2 rows")
        page.get_by_role("button", name="Remove mine").dblclick()
        page.get_by_role("button", name="Remove mine for good").dblclick()
        expect(page.locator(".effects")).to_have_text("Removed the saved table mine, of 2 rows.")
        page.wait_for_load_state()
    assert tea.list()["name", "documents"].rows() == [("tea", 2)]


def test_a_refusal_keeps_its_form_and_marks_its_field(visit, server):
    page = visit(server, "/models?write=1&prompt=We&count=500", refused=True)
    expect(page.get_by_label("Sentences")).to_have_attribute("aria-invalid", "true")
    expect(page.get_by_label("Start with")).to_have_value("We")


@pytest.fixture
def neighbour():
    """A server on another port, and all that it is sent."""
    heard = []

    class Listening(BaseHTTPRequestHandler):
        def do_GET(self):
            heard.append(f"{self.path} {self.headers}")
            self.send_response(200)
            self.send_header("Content-Type", "text/html")
            self.end_headers()
            self.wfile.write(b"<p>Hello")

    with ThreadingHTTPServer(("127.0.0.1", 0), Listening) as other:
        threading.Thread(target=other.serve_forever).start()
        yield f"http://127.0.0.1:{other.server_port}", heard
        other.shutdown()


def test_the_secret_stays_on_its_port_and_bookmarks_outlast_it(browser, tea, neighbour):
    elsewhere, heard = neighbour
    with browser.new_context() as context:
        page, second = context.new_page(), context.new_page()
        with serving(tea) as server:
            plain = f"{server.origin}/search?text=tea&q=like"
            second.goto(plain)
            expect(second.locator("body")).to_contain_text("needs its secret")
            page.goto(server.address)
            press(page, "Search tea", "link")
            expect(page).to_have_title("Search · lmsql")
            page.evaluate("address => location.assign(address)", f"{elsewhere}/")
            page.wait_for_url(f"{elsewhere}/")
            seen = page.evaluate("[document.referrer, document.cookie, localStorage.length]")
            assert seen == ["", "", 0]
            page.go_back()
            expect(page).to_have_title("Search · lmsql")
            second.goto(f"{elsewhere}/search")
            second.goto(plain, wait_until="commit")
            expect(second.locator(".lines mark").first).to_have_text("like")
            bookmark = second.url
        assert len(heard) >= 2
        assert server.key not in "".join(heard)
        with serving(tea, "--port", server.port) as again:
            page.goto(again.address)
            second.goto("about:blank")
            second.goto(bookmark, wait_until="commit")
            expect(second.locator(".lines mark").first).to_have_text("like")
            assert again.key in second.url


def test_a_search_pages_sorts_samples_and_downloads(visit, server, shelf):
    def lines(**options):
        found = shelf.concordance("lighthouse", "the", **{"top": 30, **options})
        return [each.strip() for each in found["after"]]

    page = visit(server, "/search?text=lighthouse")
    after, total = page.locator(".lines .after"), len(lines(top=0))
    expect(page.locator("[name=q]")).to_be_focused()
    page.keyboard.type("the\n")
    expect(after).to_have_text(lines())
    expect(page.locator("#counts td").nth(1)).to_have_text(str(total))
    expect(page.locator("#trend svg")).to_be_visible()
    expect(page.locator("#collocates")).to_contain_text("lamp")
    press(page, "Next →", "link")
    expect(after).to_have_text(lines(skip=30))
    page.go_back()
    expect(after).to_have_text(lines())
    page.get_by_label("Sort by").select_option("right")
    page.get_by_label("Sample").fill("5")
    press(page, "Search")
    expect(after).to_have_text(lines(sort="right", sample=5))
    page.reload()
    expect(after).to_have_text(lines(sort="right", sample=5))
    page.locator("#lines summary").click()
    expect(page.locator("#lines pre.command")).to_contain_text("the --sort right --sample 5")
    expect(page.locator("#lines pre.sql")).to_contain_text("sql/analysis/search/lines.sql")
    assert downloaded(page, "Concordance as CSV").count("\n") == 6
    assert downloaded(page, "Trend as SVG").startswith("<svg")


def test_a_pattern_has_help_and_a_parsed_text_a_sketch(visit, server):
    page = visit(server, "/search?text=parsed")
    press(page, '[pos="ADJ"]+ [pos="NOUN"]', "link")
    expect(page.locator(".lines mark")).to_have_text("old dog")
    visit(server, "/search?text=parsed&q=dog").locator("#sketch tr", has_text="old").get_by_role(
        "link", name="1"
    ).click()
    expect(page.locator(".lines mark")).to_have_text("old dog")
    visit(server, "/search?text=parsed&cql=1&q=[pos")
    expect(page.locator("#lines .failure")).to_contain_text("pattern")


def test_a_line_opens_its_place_by_keyboard_and_a_selection_its_search(visit, server):
    page = visit(server, "/search?text=lighthouse&q=the+lamp")
    page.locator(".lines a").nth(1).focus()
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.locator("#here")).to_contain_text("At dawn I put out the lamp")
    expect(page.locator("#here")).to_be_in_viewport()
    assert set(page.locator("article mark").all_inner_texts()) == {"the lamp"}
    page.wait_for_load_state()
    page.locator("#here mark").select_text()
    press(page, "Search for “the lamp”", "link")
    expect(page).to_have_title("the lamp in lighthouse · lmsql")
    expect(page.locator(".lines mark").first).to_have_text("the lamp")


def test_two_texts_and_the_groups_of_one_are_compared(visit, server):
    page = visit(server, "/compare?a=kitchen&b=lighthouse&all=1")
    expect(page.locator("#keywords caption")).to_have_text(
        ["Typical of kitchen", "Typical of lighthouse"]
    )
    assert "<h2>Findings</h2>" in downloaded(page, "the whole report")
    page.locator("#scatter svg a text").get_by_text("sea", exact=True).click()
    expect(page).to_have_title("sea in lighthouse · lmsql")
    page.go_back()
    page.wait_for_load_state()
    page.locator("[name=a]").select_option("letters")
    page.locator("[name=by]").select_option("author")
    press(page, "Compare")
    expect(page.locator("#tree svg")).to_contain_text("bob")
    press(page, "whilst", "link")
    expect(page.locator("#lines")).to_contain_text("90 matches")
    expect(page.locator("#lines h2")).to_contain_text("author is bob")


def test_a_sentence_is_shaded_and_a_word_explained(visit, server, shelf):
    page = visit(server, "/models")
    page.get_by_label("A sentence").fill("I lit the zebra")
    page.get_by_label("Perplexity on").select_option("kitchen")
    press(page, "Score")
    expect(page.locator(".shaded a")).to_have_text(["I", "lit", "the", "zebra", "<EOS>"])
    expect(page.locator(".shaded .unknown")).to_have_text("zebra")
    expect(page.locator(".shaded a").nth(2)).to_have_class("shade-0")
    perplexity = shelf.perplexity("kn", "kitchen")["perplexity"][0]
    expect(page.locator("#perplexity")).to_contain_text(f"{perplexity:.1f}")
    page.locator(".shaded .unknown").press("Enter")
    explained = shelf.prob("kn", "zebra", after="lit the", explain=True)
    expect(page.locator("#arithmetic td").last).to_have_text(explained["arithmetic"][-1])
    expect(page.locator("#next td").first).to_have_text("lamp")
    expect(page.locator(".shaded .unknown")).to_be_focused()
    page.set_viewport_size({"width": 390, "height": 700})
    for table in page.locator(":is(#surprise, #arithmetic, #perplexity) .scroll").all():
        assert table.evaluate("each => each.scrollWidth <= each.clientWidth")


def test_the_console_runs_a_query_and_cancels_another(visit, server):
    page = visit(server, "/sql")
    page.locator(".relations summary", has_text="bigrams").click()
    expect(page.locator(".relations dt:visible")).to_have_text(["corpus", "w1", "w2", "count"])
    page.locator("textarea").fill("select name, documents\nfrom corpora where name = 'letters'")
    page.locator("textarea").press("Control+Enter")
    expect(page.locator("#result td")).to_have_text(["letters", "90"])
    page.wait_for_load_state()
    page.locator("textarea").fill(ENDLESS)
    page.locator("textarea").press("Control+Enter")
    expect(page.locator("#result [role=status]")).to_contain_text("Working")
    press(page, "Cancel")
    expect(page.locator("#result .failure")).to_contain_text("Cancelled.")


def test_markup_stays_text_and_every_screen_fits_a_dark_phone(visit, server, markup):
    for path in [
        "/texts?text=letters",
        "/search?text=letters&q=onerror&by=author&sort=author",
        "/read?text=letters&q=img",
        "/compare?a=letters&by=author",
        f"/models?sentence={markup}",
        f"/sql?q=select '{markup}' as \"</textarea>{markup}\"",
    ]:
        page = visit(server, path)
        page.set_viewport_size({"width": 360, "height": 700})
        expect(page.locator(".waiting:visible")).to_have_count(0)
        expect(page.locator("main img, main script, .failure:visible")).to_have_count(0)
        assert "<img src=x onerror=alert(1)>" in page.locator("main").inner_text()
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
    page.emulate_media(color_scheme="dark")
    expect(page.locator("body")).to_have_css("background-color", "rgb(26, 26, 26)")
