import sys
import zipfile
from collections import Counter
from itertools import pairwise

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from reportlab.pdfgen.canvas import Canvas

from lmsql.core.errors import LmsqlError
from lmsql.readers.formats import content

AFTER_THE = [("same", 62), ("most", 56), ("cottage", 41), ("sun", 39), ("first", 35)]


@pytest.fixture
def epub(tmp_path):
    def epub(**further):
        files = {
            "META-INF/container.xml": '<container><rootfile full-path="o/p.opf"/></container>',
            "o/p.opf": """<package><title>Tea</title><creator>Ann</creator>
                <item id="a" href="a.xhtml"/><item id="b" href="b%20c.xhtml"/>
                <item id="n" href="n.xhtml" properties="nav"/>
                <itemref idref="n"/><itemref idref="b"/><itemref idref="a"/></package>""",
            "o/a.xhtml": "<p>Second</p>",
            "o/b c.xhtml": '<?xml version="1.0"?><html><head><title/></head><p>Café</p></html>',
            "o/n.xhtml": "<p>Contents</p>",
            **{f"META-INF/{name}.xml": text for name, text in further.items()},
        }
        with zipfile.ZipFile(tmp_path / "a.epub", "w") as archive:
            for name, text in files.items():
                archive.writestr(name, text)
        return tmp_path / "a.epub"

    return epub


@pytest.fixture
def pdf(tmp_path):
    """Each page is a list of lines, 14 points apart."""

    def pdf(*pages, **options):
        canvas = Canvas(str(tmp_path / "a.pdf"), **options)
        for lines in pages:
            for row, line in enumerate(lines):
                canvas.drawString(72 + 20 * line.startswith("\t"), 750 - 14 * row, line.strip())
            canvas.showPage()
        canvas.save()
        return tmp_path / "a.pdf"

    return pdf


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("<title>T</title><style>p{}</style><p>One<script>x<y</script><p>Two", "One\n\nTwo"),
        ("<nav><p>Home</nav><div role=navigation>Up</div>One<p hidden>No</p>", "One"),
        ("<p><b>W</b>ord &amp;\n  <i>more</i><!-- no --><br>line", "Word & more\nline"),
        ("<table><tr><td>a<td>b</table><ul><li>c<li>d</ul>", "a\n\nb\n\nc\n\nd"),
        ("<pre>a\n  b</pre>c\nd", "a\n  b\n\nc d"),
        ("<p>wo<span class='pagenum'>[7]</span>rd", "word"),
        ("<html><head><title>T</title><main>One</main></html><p>Two", "One\n\nTwo"),
        ("<font>" * 500 + "deep", "deep"),
    ],
)
def test_html_gives_the_text_that_a_reader_sees(read, file, markup, text):
    assert read(file(markup, "a.html")).text_of(1) == text


@pytest.mark.parametrize("line_end", ["\r\n", "\r"])
def test_markdown_loses_its_marks_and_keeps_its_title(read, file, line_end):
    text = '---\ntitle: "Tea"\nauthor: Ann\n---\n# Head\nA **b** [c](http://d.org)\ne\n\n- f\n- g'
    loaded = read(file(text.replace("\n", line_end), "a.md"))
    assert loaded.text_of(1) == "Head\n\nA b c\ne\n\nf\n\ng"
    assert loaded.documents.select("title", "author").row(0) == ("Tea", "Ann")


def test_an_epub_is_read_in_the_order_of_its_spine(read, epub):
    loaded = read(epub())
    assert loaded.text_of(1) == "Café\n\nSecond"
    assert loaded.documents.select("title", "author").row(0) == ("Tea", "Ann")


def test_a_locked_epub_is_named(read, epub):
    with pytest.raises(LmsqlError, match=r"a\.epub: it is locked with DRM"):
        read(epub(encryption='<e><CipherReference URI="o/a.xhtml"/></e>'))


def test_docx_keeps_tables_insertions_and_headings(read, tmp_path):
    document = docx.Document()
    document.add_heading("Dawn")
    changed = document.add_paragraph("Green ")._p
    changed.append(parse_xml(f"<w:ins {nsdecls('w')}><w:r><w:t>tea</w:t></w:r></w:ins>"))
    changed.append(parse_xml(f"<w:del {nsdecls('w')}><w:r><w:delText>x</w:delText></w:r></w:del>"))
    document.add_table(1, 1).cell(0, 0).text = "Cell"
    document.add_heading("Dusk")
    document.add_paragraph("End")
    document.save(tmp_path / "a.docx")
    assert read(tmp_path / "a.docx").text_of(1) == "Dawn\n\nGreen tea\n\nCell\n\nDusk\n\nEnd"
    assert read(tmp_path / "a.docx", chapters=True).text_of(2) == "Dusk\n\nEnd"


def test_pdf_paragraphs_survive_and_broken_words_are_mended(read, pdf):
    lines = [
        "It is well known that a cot-",
        "tage is well-",
        "known.",
        "",
        "Two is",
        "it.",
        "\tThree.",
    ]
    assert read(pdf(lines)).text_of(1) == (
        "It is well known that a cottage is well-known.\n\nTwo is\nit.\n\nThree."
    )


def test_a_sentence_crosses_pdf_pages_without_their_heads_and_numbers(read, pdf):
    pages = [["A Book", "", "one", "two", "three", "four", "", str(page)] for page in (1, 2, 3)]
    assert read(pdf(*pages)).forms == [["one", "two", "three", "four"] * 3]


def test_a_pdf_without_text_or_with_a_password_is_named(read, pdf):
    with pytest.raises(LmsqlError, match=r"a\.pdf: it has no text.*OCR"):
        read(pdf([]))
    with pytest.raises(LmsqlError, match=r"a\.pdf: it needs a password"):
        read(pdf(["Text"], encrypt="secret"))


def test_pdf_without_its_extra_says_how_to_install_it(read, pdf, monkeypatch):
    monkeypatch.setitem(sys.modules, "pypdfium2", None)
    with pytest.raises(LmsqlError, match=r'pip install "\.\[pdf\]"'):
        read(pdf(["Text"]))


@pytest.mark.parametrize("name", ["a.epub", "a.docx", "a.pdf", "a.rtf", "a.odt"])
@pytest.mark.parametrize("text", ["", "Plain text"])
def test_a_file_that_is_not_what_it_says_is_named(read, file, name, text):
    with pytest.raises(LmsqlError, match=f"Cannot read .*{name}"):
        read(file(text, name))


def test_markup_past_the_limits_is_refused(read, file, epub, monkeypatch):
    with pytest.raises(LmsqlError, match="nested more than 2,000 deep"):
        read(file("<div>" * 3000 + "deep", "a.html"))
    monkeypatch.setattr(content, "WHOLE_BYTES", 5)
    for path in (file("Too long", "a.md"), epub()):
        with pytest.raises(LmsqlError, match="has to be read whole"):
            read(path)


@pytest.mark.parametrize(
    "name",
    [
        "editions/frankenstein-2008.txt",
        "editions/frankenstein-2023-cp1252.txt",
        "formats/frankenstein.html",
        "formats/frankenstein.epub",
        "utf-16",
    ],
)
def test_frankenstein_counts_the_same_whatever_it_came_in(read, load, data, name):
    if name == "utf-16":
        text = (data / "books/frankenstein.txt").read_text("utf-8")
        loaded = load(text.replace("\n", "\r\n").encode(name))
    else:
        loaded = read(data / name)
    pairs = (pair for forms in loaded.forms for pair in pairwise(map(str.lower, forms)))
    after_the = Counter(word for first, word in pairs if first == "the" and word.isalpha())
    assert after_the.most_common(5) == AFTER_THE
    assert "gutenberg" not in loaded.text_of(1).lower()
    assert loaded.documents["title"][0].startswith("Frankenstein")
    assert "Shelley" in loaded.documents["author"][0]
