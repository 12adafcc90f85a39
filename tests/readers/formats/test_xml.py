import gzip
import zipfile

import pytest

from lmsql.core.errors import LmsqlError
from lmsql.readers.options import Loading
from lmsql.readers.sources.finding import Source
from lmsql.readers.tasks import sliced

HEADER = """<teiHeader><fileDesc>
  <titleStmt><title type="sub">A tale</title><title type="main">Ice</title>
    <author><persName><surname>Kay</surname><forename>Ann</forename></persName></author></titleStmt>
  <publicationStmt><date when="2020"/></publicationStmt>
  <sourceDesc><bibl><date>1865</date></bibl></sourceDesc></fileDesc></teiHeader>"""


def tei(body, front="", back="", attributes=""):
    text = f"<text><front>{front}</front><body>{body}</body><back>{back}</back></text>"
    return f'<TEI xmlns="http://www.tei-c.org/ns/1.0" {attributes}>{HEADER}{text}</TEI>'


@pytest.mark.slow
def test_alice_has_its_header_and_twelve_chapters(read, data):
    loaded = read(data / "tei/alice.xml", chapters=True)
    assert loaded.documents["chapter"].to_list() == [None, *range(1, 13)]
    title, author, date = loaded.documents.select("title", "author", "date").row(1)
    assert (title[:18], author[:14], date) == ("Alice's Adventures", "Carroll, Lewis", "1865")
    assert loaded.documents["heading"][2] == "CHAPTER II. The Pool of Tears"
    assert not {"p", "div", "eltec", "burnard"} & set(loaded.words)


def test_the_header_describes_the_document(read, file):
    loaded = read(file(tei("<p>Snow</p>"), "a.xml"))
    assert loaded.documents.select("title", "author", "date").row(0) == ("Ice", "Ann Kay", "1865")
    assert loaded.words == ["snow"]


@pytest.mark.parametrize(
    ("body", "text"),
    [
        ("<p>The <hi>l</hi>ake\n  froze.</p><p>It thawed.</p>", "The lake froze.\n\nIt thawed."),
        ("<lg><l>One</l><l>Two</l></lg><lg><l>Three</l></lg>", "One\nTwo\n\nThree"),
        ("<p>The lake<note><p>A note.</p></note> froze.</p>", "The lake froze."),
        ("<p>a <choice>\n<sic>teh</sic>\n<corr>the</corr>\n</choice>m</p>", "a them"),
        ("<p><choice><abbr>Dr</abbr><expan>Doctor</expan></choice></p>", "Doctor"),
        ("<p><app><rdg>pond</rdg><lem>lake</lem></app> <del>x</del><add>y</add></p>", "lake y"),
        ('<p>govern-\n <lb break="no"/>\n ment and<lb/>law</p>', "government and\nlaw"),
        ('<p>go¬<lb/>ing <pb/><fw>12</fw>on<pb break="no"/>ward</p>', "going onward"),
        ('<p>gov<pc force="weak">-</pc><lb break="no"/>ern</p>', "govern"),
        (
            '<p>lake<ref target="#n"><hi rend="sup">1</hi></ref> M<hi rend="sup">me</hi></p>',
            "lake Mme",
        ),
        ('<l><num type="line">5</num>Snow</l>', "Snow"),
        ("<sp><speaker>Ann</speaker><p>Go<stage>Exit</stage></p></sp>", "Go"),
        ("<p>A<figure><figDesc>A cat</figDesc></figure> B<!-- no --><?pi no?></p>", "A B"),
    ],
)
def test_tei_gives_the_text_as_edited(read, file, body, text):
    assert read(file(tei(body), "a.xml")).text_of(1) == text


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("<l>Snow falls</l><l>Snow &amp; ice</l>", "Snow falls\nSnow & ice"),
        ("<row><to>Ann</to><note>Come <x>in</x>side</note></row>", "Ann\n\nCome inside"),
        ("<a><b>Snow</b> <i>falls</i> <![CDATA[<&eacute;]]></a>", "Snow falls <&eacute;"),
        ('<!DOCTYPE a SYSTEM "a.dtd" [<!ENTITY s "Snow">]><a>&s; caf&eacute;</a>', "Snow café"),
        ('\n<?xml version="1.0"?><a>One</a>\n<?xml version="1.0"?><a>Two</a>', "One\n\nTwo"),
        (
            "<a><name>Ann</name><name>Bo</name><p><b>W</b><i>e</i><s>go</s></p></a>",
            "Ann\n\nBo\n\nWe go",
        ),
        ("<html><head><style>p{}</style></head><body>Snow</body></html>", "Snow"),
    ],
)
def test_any_other_xml_gives_its_text(read, file, markup, text):
    assert read(file(markup, "a.xml")).text_of(1) == text


@pytest.mark.parametrize("between", ["", "\n    "])
def test_tei_keeps_its_own_sentences_words_and_lemmas(read, file, between):
    first = ['<w lemma="we">We</w>', '<w lemma="go">went</w>', "<pc>.</pc>", "<w>New York</w>"]
    second = ['<w join="right">l\'</w>', '<w>du<w norm="de" lemma="de"/><w norm="le"/></w>']
    sentences = "".join(f"<s>{between.join(each)}</s>" for each in (first, second))
    loaded = read(file(tei(f"<head>One. Two</head><p>{sentences}</p>"), "a.xml"))
    assert loaded.texts == ["One.", "Two", "We went. New York", "l'du"]
    assert loaded.forms == [
        ["One", "."],
        ["Two"],
        ["We", "went", ".", "New\xa0York"],
        ["l'", "de", "le"],
    ]
    assert loaded.sentences["lemmas"][2].to_list() == ["we", "go", None, None]
    assert loaded.sentences["paragraph"].to_list() == [1, 1, 2, 2]


def test_the_tokenizer_finds_whichever_of_sentences_and_words_is_not_marked(read, file):
    assert read(file(tei("<p><s>Go. Now,</s><s>go</s></p>"), "a.xml")).forms == [
        ["Go", ".", "Now", ","],
        ["go"],
    ]
    words = "<p><w>We</w> <w>ca</w><w>n't</w>. <w>So</w> be it.</p>"
    loaded = read(file(tei(words), "b.xml"))
    assert loaded.forms == [["We", "ca", "n't", "."], ["So", "be", "it", "."]]
    assert loaded.text_of(1) == "We can't. So be it."


@pytest.mark.parametrize("line", ["<p>{}</p>", "<p><s><w>{}</w></s></p>"])
@pytest.mark.parametrize("kind", ["", 'type="chapter"'])
def test_chapters_come_from_divisions(read, file, line, kind):
    one, two, three, title, end = map(line.format, ["One", "Two", "Three", "Title", "End"])
    body = (
        f'<div type="part"><div {kind}><head>Dawn</head><div>{one}</div><div>{two}</div></div>'
        f'</div><div type="part"><div {kind}>{three}</div></div>'
    )
    loaded = read(file(tei(body, title, end), "a.xml"), chapters=True)
    assert loaded.documents.select("id", "heading").rows() == [
        ("a#front", None),
        ("a#1", "Dawn"),
        ("a#2", None),
        ("a#back", None),
    ]
    texts = [loaded.text_of(n).split() for n in range(1, 5)]
    assert texts == [["Title"], ["Dawn", "One", "Two"], ["Three"], ["End"]]


def test_a_tei_corpus_has_a_document_for_each_text(read, file, told):
    texts = tei("<p>One<note>x</note></p>", attributes='xml:id="first"') + tei("") + tei("Two")
    loaded = read(file(f"<teiCorpus>{HEADER}{texts}</teiCorpus>", "a.xml"))
    assert loaded.documents["id"].to_list() == ["first", "a-2"]
    assert loaded.texts == ["One", "Two"]
    assert "a.xml: notes." in told.text


@pytest.mark.parametrize(
    ("declared", "saved"),
    [("ISO-8859-7", "iso8859-7"), ("UTF-16", "utf-16"), ("UTF-16", "utf-8"), ("UTF-8", "utf-16")],
)
def test_the_declaration_names_the_encoding(read, tmp_path, told, declared, saved):
    markup = f'<?xml version="1.0" encoding="{declared}"?><a>Το σπίτι</a>'
    (tmp_path / "a.xml").write_bytes(markup.encode(saved))
    assert read(tmp_path / "a.xml").texts == ["Το σπίτι"]
    assert not told.text


def test_no_other_file_is_read_for_an_entity(read, file):
    other, dtd = file("Other", "other.txt"), file('<!ENTITY e "Other">', "a.dtd")
    for doctype in (f'[<!ENTITY e SYSTEM "{other}">]', f'SYSTEM "{dtd}"'):
        with pytest.raises(LmsqlError, match="line 2 uses &e;, which it does not define"):
            read(file(f"<!DOCTYPE a {doctype}>\n<a>Snow &e;</a>", "a.xml"))


def test_an_included_file_is_said_to_be_left_out(read, file, told):
    ice = file("<p>Ice</p>", "ice.xml")
    include = f'<include xmlns="http://www.w3.org/2001/XInclude" href="{ice}"/>'
    assert read(file(tei(f"<p>Snow</p>{include}"), "a.xml")).words == ["snow"]
    assert "included files" in told.text


def test_a_fault_is_named_with_its_line(read, file):
    with pytest.raises(LmsqlError, match=r'line 2 is not well-formed.*input_format="html"'):
        read(file("<a>\nSnow & ice</a>", "a.xml"))


FILES = {
    "a.xml": "<a>Snow</a>",
    "b.srt": "1\n00:00:01,000 --> 00:00:03,000\nSnow",
    "c.vtt": "WEBVTT\n\n00:01.000 --> 00:03.000\nSnow",
    "d.vrt": "<s>\nSnow\n</s>",
    "e.rtf": r"{\rtf1 Snow}",
}


def test_the_formats_are_read_compressed_in_an_archive(read, tmp_path):
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        for name, text in FILES.items():
            archive.writestr(f"{name.upper()}.gz", gzip.compress(text.encode()))
            archive.writestr(f"empty-{name}", "")
    assert read(tmp_path / "a.zip").texts == ["Snow"] * len(FILES)


@pytest.mark.parametrize("name", FILES)
def test_the_formats_are_not_sliced_as_if_plain_text(file, name):
    plain, marked = (Source(str(file("We go.\n\n" * 100, each)), "") for each in ("a.txt", name))
    assert len(sliced(plain, Loading.of({}), 100)) > 1
    assert sliced(marked, Loading.of({}), 100) == [marked]
