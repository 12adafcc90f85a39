"""What panels show and download, without a server."""

import csv
import html
import io
import re
import shlex
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

import openpyxl
import pytest

from lmsql.core.errors import LmsqlError, UsageError, option
from lmsql.core.notices import Said
from lmsql.web import fields, tasks
from lmsql.web import tasks as downloads
from lmsql.web.rendering import render
from lmsql.web.screens import page_of
from lmsql.web.served import Served
from lmsql.web.uploads import corpus_names
from lmsql.web.views import View


@pytest.fixture
def served(shelf):
    return Served(shelf.path, shelf.limits)


def asked(address):
    parts = urlsplit(address)
    return parts.path.strip("/"), dict(parse_qsl(parts.query))


def shown(db, address, panel):
    return tasks.show(*asked(address), panel, db).decode()


def count_links(page):
    """Each number that leads to a search, with its address."""
    found = re.findall(r'<td class="number"[^>]*><a href="(/search[^"]*)">([\d,]+)</a>', page)
    assert found
    return [(int(count.replace(",", "")), html.unescape(link)) for link, count in found]


def matches(db, address):
    return int(re.search(r"<strong>(\d+) match", shown(db, address, "lines"))[1])


@pytest.mark.slow
@pytest.mark.parametrize(
    "address",
    [
        "/texts?text=letters&skip=25",
        "/search?text=lighthouse&q=the&sort=right&skip=30",
        "/search?text=parsed&q=dog",
        "/read?text=lighthouse&at=9&q=the+lamp",
        "/compare?a=letters&by=author",
        "/models?sentence=-I+lit+the&word=lit&after=<BOS>+-I+&text=kitchen",
    ],
)
def test_each_panels_command_and_sql_give_its_rows(served, shelf, cli, address):
    screen, given = asked(address)
    for panel in page_of(View(served, screen, given)).panels:
        result, section = panel.call.typed().run(served), panel.call.options.get("section")
        table = result[section] if panel.call.command == "compare" else result
        printed = cli(*shlex.split(panel.call.line(served))[1:], "--format", "json").json
        assert printed == [
            pytest.approx(row) if "marks" not in row else row for row in table.to_dicts()
        ]
        assert table.height
        if section == "findings":  # They are read off other tables, and have no SQL of their own.
            continue
        queried = served.sql(tasks.download(screen, given, panel.name, "sql", served).decode())
        if panel.name == "surprise":  # Its SQL gives the rows of its download, one for each token.
            assert queried["probability"].equals(panel.whole.run(served)["probability"])
            continue
        assert queried[:, :2].rows() == table[:, :2].rows()


@pytest.mark.parametrize(
    ("address", "panel"),
    [
        ("/search?text=lighthouse&q=the+l*&sort=left", "counts"),
        ("/search?text=letters&q=upon&by=author", "trend"),
        pytest.param("/compare?a=kitchen&b=lighthouse&all=1", "keywords", marks=pytest.mark.slow),
        ("/models?word=lamp&after=lit+the", "arithmetic"),
    ],
)
def test_a_count_leads_to_that_many_lines(served, address, panel):
    for count, link in count_links(shown(served, address, panel))[:3]:
        assert matches(served, link) == count


@pytest.mark.parametrize("tokenizer", ["words", "characters"])
def test_a_shaded_words_arithmetic_ends_in_its_probability(db, file, tokenizer):
    db.add("text", file("Mr. Li didn't go. Mr. Li did. We go."), tokenizer=tokenizer)
    db.train("model", "text", smoothing="witten-bell")
    served, sentence = (
        Served(db.path, db.limits),
        "Mr. Li didn't" if tokenizer == "words" else "e g",
    )
    page = shown(served, f"/models?sentence={sentence}", "surprise")
    links = [asked(html.unescape(each))[1] for each in re.findall(r'href="(/models\?[^"]*)"', page)]
    explained = [
        db.prob("model", each["word"], after=each["after"])["probability"][0] for each in links
    ]
    scored = db.score("model", text=sentence, by="token")["probability"]
    assert explained == pytest.approx(scored.to_list())
    for given, warns in ((links[-1], False), ({**links[-1], "p": "0.5"}, True)):
        assert (b"otherwise" in tasks.show("models", given, "arithmetic", served)) == warns


def test_a_download_has_every_line_and_no_formula(served, monkeypatch):
    def download(suffix):
        return tasks.download("search", {"text": "letters", "q": "says"}, "lines", suffix, served)

    assert len(list(csv.DictReader(io.StringIO(download("csv").decode())))) == 90
    assert "' =sum(1) and @all." in download("csv").decode()
    cells = [row[5] for row in openpyxl.load_workbook(io.BytesIO(download("xlsx"))).active.rows]
    assert {cell.data_type for cell in cells} == {"s"}
    assert " =sum(1) and @all." in [cell.value for cell in cells]
    monkeypatch.setattr(downloads, "MOST_ROWS", 89)
    with pytest.raises(LmsqlError, match="up to 89 rows"):
        download("csv")


@pytest.mark.parametrize(
    ("address", "refusal"),
    [
        ("/search?q=a&text={file}", "no text named"),
        ("/compare?a=kitchen&b={file}", "no text named"),
        ("/models?text={file}", "no text named"),
        ("/search?q=a&text=lighthose", "Did you mean 'lighthouse'"),
        ("/compare?a=letters&by=(from read_text('{file}'))", "no column named"),
        ("/search?text=letters&q=a&by=(from read_text('{file}'))", "no column named"),
        ("/search?text=letters&q=a&only=(from read_text('{file}'))=1", "has no column"),
        ("/search?text=letters&q=a&in.(from read_text('{file}'))=1", "no column named"),
        ("/models?text=kitchen&rival={file}", "no model named"),
        ("/models?train={file}", "no text named"),
        ("/models?train=kitchen&held_out={file}", "no text named"),
        ("/search?q=a&skip=-1", "must be 0 or more, not -1"),
        ("/search?q=a&sample=few", "“Sample” takes a whole number"),
        ("/models?sentence=" + "a" * 2001, "up to 2,000"),
        ("/sql?q=" + "a" * 50_001, "up to 50,000"),
    ],
    ids=lambda each: each[:40],
)
def test_an_address_names_only_what_is_stored(served, file, address, refusal):
    with pytest.raises(LmsqlError, match=refusal):
        shown(served, address.format(file=file("a private file")), "lines")


def test_a_message_names_a_field_by_its_label_and_a_download_for_the_rest(served):
    advice = f"{option('all', True)} lists them, and {option('min_count', 2)} fewer."
    assert fields.with_labels(advice, "keywords") == (
        "“Include words that are not significant” lists them, and the command line's “min count” "
        "set to 2 fewer."
    )
    assert "A download shows them all." in shown(served, "/texts?text=lighthouse", "words")
    with pytest.raises(UsageError, match="“Order” must be from 1 to 10, not 11"):
        View(served, "train", {"order": "11"}).value("train.order")


@pytest.mark.parametrize(
    ("address", "field"),
    [
        ("/texts", '<option value="line">line</option>'),
        ("/texts?text=letters", '<option value="block">block</option>'),
        ("/search?sort=left", '<option value="left" selected>words before</option>'),
        ("/read?at=7", 'min="1" step="any" value="7" placeholder="1" name="sentence"'),
        ("/compare", '<option value="" selected>word</option>'),
        ("/models", 'min="1" max="10" step="any" placeholder="3" name="order"'),
    ],
)
def test_a_field_has_the_declared_choices_bounds_and_default(served, address, field):
    view = View(served, *asked(address))
    frame = {"key": "", "writing": [], "said_at_start": Said(), "title": "", "panels": {}}
    frame |= {"asked": view, "refusal": None, "exports": page_of(view).exports}
    page = render(view.screen, view=view, screen=view.screen, **frame, **page_of(view).context)
    assert field in page


def test_each_label_is_of_a_declared_parameter_and_on_a_form():
    templates = Path(fields.__file__).with_name("templates").glob("*.html")
    forms = "".join(each.read_text("utf-8") for each in templates)
    used = set(re.findall(r'(?:label|field)\("(\w+\.\w+)"', forms))
    assert all(fields.declared(each) for each in used)
    assert {fields.label(each) for each in used} | {"Query"} == set(fields.LABELS.values())


def test_the_console_shows_values_that_python_cannot_hold(served):
    assert "infinity" in shown(served, "/sql?q=select 'infinity'::timestamp as \"^a$\"", "result")


def test_files_get_names_that_differ():
    sources = ["a/Vol. 1.txt", "b/vol 1.txt.gz", "c/Война и мир.epub", "?.txt", "gutenberg:84"]
    assert corpus_names(sources) == ["Vol-1", "vol-1-2", "Война-и-мир", "text", "gutenberg-84"]
