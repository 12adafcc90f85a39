import zipfile

import pytest

from lmsql.core.errors import LmsqlError

TRANSITIONAL = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
STRICT = "http://purl.oclc.org/ooxml/wordprocessingml/main"
OFFICE = " ".join(
    f'xmlns:{each}="urn:oasis:names:tc:opendocument:xmlns:{each}:1.0"'
    for each in ("office", "text", "style")
)


def zipped(path, members):
    with zipfile.ZipFile(path, "w") as archive:
        for name, text in members.items():
            archive.writestr(name, text)
    return path


def run(text, settings=""):
    return f"<r><rPr>{settings}</rPr><t>{text}</t></r>"


@pytest.fixture
def docx(tmp_path):
    def docx(body, namespace=TRANSITIONAL):
        names = f'xmlns="{namespace}" xmlns:w="{namespace}"'
        relation = '<Relationships><Relationship Type="a/{}" Target="{}"/></Relationships>'
        members = {
            "_rels/.rels": relation.format("officeDocument", "/word/d.xml"),
            "word/_rels/d.xml.rels": relation.format("styles", "s.xml"),
            "word/d.xml": f"<document {names}><body>{body}</body></document>",
            "word/s.xml": f"""<styles {names}><style w:styleId="Secret"><rPr><vanish/></rPr></style>
                <style w:styleId="Aside"><basedOn w:val="Secret"/></style>
                <style w:styleId="N"><name w:val="line number"/></style></styles>""",
        }
        return zipped(tmp_path / "a.docx", members)

    return docx


RAISED = '<vertAlign w:val="superscript"/>'
ASIDE, SHOWN = '<pPr><pStyle w:val="Aside"/></pPr>', '<vanish w:val="0"/>'
OWN_MARK = '<r><footnoteReference w:customMarkFollows="1"/><t>a</t></r>'


@pytest.mark.parametrize(
    ("body", "text"),
    [
        (
            f'<p><pPr><framePr w:dropCap="drop"/></pPr>{run("D")}</p><p>{run("rop cap.")}</p>',
            "Drop cap.",
        ),
        (f"<p>{run('Seen')}{run('not', '<vanish/>')}</p>", "Seen"),
        (f"<p>{ASIDE}{run('not')}{run('Seen', SHOWN)}</p>", "Seen"),
        (
            f"<p>{run('lake')}{run('1', RAISED)}{run(', m')}{run('2', RAISED)}</p>",
            "lake, m2",
        ),
        (f"<p>{run('lake')}{OWN_MARK}</p>", "lake"),
        ("<p>" + run("5", '<rStyle w:val="N"/>') + run("Snow") + "</p>", "Snow"),
    ],
)
@pytest.mark.parametrize("namespace", [TRANSITIONAL, STRICT])
def test_docx_gives_what_word_shows(read, docx, namespace, body, text):
    assert read(docx(body, namespace)).text_of(1) == text


def test_odt_gives_its_body_title_and_headings(read, tmp_path, told):
    content = f"""<office:document-content {OFFICE}><office:automatic-styles>
        <style:style style:name="U"><style:text-properties style:text-position="33%"/></style:style>
        <style:style style:name="No"><style:text-properties text:display="none"/></style:style>
        </office:automatic-styles><office:body><office:text>
        <text:tracked-changes><text:p>Deleted</text:p></text:tracked-changes>
        <text:h>Dawn</text:h><text:p>The<text:s/>lake<text:note><text:p>Note</text:p></text:note>
        froze.<text:span text:style-name="U">2</text:span>
        <text:span text:style-name="No">x</text:span></text:p>
        <text:h>Dusk</text:h><text:list><text:list-item><text:p>End</text:p></text:list-item>
        </text:list></office:text></office:body></office:document-content>"""
    meta = "<a><meta><title>Ice</title><creator>Ann</creator></meta></a>"
    path = zipped(tmp_path / "a.odt", {"content.xml": content, "meta.xml": meta})
    loaded = read(path, chapters=True)
    assert [loaded.text_of(1), loaded.text_of(2)] == ["Dawn\n\nThe lake froze.\n\n", "Dusk\n\nEnd"]
    assert loaded.documents.select("title", "author").row(0) == ("Ice", "Ann")
    assert "hidden text, note marks and notes" in told.text


def test_a_locked_odt_is_named(read, tmp_path):
    path = zipped(tmp_path / "a.odt", {"META-INF/manifest.xml": "<a><encryption-data/></a>"})
    with pytest.raises(LmsqlError, match="needs a password"):
        read(path)


@pytest.mark.parametrize(
    ("body", "text"),
    [
        ("{\\fonttbl{\\f0 Arial;}}{\\*\\generator x}One\\par T\nwo\\line 3", "One\n\nTwo\n3"),
        (r"caf\'e9 \{a\} don\rquote t", "café {a} don’t"),
        (r"\ansicpg1251\'e4\'e0", "да"),
        (r"{\fonttbl{\f1\fcharset128 A;}}{\f1\'93\'fa\'83A}\'e9", "日アé"),
        (
            r"\ansicpg1251{\fonttbl{\f0\fcharset0 A;}{\f1\fcharset1 B;}}\f0 caf\'e9 \f1\'e4\'e0",
            "café да",
        ),
        (r"\ansicpg1251\deff2{\fonttbl\f2\fcharset0 A;}caf\'e9", "café"),
        (r"{\fonttbl{\f0\fcharset89 A;}{\f1\fcharset0\cpg1253 B;}}\f0\'e4\f1\'e4", "дδ"),
        (
            r"{\fonttbl{\f0\fcharset0 A;}{\f1\fcharset177 B;}}"
            r"{\ltrch\f0\rtlch\af1\'e0}{\rtlch\af1\ltrch\f0\'e0}",
            "אà",
        ),
        (r"\u1076?\uc2\u1072\'3f\'3f \uc0\u-10179\u-8704", "да 😀"),
        (r"a {\v no}\v no\v0 {\deleted no}b", "a b"),
        (r"lake{\super\chftn}{\footnote No\par no} froze.{\super 2} m{\super 2}", "lake froze. m2"),
        (r'{\field{\*\fldinst HYPERLINK "x"}{\fldrslt link}}{\pict\bin2 }}}', "link"),
        (r"a\cell b\cell\row", "a\n\nb"),
        (r"\dropcapli3\dropcapt1 D\par\pard rop", "Drop"),
    ],
)
def test_rtf_gives_its_body(read, file, body, text):
    assert read(file(rf"{{\rtf1\ansi {body}}}", "a.rtf")).text_of(1) == text


@pytest.mark.parametrize("heading", [r"\outlinelevel0", r"\s7"])
def test_rtf_gives_its_title_and_headings(read, file, heading):
    about = r"{\stylesheet{\s7\b heading 1;}}{\info{\title Ice}{\author Ann}}"
    body = "".join(rf"\pard{heading} {each}\par\pard Snow\par " for each in ("Dawn", "Dusk"))
    loaded = read(file(rf"{{\rtf1{about}{body}}}", "a.rtf"), chapters=True)
    assert loaded.documents.select("title", "author", "heading").row(1) == ("Ice", "Ann", "Dusk")


def test_rtf_that_is_cut_short_is_named(read, file):
    with pytest.raises(LmsqlError, match="cut short"):
        read(file(r"{\rtf1 Snow {\b falls}", "a.rtf"))


def test_an_rtf_title_is_in_the_files_code_page(read, file):
    markup = r"{\rtf1\ansicpg1251\deff0{\fonttbl{\f0\fcharset0 A;}}{\info{\title \'e4\'e0}}a}"
    assert read(file(markup, "a.rtf")).documents["title"].item() == "да"
