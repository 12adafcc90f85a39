"""Read: pages, contents, verse, speakers and matches; and in a browser, the reader's place."""

import html
import re
from urllib.parse import parse_qsl, urlsplit

import pytest
from workbench import serving

import lmsql
from lmsql.core.errors import LmsqlError
from lmsql.web import reading, tasks
from lmsql.web.fields import with_labels
from lmsql.web.served import Served
from lmsql.web.typesetting import Paragraph, wrapped_at
from lmsql.web.views import fields_of

PROSE = """It was on a dreary night of November that I beheld the accomplishment
of my toils. With an anxiety that almost amounted to agony, I collected
the instruments of life around me, that I might infuse a spark of being
into the _lifeless thing_ that lay at my feet."""
STANZA = """Like one who, on a lonely road,
  Doth walk in fear and dread.
And turns no more his head."""
FILLER = "We walked on. The road was long. Nobody spoke a word.\n\n"
NOVEL = "".join(
    f"{heading}\n\n{body}\n\n{FILLER * length}"
    for heading, body, length in [
        ("Letter 1", "Dear sister.", 12),
        ("Chapter 1", "I saw a fiend. A fiend, a fiend!", 100),
        ("Chapter 2", f"{PROSE}\n\n{STANZA}\n\nHe fled. Élise's fiend wept.", 20),
    ]
)
SCENE = "<sp><speaker>{}</speaker><l>Now, fair one.</l><l>Draws on apace.</l></sp>"
PLAY = (
    '<TEI xmlns="http://www.tei-c.org/ns/1.0"><text><body>'
    + "".join(
        f'<div type="act" n="{act}"><div type="scene" n="1">'
        f"{SCENE.format('Puck')}{SCENE.format('Fairy')}</div></div>"
        for act in (1, 2)
    )
    + "</body></text></TEI>"
)
ADDRESSES = "date,president,party,text\n" + "".join(
    f"{year}-03-04,{name},{party},{'The union is strong. ' * 40}\n"
    for year, name, party in [
        (1790, "Washington", "None"),
        (1861, "Lincoln", "Republican"),
        (1885, "Cleveland", "Democratic"),
        (1889, "Harrison", "Republican"),
        (1893, "Cleveland", "Democratic"),
    ]
)


@pytest.fixture(scope="module")
def books(tmp_path_factory):
    folder = tmp_path_factory.mktemp("read")
    for name, content in {"novel.txt": NOVEL, "play.xml": PLAY, "talks.csv": ADDRESSES}.items():
        (folder / name).write_text(content, "utf-8")
    db = lmsql.connect(folder / "warehouse")
    db.add("novel", folder / "novel.txt", chapters=True)
    db.add("whole", folder / "novel.txt")
    db.add("turns", folder / "play.xml", turns=True)
    db.add("play", folder / "play.xml")
    db.add("talks", folder / "talks.csv")
    db.subset("talks", "gop", where="party = 'Republican'")
    db.subset("novel", "roads", where="contains(text, 'road')", by="sentence")
    db.add("many", [{"title": f"Note {k}", "text": "Tea. More tea."} for k in range(1, 1001)])
    return Served(db.path, db.limits)


class Shown:
    def __init__(self, db, address, screen="read", panel="passage"):
        given = fields_of(parse_qsl(urlsplit(address).query))
        self.db, self.html = db, tasks.show(screen, given, panel, db).decode()

    def all(self, pattern):
        found = re.findall(pattern, self.html, re.DOTALL)
        return [" ".join(html.unescape(re.sub("<[^>]*>", "", each)).split()) for each in found]

    def link(self, attribute):
        return next(iter(self.all(f'{attribute} href="([^"]*)"')), None)

    def follow(self, attribute):
        return (address := self.link(attribute)) and Shown(self.db, address)

    @property
    def sentences(self):
        return [*dict.fromkeys(map(int, self.all(r'data-sentence="(\d+)"')))]

    @property
    def headings(self):
        return self.all("<h3[^>]*>(.*?)</h3>")

    @property
    def contents(self):
        return self.all("<li>(.*?)</li>")


def pages(first, rel):
    return [first, *pages(first.follow(f'rel="{rel}"'), rel)] if first else []


@pytest.mark.parametrize("text", ["novel", "whole"])
def test_a_book_is_paged_by_its_own_chapters_however_it_is_stored(books, text):
    onward = pages(Shown(books, f"?text={text}"), "next")
    assert [each.headings for each in onward] == [
        *(["Letter 1"], ["Chapter 1"], ["Chapter 1 continued"], ["Chapter 2"])
    ]
    assert onward[0].contents == ["Letter 1", "Chapter 1", "Chapter 2"]
    assert [k for each in onward for k in each.sentences] == [*books.read(text, top=0)["sentence"]]
    assert onward[2].all('<p dir="auto">(.*?)</p>')[0] == FILLER.strip()
    back = pages(onward[-1], "prev")
    assert [each.sentences for each in back[::-1]] == [each.sentences for each in onward]
    assert Shown(books, f"?text={text}&at=300").sentences == onward[2].sentences


@pytest.mark.parametrize("chosen", ["text=talks:gop", "text=talks&in.party=Republican"])
def test_paging_stays_among_the_chosen_documents_and_says_what_each_is(books, chosen):
    onward = pages(Shown(books, f"?{chosen}"), "next")
    names = ["1861-03-04, Lincoln", "1889-03-04, Harrison"]
    assert [each.headings[0] for each in onward] == onward[0].contents == names
    assert onward[0].all('<summary dir="auto">(.*?)<') == ["party Republican"]
    assert "Lincoln" in onward[0].all("<dd[^>]*>(.*?)</dd>")
    assert (onward[0].link('rel="prev"'), onward[1].link('rel="prev"')[-2:]) == (None, "41")
    beyond = Shown(books, f"?{chosen}&sentence=9999")
    assert beyond.headings == names[1:]
    assert "so this opens at sentence 160" in beyond.html


def test_a_part_of_sentences_shows_where_text_is_left_out(books):
    shown = Shown(books, "?text=novel:roads")
    assert shown.all("<p [^>]*>(.*?)</p>")[1:4] == [
        "The road was long.",
        "[…]",
        "The road was long.",
    ]


def test_a_texts_page_opens_the_chapter_that_it_names(books):
    listed = Shown(books, "?text=novel", "texts", "documents")
    (address,) = listed.all('href="([^"]*)">Chapter 2<')
    assert Shown(books, address).headings == ["Chapter 2"]


def test_long_contents_keep_near_the_place_and_can_be_searched(books):
    shown = Shown(books, "?text=many&document=525")
    assert (shown.headings[0], shown.headings[-1]) == ("Note 501", "Note 550")
    assert shown.contents[:2] + shown.contents[-1:] == ["↑ 375 earlier", "Note 376", "↓ 325 later"]
    assert len(shown.contents) == reading.MOST_LISTED + 2
    assert Shown(books, "?text=many&find=999+NOTE").contents == ["Note 999"]


@pytest.mark.parametrize("text", ["turns", "play"])
def test_a_play_has_its_scenes_speakers_and_lines(books, text):
    shown = Shown(books, f"?text={text}")
    assert shown.contents == shown.headings == ["Act 1, Scene 1", "Act 2, Scene 1"]
    assert shown.all('speaker"[^>]*>(.*?)<') == ["Puck", "Fairy"] * 2
    assert shown.all('class="line[^>]*>(.*?)\n') == ["Now, fair one.", "Draws on apace."] * 4


def test_a_stanza_keeps_its_lines_beside_prose_that_flows(books):
    shown = Shown(books, "?text=novel&document=3")
    assert shown.all('class="line[^>]*>(.*?)\n') == [each.strip() for each in STANZA.split("\n")]
    assert shown.all('line indent-(.)"') == ["0", "1", "0"]
    assert shown.all("<i>(.*?)</i>") == ["lifeless thing"]


@pytest.mark.parametrize(
    ("written", "lines"),
    [
        (PROSE, 1),
        (PROSE.replace("\n", "\r\n"), 1),
        (f"THESEUS.\n{PROSE}", 2),
        ("Once upon a midnight dreary, while I pondered, weak and weary,\n" * 4, 4),
        ("so much depends\nupon\na red wheel\nbarrow", 4),
        ("床前明月光，\n疑是地上霜。", 2),
        ("混沌未分天地亂，茫茫渺渺無人見。自從盤古破鴻濛，開闢從茲清濁辨。\n" * 3, 1),
        ("על חוף הים\nישבתי לבדי", 2),
        (f"{' '.join(PROSE.split())}\n" * 2, 2),
    ],
)
def test_line_breaks_are_kept_unless_they_only_wrap(written, lines):
    paragraph = Paragraph.of([{"sentence": 1, "gap": "", "text": written.strip()}])
    assert len(paragraph.lines(wrapped_at([paragraph]), [])) == lines


def test_matches_are_stepped_through_and_their_count_opens_their_lines(books):
    shown, steps = Shown(books, "?text=novel&q=fiend"), []
    lines = Shown(books, shown.all('href="(/search[^"]*)"')[0], "search", "lines")
    while shown:
        steps.append(shown.all('aria-label="Matches">.*?<span>(.*?)</span>')[0])
        last, shown = shown, shown.follow('"Next match"')
    assert steps == ["4 matches", "1 of 4 matches", "2 to 3 of 4 matches", "4 of 4 matches"]
    assert len(lines.all("<mark>(.*?)</mark>")) == 4
    assert last.all("<mark>(.*?)</mark>") == ["fiend"]
    assert last.follow('"Previous match"').all('id="here">(.*?)</span>') == ["A fiend, a fiend!"]


@pytest.mark.parametrize(
    ("marked", "said"), [("q=fiiend", "Did you mean 'fiend'?"), ("q=[pos&cql=1", "ends too soon")]
)
def test_a_mark_that_finds_nothing_says_why_beside_the_text(books, marked, said):
    shown = Shown(books, f"?text=novel&{marked}")
    assert said in shown.all('id="matches">(.*?)</p>')[0]
    assert shown.headings == ["Letter 1"]


def test_a_phrase_is_marked_over_a_sentences_end(books):
    shown = Shown(books, "?text=novel&document=2&q=fiend.+A+fiend&across=1")
    assert shown.all("<mark>(.*?)</mark>") == ["fiend.", "", "A fiend"]


def test_a_model_is_scored_on_the_chosen_documents(db, file):
    db.add("c", file("side,text\nred,We like tea tea.\nblue,Soup is hot. Tea too.\n", "c.csv"))
    db.train("m", "c", smoothing="witten-bell")
    served, asked = Served(db.path, db.limits), "?model=m&text=c&in.side=red"
    figure = db.perplexity("m", "c", where="side = 'red'")["perplexity"][0]
    cells = Shown(served, asked, "models", "perplexity").all("<td[^>]*>(.*?)</td>")
    assert (float(cells[0]), cells[2]) == (pytest.approx(figure, abs=0.05), "6")
    (address,) = Shown(served, asked, "models", "costliest").all('href="([^"]*)">2<')
    assert len(Shown(served, address, "search", "lines").all("<mark>(.*?)</mark>")) == 2


def test_a_models_counts_open_lines_by_its_own_unit(db, file):
    db.add("c", file("The cat, sat. The cats sit. The cat sits. A b c d e f g h i j."))
    db.train("m", "c", smoothing="mle", unit="lemma", punctuation="drop")
    served = Served(db.path, db.limits)
    shown = Shown(served, "?model=m&word=sit&after=the+cat", "models", "arithmetic")
    address = shown.all('href="([^"]*)">3<')[-1]
    lines = Shown(served, address, "search", "lines").all("<mark>(.*?)</mark>")
    assert lines == ["The cat, sat", "The cats sit", "The cat sits"]
    assert "there are more" not in Shown(served, "?model=m&sentence=The", "models", "next").html
    db.add("c", file("The cat sat.", "more.txt"), append=True)
    assert "/search" not in Shown(served, "?model=m&word=sit", "models", "arithmetic").html


def test_a_query_on_a_damaged_text_advises_no_command(tea):
    next(tea.path.glob("data/*/sentences*.parquet")).write_bytes(b"damaged")
    with pytest.raises(LmsqlError) as refusal:
        Shown(Served(tea.path, tea.limits), "?q=from sentences", "sql", "result")
    assert with_labels(refusal.value.message).endswith("or “Remove” and make it again.")


@pytest.fixture(scope="module")
def running(books):
    with serving(books) as server:
        yield server


@pytest.fixture(params=[1280, 390])
def page(request, browser, running):
    """At the novel's start, in a browser that has read nothing."""
    with browser.new_context(viewport={"width": request.param, "height": 700}) as context:
        page, faults = context.new_page(), []
        page.set_default_timeout(60_000)
        page.on("pageerror", lambda error: faults.append(error.message))
        page.goto(f"{running.origin}/read?text=novel&key={running.key}")
        yield page
    assert faults == []


@pytest.fixture
def expect():
    checking = pytest.importorskip("playwright.sync_api").expect
    checking.set_options(timeout=60_000)
    return checking


def unfold(page):
    page.locator(".leaf").wait_for()
    page.wait_for_load_state()
    if page.locator("#tools > summary").is_visible():
        page.locator("#tools > summary").click()


@pytest.mark.slow
@pytest.mark.xdist_group("workbench")
def test_the_place_outlasts_mark_reload_and_another_screen(page, expect):
    def is_at_the_place():
        expect(place).to_be_in_viewport()
        assert place.bounding_box()["y"] < 120

    start, place = page.url, page.locator('[data-sentence="132"]')
    unfold(page)
    page.get_by_role("link", name="Chapter 1").click()
    expect(page.locator("h3")).to_have_text("Chapter 1")
    page.wait_for_load_state()
    place.evaluate("each => each.scrollIntoView()")
    page.wait_for_url(re.compile("sentence=132"))
    page.reload()
    is_at_the_place()
    unfold(page)
    page.get_by_label("Mark", exact=True).fill("fiend")
    page.keyboard.press("Enter")
    expect(page.locator("#matches")).to_contain_text("4 matches")
    is_at_the_place()
    page.get_by_role("link", name="Search", exact=True).dispatch_event("click")
    expect(page).to_have_title("Search · lmsql")
    page.wait_for_load_state()
    page.get_by_role("link", name="Read", exact=True).click()
    is_at_the_place()
    assert "sentence=132" in page.url
    page.goto(f"{start}&sentence=132&q=fiend")
    for which in ("Next match", "Previous match"):
        page.get_by_role("link", name=which).press("Enter")
        expect(page.locator("#here")).to_contain_text("wept" if "Next" in which else "A fiend")
        expect(page.locator("#here")).to_be_in_viewport()
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    page.goto(start)
    expect(page.locator("h3")).to_have_text("Letter 1")


SELECT = """([first, last]) => {
    const walker = document.createTreeWalker(document.querySelector(".leaf"), NodeFilter.SHOW_TEXT);
    const nodes = [];
    while (walker.nextNode()) nodes.push(walker.currentNode);
    const [a, b] = [first, last].map((words) => nodes.find((node) => node.data.includes(words)));
    const [start, end] = [a.data.indexOf(first), b.data.indexOf(last) + last.length];
    getSelection().setBaseAndExtent(a, start, b, end);
}"""


@pytest.mark.slow
@pytest.mark.xdist_group("workbench")
@pytest.mark.parametrize("page", [1280], indirect=True)
def test_selected_words_find_their_matches(page, expect):
    chapter = f"{page.url}&document=3"
    for ends, words in [
        (["lise", "lise"], "Élise's"),
        (["led.", "Éli"], "fled. Élise's"),
        (["lifeless", " that lay"], "lifeless thing_ that lay"),
    ]:
        page.goto(chapter)
        unfold(page)
        page.evaluate(SELECT, ends)
        page.get_by_role("link", name=f"Search for “{words}”").click()
        expect(page.locator(".lines mark")).to_have_text([words])
