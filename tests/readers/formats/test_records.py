"""Files of many records: web archives, Nexis downloads and WikiExtractor's output."""

import gzip
import json
import re
import zipfile
from datetime import date, datetime

import docx
import pytest

from lmsql.core.errors import LmsqlError
from lmsql.readers.formats import content


def warc(body, kind="conversion", page="a"):
    body = body.encode() if isinstance(body, str) else body
    head = (
        f"WARC/1.0\r\nWARC-Type: {kind}\r\nWARC-Target-URI: http://tea.example/{page}\r\n"
        f"WARC-Date: 2020-05-06T07:08:09Z\r\nWARC-Record-ID: <urn:x:{page}>\r\n"
        f"Content-Length: {len(body)}\r\n\r\n"
    )
    return head.encode() + body + b"\r\n\r\n"


def response(body, *headers, status="200 OK", page="a"):
    head = "\r\n".join([f"HTTP/1.1 {status}", *headers, "", ""])
    return warc(head.encode() + body, "response", page)


PAGES = [warc("We like tea.\nSo do you.", page="a"), warc("Café soup.", page="b")]
PAGES.append(warc("Bread is dry.", page="c"))
WET = warc("software: x", "warcinfo") + b"".join(PAGES)

OLD = """Download Request: All Documents
Terms: tea

                  1 of 2 DOCUMENTS

                    The Daily Pot

                 May 6, 2020 Wednesday
                    Late Edition

Tea is
dear

BYLINE: Ann Lee

LENGTH: 9 words

We like tea.

SUBJECT: that was his word.

ANN: So do you.

GRAPHIC: A pot

LOAD-DATE: May 7, 2020

               Copyright 2020 The Daily Pot
                   All Rights Reserved

                  2 of 2 DOCUMENTS

                    The Daily Pot

                 June 1, 2021 Tuesday

Soup

LENGTH: 3 words

Soup is hot.

LOAD-DATE: June 2, 2021
"""
OLD_TEXTS = ["We like tea.\n\nSUBJECT: that was his word.\n\nANN: So do you.", "Soup is hot."]
COVER = "Date and Time: May 9, 2022|Job Number: 1|Documents (2)|1. Tea is dear|Search Terms: tea|"
NEW = (
    "Tea is dear|The Daily Pot|May 6, 2020 Wednesday|Late Edition|Copyright 2020 The Daily Pot|"
    "Section:\xa0NEWS|Length:\xa06 words|Byline:\xa0Ann Lee|Body|We like tea.|Subject: us.|Graphic|"
    "A pot|Classification|Language:\xa0ENGLISH|Load-Date:\xa0May 7, 2020|End of Document|"
    "Soup|The Daily Pot|June 1, 2021 Tuesday|Copyright 2021|Length:\xa03 words|Body|Soup is hot.|"
    "Load-Date:\xa0June 2, 2021|End of Document"
)
WIKI = (
    '<doc id="7" url="https://w.example/?curid=7" title="The "Pot" &amp; Co">\nThe "Pot" &amp; Co\n'
    '\nWe like tea & soup.\nSo do you.\n\n</doc>\n<doc id="9" url="u" title="Soup">\nSoup\n\n'
    "Soup is hot.\n</doc>\n"
)


def texts_of(loaded):
    return [loaded.text_of(each) for each in loaded.documents["document"]]


@pytest.fixture
def saved(tmp_path):
    def save(data, name):
        (path := tmp_path / name).write_bytes(data.encode() if isinstance(data, str) else data)
        return path

    return save


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.warc.wet", WET),
        ("a.warc.wet.gz", b"".join(map(gzip.compress, PAGES))),
        ("a.warc.gz", gzip.compress(WET)),
        ("a.txt", WET),
        ("a.gz", gzip.compress(WET)),
        ("a.wet", b"\xef\xbb\xbf" + WET.replace(b"\r\n", b"\n")),
        ("a.wet", WET.replace(b"\r\n", b"\n").replace(b"\n", b"\r\n")),
    ],
    ids=["plain", "gzip by record", "gzip whole", "as text", "gzip alone", "LF", "CR LF"],
)
def test_each_page_of_a_wet_file_is_a_document(read, saved, shrink, name, data):
    shrink(7, 1000)
    loaded = read(saved(data, name))
    assert texts_of(loaded) == ["We like tea.\nSo do you.", "Café soup.", "Bread is dry."]
    first = ("urn:x:a", "http://tea.example/a", datetime(2020, 5, 6, 7, 8, 9))
    assert loaded.documents.select("id", "url", "date").row(0) == first


def test_a_page_may_quote_a_record(read, saved):
    quoting = "A record:\n" + PAGES[0].decode()
    assert texts_of(read(saved(warc(quoting) + PAGES[2], "a.wet"))) == [quoting, "Bread is dry."]


def test_responses_give_the_text_that_a_browser_shows(read, saved, told):
    page = "<title>Pot</title><nav>Home</nav><p>Café tea.</p>"
    packed, html = gzip.compress(page.encode()), "Content-Type: text/html"
    chunked = b"%x\r\n%s\r\n0\r\n\r\n" % (len(packed), packed)
    records = [
        warc("GET / HTTP/1.1\r\n\r\n", "request"),
        response(page.encode("cp1252"), f"{html}; charset=ISO-8859-1"),
        response(chunked, html, "Content-Encoding: gzip", "Transfer-Encoding: chunked"),
        response("<meta charset='koi8-r'><p>Чай.".encode("koi8-r"), html),
        response(b"<p>Not found", html, status="404 Not Found"),
        response(b"\x89PNG\0", "Content-Type: image/png"),
    ]
    loaded = read(saved(b"".join(records), "a.warc"))
    assert texts_of(loaded) == ["Café tea.", "Café tea.", "Чай."]
    assert loaded.documents["title"].to_list() == ["Pot", "Pot", None]


def test_skipped_records_are_counted_by_their_cause(read, saved, told):
    records = [
        PAGES[0],
        *(response(b"<p>No", status=each) for each in ("404 Not Found", "301 Moved", "500 Oops")),
        response(b"\x89PNG\0", "Content-Type: image/png"),
        response(b"p {}", "Content-Type: text/css"),
        warc("HTTP/1.1 200 OK\r\n\r\n", "revisit"),
        warc("GET / HTTP/1.1\r\n\r\n", "request"),
    ]
    read(saved(b"".join(records), "a.warc"))
    assert re.findall(r"Skipped (\d) records? of \S+, for (\w+ \w+)", told.text) == [
        ("3", "an HTTP"),
        ("2", "content that"),
        ("1", "a revisit"),
    ]


ZIPPED = [gzip.compress(each) for each in PAGES]
CUT = {
    "at the end": ("a.wet", b"".join(PAGES)[:-9], "Record 3 .*tea.example/c.* cut short", 2),
    "in the middle": ("a.wet", PAGES[0][:-12] + PAGES[1] + PAGES[2], "Record 1 .* cut short", 2),
    "in a header": ("a.wet", PAGES[0] + PAGES[1][:40], "Record 2 .* cut short", 1),
    "in gzip": ("a.wet.gz", b"".join(ZIPPED)[:-20], "Record 3 .* cut short", 2),
    "in gzip's header": ("a.wet.gz", ZIPPED[0] + ZIPPED[1][:5], "Record 2 .* cut short", 1),
    "a bad byte": ("a.wet", PAGES[0] + warc(b"Caf\xe9"), "Record 2 .* has bytes", 1),
    "old Nexis": ("a.txt", OLD[:-32], "Line 31 .* cut short", 1),
    "Nexis Uni": ("a.txt", NEW.replace("|", "\n")[:-45], "Line 18 .* cut short", 1),
    "an article's end": ("wiki_00", WIKI[:-10], "Line 8 .* cut short", 1),
    "an article's middle": ("wiki_00", WIKI.replace("</doc>\n", "", 1), "Line 1 .* cut short", 1),
}


@pytest.mark.parametrize(("name", "data", "fault", "whole"), CUT.values(), ids=CUT)
def test_a_broken_record_is_named_and_may_be_set_aside(db, saved, told, name, data, fault, whole):
    path = saved(data, name)
    with pytest.raises(LmsqlError, match=f"{fault}.*rejected"):
        db.add("a", path)
    assert db.list().is_empty()
    assert db.add("a", path, rejected=path.with_name("bad.txt"))["documents"][0] == whole
    assert "Set 1 broken record aside" in told.text
    assert path.with_name("bad.txt").read_bytes().strip() in (
        path.read_bytes() if name != "a.wet.gz" else b"".join(PAGES)
    )


def test_a_record_past_the_limit_is_refused(read, saved, monkeypatch):
    monkeypatch.setattr(content, "WHOLE_BYTES", 1000)
    with pytest.raises(LmsqlError, match="a record holds more than"):
        read(saved(warc("tea " * 1000), "a.wet"))


def as_docx(path, paragraphs):
    document = docx.Document()
    for each in paragraphs:
        document.add_paragraph(each)
    document.save(path)
    return path


def assert_articles(loaded):
    about = loaded.documents.select("title", "publication", "date", "author", "load_date").rows()
    assert about == [
        ("Tea is dear", "The Daily Pot", date(2020, 5, 6), "Ann Lee", date(2020, 5, 7)),
        ("Soup", "The Daily Pot", date(2021, 6, 1), None, date(2021, 6, 2)),
    ]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_the_old_nexis_text_gives_an_article_a_document(load, end, encoding):
    loaded = load(OLD.replace("\n", end).encode(encoding))
    assert texts_of(loaded) == OLD_TEXTS
    assert_articles(loaded)


def test_so_does_the_oldest_which_labels_the_headline_and_the_text(load):
    loaded = load(
        OLD.replace("Tea is\n", "HEADLINE: Tea is\n").replace("We like", "BODY:\nWe like")
    )
    assert texts_of(loaded) == OLD_TEXTS
    assert_articles(loaded)


def test_so_does_the_same_in_word(read, tmp_path):
    loaded = read(as_docx(tmp_path / "a.docx", OLD.strip().split("\n\n")))
    assert texts_of(loaded) == OLD_TEXTS
    assert_articles(loaded)


@pytest.mark.parametrize("cover", ["", COVER], ids=["bare", "with a cover"])
@pytest.mark.parametrize("kind", ["DOCX", "zip", "rtf", "txt"])
def test_nexis_uni_gives_an_article_a_document(read, saved, tmp_path, kind, cover):
    paragraphs = (cover + NEW).split("|")
    if kind == "rtf":
        path = saved("{\\rtf1 " + "\\par ".join(paragraphs).replace("\xa0", "\\~") + "}", "a.rtf")
    elif kind == "txt":
        path = saved("\n\n".join(paragraphs), "a.txt")
    else:
        path = as_docx(tmp_path / "a.DOCX", paragraphs)
    if kind == "zip":
        with zipfile.ZipFile(path := tmp_path / "a.zip", "w") as archive:
            archive.write(tmp_path / "a.DOCX", "a.DOCX")
    loaded = read(path)
    assert texts_of(loaded) == ["We like tea.\n\nSubject: us.", "Soup is hot."]
    assert_articles(loaded)


@pytest.mark.parametrize(
    "written",
    [
        *["6 May 2020", "Wednesday, May 6, 2020", "Mittwoch 6. Mai 2020", "mercredi 6 mai 2020"],
        *["6 mei 2020 woensdag", "miércoles, 6 de mayo de 2020", "6 maggio 2020", "06.05.2020"],
        *["2020-05-06", "MAY 6, 2020, Wednesday", "martedì 6 maggio 2020"],
    ],
)
def test_an_article_is_dated_in_other_locales(load, written):
    assert_articles(load(OLD.replace("May 6, 2020 Wednesday", written)))


def test_a_date_that_could_be_two_is_left_out_with_a_warning(load, told):
    loaded = load(OLD.replace("May 6, 2020 Wednesday", "05/06/2020"))
    assert loaded.documents.select("title", "date").row(0) == ("Tea is dear", None)
    assert "no date that can be read in 1 record" in told.text


def test_wikiextractor_gives_an_article_a_document(read, saved):
    loaded = read(saved(gzip.compress(WIKI.encode()), "wiki_00.gz"))
    assert texts_of(loaded) == ["We like tea & soup.\n\nSo do you.", "Soup is hot."]
    assert loaded.documents.select("id", "title").rows() == [("7", 'The "Pot" & Co'), ("9", "Soup")]


@pytest.mark.parametrize(
    "prose",
    [
        "WARC/1.0 is how a record opens.\nWARC-Type: then names its kind.\n",
        "On archives\n\nWARC/1.0\nWARC-Type: response\nWARC-Record-ID: <a>\n\nSo it opens.\n",
        "He had read\n3 of 12 documents\nwhen she came.\n\nNote: he read no more.\nLength: none.\n",
        "Body\n\nIt was found at dawn.\n\nSection: the first.\n",
    ],
)
def test_prose_is_not_taken_for_records(load, told, tmp_path, read, prose):
    assert texts_of(load(prose)) == [prose]
    assert read(as_docx(tmp_path / "a.docx", prose.split("\n"))).documents.height == 1
    assert not told.text


def test_a_pipe_gets_a_warning_that_names_the_format(cli):
    assert "--input-format warc" in cli("add", "a", "-", stdin=WET.decode()).err
    named = cli("add", "b", "-", "--input-format", "warc", "--format", "json", stdin=WET.decode())
    assert named.json[0]["documents"] == 3


def test_so_does_one_that_is_filtered(tea, cli):
    tea.train("m", "tea", order=2)
    assert "--input-format warc" in cli("filter", "m", "-", stdin=WET.decode()).err


def test_filter_passes_records_on_as_json_lines(tea, saved, tmp_path):
    tea.train("m", "tea", order=2)
    kept, rejected = tmp_path / "kept.jsonl", tmp_path / "rejected.txt"
    sources = saved(b"".join(PAGES)[:-9], "a.wet"), saved(WIKI, "wiki_00")
    with pytest.raises(LmsqlError, match=r"Record 3 .* cut short"):
        tea.filter("m", sources, output=kept)
    assert tea.filter("m", sources, output=kept, rejected=rejected).row(0) == (5, 4, 1, 1)
    first, *_, last = map(json.loads, kept.read_text().splitlines())
    assert (first["url"], first["date"]) == ("http://tea.example/a", "2020-05-06T07:08:09")
    assert (last["title"], last["text"]) == ("Soup", "Soup is hot.")
    assert last["perplexity"] > 1
    assert rejected.read_bytes() == PAGES[2][:-9] + b"\n"
