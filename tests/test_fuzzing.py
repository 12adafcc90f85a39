"""Whatever a reader is given, it gives a sound result or an LmsqlError.

Inputs are strung together from the fragments that each reader looks for, or are good files with a
few edits, since random characters alone would seldom get past the first line.
"""

import csv
import io
import json
import math
import unicodedata
import zipfile
from contextlib import suppress

import polars as pl
import pytest
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st
from programs import THOROUGH

from lmsql.core.choices import Segment, TokenizerName
from lmsql.core.errors import LmsqlError, UsageError
from lmsql.readers import batches
from lmsql.readers.documents import gutenberg
from lmsql.readers.documents.chapters import Heading, sections
from lmsql.readers.options import Loading
from lmsql.readers.sources import decoding
from lmsql.readers.sources.decoding import NoTextError, segment_lines
from lmsql.readers.tables.dictionaries import read_dictionary
from lmsql.readers.tables.pairs import read_pairs
from lmsql.tokenize.sentences import may_depend_on_rules, split_sentences
from lmsql.tokenize.spaces import ASCII_SPACE, BLANK, HINTS
from lmsql.tokenize.tokenizer import Whitespace, Words
from lmsql.tokenize.vocabulary import describe

pytestmark = pytest.mark.slow


def fuzz(examples):
    return settings(
        report_multiple_bugs=False,
        max_examples=examples * (20 if THOROUGH else 1),
        derandomize=True,
        database=None,
        deadline=None,
        suppress_health_check=list(HealthCheck),
    )


CHARACTER = st.characters(codec="utf-8", exclude_characters="\0")
LINE_ENDS = ["\n", "\n\n", "\r\n", "\r\n\r\n", "\r"]
LANGUAGES = st.sampled_from(["en", "de", "fr", "tr", "ru", "el", "ar", "hy", "ja", "my"])


def strung(fragments, longest=30):
    fragment = st.sampled_from(fragments)
    parts = st.one_of(fragment, fragment.map(str), fragment.map(str.upper), CHARACTER)
    return st.lists(parts, min_size=1, max_size=longest).map("".join)


@st.composite
def edited(draw, parts, fragments):
    """A good file with up to three parts removed, replaced or put in, and what that may raise."""
    parts, edits = list(draw(parts)), draw(st.integers(0, 3))
    choices = st.sampled_from([*fragments, *parts, ""]) | CHARACTER
    for _ in range(edits):
        place = draw(st.integers(0, len(parts)))
        parts[place : place + draw(st.integers(0, 1))] = [draw(choices)]
    return "".join(parts), (LmsqlError,) if edits else ()


@pytest.fixture
def read(file, monkeypatch):
    """Each document's text, and the sentences, of a file that is read in small blocks."""

    def read(text, name, block=1 << 20, **options):
        monkeypatch.setattr(decoding, "BLOCK_BYTES", block)
        loading = Loading.of({"encoding": "utf-8", **options})
        every = list(batches.read_batches([file("\ufeff" + text, name)], loading)[0])
        sentences = pl.concat((batch.sentences for batch in every), how="diagonal")
        texts = dict.fromkeys(sentences["document"], "")
        for document, gap, sentence in sentences.select("document", "gap", "text").rows():
            texts[document] += gap + sentence
        for batch in every:
            for document, tail in batch.documents.select("document", "tail").rows():
                texts[document] += tail
        return list(texts.values()), sentences

    return read


def assert_tokens(sentences):
    """Every sentence has some, and each would survive being written with spaces between."""
    for forms in sentences["forms"].to_list():
        assert forms
        assert all(form and not set(form) & set(ASCII_SPACE) for form in forms)


PROSE = strung(
    [
        *LINE_ENDS,
        *".!?…。！？؟।;:,'’\"“”‘«»()[]_*-—/@<3İßſ▁",
        *" \t\xa0\x1c\x85\u2028\u200b\u200d\xad\ufeff\u0301",
        *["We go. ", "It is so! ", "said he", "Dr. ", "e.g. ", "No. 5", "I. ", "3. Mai", "l'homme"],
        *["... ", ". . . ", "don't", "www.a.org/x?q", "me@a.org", "1,000.5%", ":)", "👍🏽", "北京"],
        *"#·´״׳٫՜ـﬁ²†．\ufe0f\u202f",
        *["#snow", "@ann_k", "_any_", "U.S.", "'s", "USA:ssa", "צה", "۱۲", "３", "000", "\xad\n"],
        *[".[4]", "[a]", "froze.4 ", "Haus 12. ", "Dort ", "100. "],
    ]
)


@fuzz(150)
@given(
    PROSE, st.sampled_from(TokenizerName), st.sampled_from(Segment), st.integers(7, 200), LANGUAGES
)
def test_prose_is_given_back_verbatim(read, text, tokenizer, segment, block, language):
    options = {"tokenizer": tokenizer, "segment": segment, "language": language}
    if not text.strip(ASCII_SPACE if tokenizer is TokenizerName.WHITESPACE else BLANK):
        with pytest.raises(NoTextError):
            read(text, "a.txt", block, **options)
        return
    texts, sentences = read(text, "a.txt", block, **options)
    assert texts == [text]
    assert_tokens(sentences)


@fuzz(400)
@given(PROSE, LANGUAGES)
def test_sentences_join_to_give_their_paragraph(text, language):
    [sentences] = split_sentences(pl.Series([text]), Words(language=language))
    assert "".join(sentences) == text
    assert all(sentences)


@fuzz(200)
@given(PROSE, st.sampled_from(["en", "fr", "ca", "de", "fi"]), st.sampled_from([1, 2, 3]))
def test_tokens_hold_every_visible_character_in_order(text, language, rules):
    def visible(written):
        unhinted = "".join(each for each in written if each not in HINTS)
        return [each for each in unicodedata.normalize("NFD", unhinted) if each not in BLANK]

    forms = Words(language=language, rules=rules).tokenize_typed([text])[0]
    assert [each for form in forms for each in visible(form)] == visible(text)
    assert Whitespace().tokenize_typed([text])[0] == [
        form.decode() for form in text.encode().split()
    ]


@fuzz(60)
@given(st.lists(PROSE, min_size=10, max_size=10), st.sampled_from(["en", "fr", "de", "fi", "tr"]))
def test_the_versions_of_the_rules_differ_only_where_they_say_they_may(texts, language):
    first, second = (Words(language=language, rules=rules) for rules in (1, 3))
    texts = pl.Series([*texts, *(each[at : at + 8] for each in texts for at in range(0, 60, 3))])
    same = texts.filter(~second.may_depend_on_rules(texts))
    assert first.tokenize(same).to_list() == second.tokenize(same).to_list()
    same = texts.filter(~may_depend_on_rules(texts, second))
    assert split_sentences(same, first) == split_sentences(same, second)


@fuzz(100)
@given(PROSE, st.sampled_from(["en", "fa", "ro", "tr"]))
def test_every_form_has_a_word_without_a_space(text, language):
    tokenizer = Words(language=language)
    words = describe(pl.Series(tokenizer.tokenize_typed([text])[0], dtype=pl.String), tokenizer)[
        "word"
    ]
    assert all(word and not set(word) & set(ASCII_SPACE) for word in words)


@fuzz(60)
@given(
    strung([*'\n\t,;" ._', "We go", "go.", "said he", "İ", "\xad", "\u200d", "phrase"], 8), PROSE
)
@example("\u200d", ".")
def test_phrases_change_tokens_and_never_the_text(read, file, phrases, text):
    with suppress(LmsqlError):
        texts, sentences = read(text + phrases, "a.txt", phrases=file(phrases, "phrases.txt"))
        assert texts == [text + phrases]
        assert_tokens(sentences)


LICENCES = strung(
    [
        *LINE_ENDS,
        *["*** START OF THE PROJECT GUTENBERG EBOOK", "*** END OF THIS PROJECT GUTENBERG", "***"],
        *["*END*THE SMALL PRINT", "[Gutenberg header]", "End of the Project Gutenberg EBook", "["],
        *["Title:", "Author: ", "Project Gutenberg's ", ", by ", "  ", "We like tea. ", "İ"],
    ]
)


@fuzz(300)
@given(LICENCES, st.integers(1, 200), st.sampled_from([100, gutenberg.REACH]))
def test_trimming_keeps_one_stretch_of_the_book(monkeypatch, text, block, reach):
    monkeypatch.setattr(gutenberg, "REACH", reach)
    book = gutenberg.Trimmer(between_books=False)
    body = "".join(book.body(text[at : at + block] for at in range(0, len(text), block)))
    assert text[book.header_length :].startswith(body)
    assert book.trimmed == (body != text)


BOOKS = st.lists(
    st.sampled_from(
        [
            *["Chapter 1", "Chapter 2. Tea", "CHAPTER THE FIRST", "Chapitre XII", "Erstes Kapitel"],
            *[
                "Letter 1",
                "Letter 2",
                "Canto I",
                "Canto II",
                "BOOK I",
                "BOOK II",
                "第十二回",
                "第1章",
            ],
            *["I", "II", "III. TEA", "1", "2", "٣", "Chapter İ", "Epilogue", "Contents", "A TITLE"],
            *["", "We like tea.", "We like tea. " * 60, "We like soup. " * 300],
        ]
    )
    | strung(["Chapter ", "Part ", "第", "回", "1", "X", "ı", "〇", ".", " ", "_", "\x0c"], 5),
    max_size=20,
)


@fuzz(300)
@given(BOOKS, st.sampled_from(LINE_ENDS), st.data())
def test_chapters_count_from_one_and_hold_the_whole_book(lines, end, data):
    marked, start = [], 0
    for line in lines:
        if line.strip() and (level := data.draw(st.sampled_from([0, 0, 1, 2]))):
            marked.append(Heading(start, start + len(line), level))
        start += len(line + end)
    text = end.join(lines)
    found = sections(text, data.draw(st.sampled_from([[], marked])))
    assert "".join(section.text for section in found) == (text if found else "")
    assert all(section.text.strip() for section in found)
    numbers = [section.chapter for section in found if section.chapter]
    assert numbers == list(range(1, len(numbers) + 1))


@st.composite
def treebanks(draw):
    word = st.sampled_from(["We", "du", "_", "#", "a b", "e\u0301", "\u200b", "\x1c.", "<BOS>"])
    comment = st.sampled_from(
        ["# newdoc", "# newdoc id = a", "# newpar", "# text = We", "# text ="]
    )
    parts = []
    for _ in range(draw(st.integers(1, 3))):
        parts += [f"{each}\n" for each in draw(st.lists(comment, max_size=2))]
        for n in range(1, draw(st.integers(2, 4))):
            for place in draw(st.sampled_from([[n], [f"{n}-{n + 1}", n], [n, f"{n}.1"]])):
                last = draw(st.sampled_from(["_", "SpaceAfter=No"]))
                parts += [f"{place}", "\t", draw(word), "\t", draw(word), "\t_" * 6, f"\t{last}\n"]
        parts.append("\n")
    return parts


@fuzz(120)
@given(
    edited(treebanks(), [*LINE_ENDS, "0", "-", "9" * 30, " ", "\v"]), st.sampled_from(TokenizerName)
)
def test_a_treebank_gives_sentences_of_spaceless_tokens(read, case, tokenizer):
    text, allowed = case
    with suppress(*allowed):
        texts, sentences = read(text, "a.conllu", tokenizer=tokenizer)
        assert all(texts)
        assert_tokens(sentences)


def assert_documents(texts, sentences):
    assert all(each.strip(BLANK) for each in texts)
    assert all(each and each == each.strip(BLANK) for each in sentences["text"])
    assert_tokens(sentences)


def elements(inner):
    tag = st.sampled_from(
        [
            *["p", "l", "s", "s", "w", "w", "pc", "c", "div", "head", "note", "choice", "corr"],
            *["div type='chapter'", "w lemma='a b' join='right'", "w norm='de'", "lb break='no'"],
            *["lb", "hi rend='sup'", "ref", "num type='line'", "TEI", "teiHeader", "text", "body"],
        ]
    )
    element = st.builds(lambda tag, text: f"<{tag}>{text}</{tag.split()[0]}>", tag, inner)
    return st.lists(element | inner, max_size=4).map("".join)


ELEMENTS = st.recursive(
    st.sampled_from(["We go. ", "So", "gov-", "a¬", "1", ".", " ", "\n", "\xa0", "\u200b", "北"]),
    elements,
    max_leaves=25,
)


@fuzz(150)
@given(ELEMENTS, st.sampled_from(["<TEI><text><body>{}</body></text></TEI>", "{}"]), st.booleans())
def test_well_formed_xml_gives_the_same_text_with_or_without_chapters(read, body, root, by_line):
    markup, segment = root.format(body), "line" if by_line else "sentence"
    with suppress(NoTextError):
        texts, sentences = read(markup, "a.xml", segment=segment)
        assert_documents(texts, sentences)
        chapters, sentences = read(markup, "a.xml", segment=segment, chapters=True)
        assert_documents(chapters, sentences)
        assert "".join(chapters) == "".join(texts)


MARKUP = {
    "a.xml": [
        *["<a>", "</a>", "<a/>", "<?xml version='1.0'?>", "<!DOCTYPE a [", "]>", "&e;", "&nbsp;"],
        *["<!ENTITY e 'We'>", "<!ENTITY e '&e;'>", "<![CDATA[", "]]>", "<!--", "-->", "&#0;"],
    ],
    "a.html": ["<sup>", "</sup>", "<a href=#>", "</a>", "<p class=linenum>", "[", "]", "1", "m"],
    "a.md": ["[^a]", "[^a]: ", "    ", "> ", "- ", "<sup>", "`", "1"],
    "a.srt": ["1", "00:00:01,000 --> 00:00:03,000\n", "-->", "<i>", "{\\an8}", "&#0;", "²", "0:"],
    "a.vtt": ["WEBVTT\n", "00:01.000 --> 00:03.000\n", "NOTE ", "<00:01.500>", "<rt>", "&lrm;"],
    "a.vrt": [
        *["<s>\n", "</s>\n", "<p>\n", "<g/>\n", "<text id='a' A=1 a_=2 source=''>\n", "</text>\n"],
        *["\t", "\tgo-v", "<", "&#9;", "&#0;", "<!-- #vrt positional-attributes: lemma word -->\n"],
    ],
    "a.rtf": [
        *"{}\\",
        *["\\par ", "\\u-10179?", "\\u0", "\\'81", "\\'e9", "\\uc9", "\\bin3 ", "\\v ", "\\*"],
        *["\\super 1", "\\title ", "\\fcharset128", "\\ansicpg7", "\\dropcapt", "\\outlinelevel0"],
    ],
}


@pytest.mark.parametrize("name", MARKUP)
@fuzz(80)
@given(data=st.data())
def test_any_markup_gives_documents_with_text(read, name, data):
    text = data.draw(strung([*MARKUP[name], *LINE_ENDS[:3], "We go.", " ", "\u200b"], 12))
    cue = "00:01.000 --> 00:03.000\n{}"
    around = {"a.rtf": "{{\\rtf1 {}}}", "a.srt": cue, "a.vtt": f"WEBVTT\n\n{cue}"}.get(name, "{}")
    with suppress(LmsqlError):
        assert_documents(*read(around.format(text), name))


SPOKEN = {
    "srt": ["00:01.000 --> 00:09.000\n", "Ann: ", "BO:", "<v Ann>", "</v>", "- ", ">>", "[", "]"],
    "transcript": ["Ann: ", "BO. ", "Cy\t", "Cy", "[0:01] ", "0:02", "Date: ", "(", ")", "[", "]"],
    "chat": ["*CHI:\t", "%mor:\t", "@ID:\t||CHI|||||||", "@Date:\t1-jan-0", "\t", "xxx", "+/", "&"],
    "whatsapp": [
        *[
            "\n1/2/23, 9:01 - ",
            "\n[31.12.99, 12:61:00] ",
            "\n0/0/0, 0:00 PM - ",
            "\n9999-13-1 1:00 - ",
        ],
        *["Ann: ", ": ", "\u200e", "<Media omitted>"],
    ],
    "tagged": ["We/PRP ", "go_VB ", "./. ", "a_B_c ", "/", "_", "<s>", "</s>", "<text>", "[ "],
    "text": ["har-\n", "bour ", "harbour ", "¬\n", "-", "İ", "Ann: ", "\nBo: "],
}
OPENINGS = {"srt": "00:00.000 --> 00:01.000\n", "chat": "*CHI:\t", "whatsapp": "1/2/23, 9:01 - A: "}


@pytest.mark.parametrize("kind", SPOKEN)
@fuzz(80)
@given(data=st.data())
def test_any_talk_tags_or_hyphens_give_documents_with_text(read, kind, data):
    text = data.draw(strung([*SPOKEN[kind] * 2, *LINE_ENDS[:3], "We go.", " ", "\u200b"], 16))
    options = {} if kind == "text" else {"input_format": kind}
    with suppress(LmsqlError):
        text = OPENINGS.get(kind, "") + text
        assert_documents(*read(text, "a.txt", turns=data.draw(st.booleans()), **options))


@fuzz(100)
@given(st.lists(ELEMENTS, min_size=1, max_size=3), st.sampled_from(["sp", "u"]), st.booleans())
def test_the_turns_of_a_play_hold_all_of_its_text(read, speeches, tag, chapters):
    turns = (
        f"<{tag} who='#a'><speaker>A</speaker>{each}<stage>x</stage></{tag}>" for each in speeches
    )
    markup = f"<TEI><text><body>{''.join(turns)}</body></text></TEI>"
    with suppress(NoTextError):
        whole, _ = read(markup, "a.xml", chapters=chapters)
        texts, sentences = read(markup, "a.xml", turns=True)
        assert_documents(texts, sentences)
        assert [c for c in "".join(texts) if c not in BLANK] == [
            c for c in "".join(whole) if c not in BLANK
        ]


@fuzz(80)
@given(
    st.lists(
        st.builds(
            "<String CONTENT='{}' SUBS_TYPE='{}' SUBS_CONTENT='{}'/>".format,
            st.sampled_from(["We", "go-", "(", ".", " ", ""]),
            st.sampled_from(["", "HypPart1", "HypPart2"]),
            st.sampled_from(["", "going", " "]),
        )
        | st.sampled_from(["<SP/>", "<HYP/>", "</TextLine><TextLine>"]),
        max_size=8,
    )
)
def test_any_alto_gives_a_document_with_text(read, parts):
    with suppress(NoTextError):
        page = f"<alto><TextBlock><TextLine>{''.join(parts)}</TextLine></TextBlock></alto>"
        assert_documents(*read(page, "a.xml"))


def _web_record(kind, body):
    head = ["WARC/1.0", f"WARC-Type: {kind}", "WARC-Date: 2020-05-06T07:08:09Z", "Content-Length: "]
    return ["\r\n".join(head), str(len(body.encode())), "\r\n", "\r\n", body, "\r\n\r\n"]


def _responses(body):
    return _web_record("response", f"HTTP/1.1 200 OK\r\nContent-Type: text/html{body}")


RESPONSE = [
    *["\r\n", "\r\n\r\n", "; charset=", "utf-16", "idna", "hex", "<p>", "We go.", "5\r\n", "0"],
    *["\r\nContent-Encoding: gzip", "\r\nTransfer-Encoding: chunked"],
]
RECORDS = {
    "warc": st.just(_web_record("conversion", "We go.")),
    "nexis": st.sampled_from(
        [
            "1 of 2 DOCUMENTS|Pot|May 6, 2020|Tea|LENGTH: 2 words|We go.|LOAD-DATE: May 7, 2020",
            "Tea|The Pot|6 mai 2020|Length: 2 words|Body|We go.|Classification|End of Document",
        ]
    ).map(lambda article: [f"{line}\n\n" for line in article.split("|")]),
    "wikiextractor": st.just(['<doc id="1" title="Tea">', "\n", "Tea\n", "We go.\n", "</doc>\n"]),
}


@pytest.mark.parametrize("format_", RECORDS)
@fuzz(150)
@given(data=st.data())
def test_a_file_of_records_gives_documents_with_text(read, format_, data):
    parts = st.lists(RECORDS[format_], min_size=1, max_size=3).map(lambda each: sum(each, []))  # noqa: RUF017
    text, allowed = data.draw(edited(parts, [*LINE_ENDS, "9" * 30, "31.02.2020", "&#0;", '"']))
    with suppress(*allowed):
        texts, sentences = read(text, "a.txt", data.draw(st.integers(7, 99)), input_format=format_)
        assert_documents(texts, sentences)
        assert allowed or set(texts) == {"We go."}


@fuzz(150)
@given(strung(RESPONSE, 10))
def test_any_response_in_a_web_archive_gives_a_document_with_text(read, body):
    with suppress(NoTextError):
        assert_documents(*read("".join(_responses(body)), "a.warc", encoding=None))


@pytest.mark.parametrize("suffix", [".odt", ".docx"])
@fuzz(60)
@given(data=st.data())
def test_any_word_processor_file_gives_a_document_with_text(tmp_path, suffix, data):
    tags = st.sampled_from(["p", "p", "r", "t", "h", "s", "note", "rPr", "vanish", "pPr", "br"])
    body = data.draw(
        st.recursive(
            st.sampled_from(["<p><r><t>We go.</t></r></p>", " ", "1", "<framePr w:dropCap='a'/>"]),
            lambda inner: st.builds("<{0}>{1}{2}</{0}>".format, tags, inner, inner),
        )
    )
    with zipfile.ZipFile(path := tmp_path / f"a{suffix}", "w") as archive:
        relation = "<a><a Type='officeDocument' Target='content.xml'/></a>"
        archive.writestr("_rels/.rels", relation)
        root = "<document xmlns='w' xmlns:w='w'><body><text>{}</text></body></document>"
        archive.writestr("content.xml", root.format(body))
    with suppress(NoTextError):
        [batch] = batches.read_batches([path], Loading.of({}))[0]
        assert_tokens(batch.sentences)


@st.composite
def tagged(draw):
    tag = st.sampled_from(["O", "o", "B-PER", "I-PER", "E-PER", "S-LOC", "U_loc", "L-LOC", "I-1"])
    parts = []
    for _ in range(draw(st.integers(1, 6))):
        end = draw(st.sampled_from(LINE_ENDS))
        parts += [draw(st.sampled_from(["We", "#", '"'])), " ", draw(tag), "\t", draw(tag), end]
    return parts


@fuzz(40)
@given(edited(tagged(), ["-DOCSTART-", "# id = 1\n", "gold", "B", "B-", "B-all", "B-NA", "\xa0"]))
def test_span_scores_are_shares_and_their_support_adds_up(db, file, case):
    text, allowed = case
    with suppress(*allowed):
        scores = db.metrics_spans(file(text, "tags.conll"), encoding="utf-8")
        assert scores["support"][-1] == scores["support"][:-1].sum()
        for column in ("precision", "recall", "f1"):
            assert scores[column].drop_nulls().is_between(0, 1).all()


NOTED = st.recursive(
    st.sampled_from(
        ["en", "tr", "words", "characters", "line", "lemma", "", "a b", "\ud800", 1, None]
    ),
    lambda inner: st.lists(inner, max_size=2),
    max_leaves=4,
)


@st.composite
def notes(draw):
    def some(*keys):
        return draw(st.dictionaries(st.sampled_from(keys), NOTED, max_size=1))

    noted = {"tokenizing": some("tokenizer", "language", "phrases"), "reading": some("unit")}
    return f"# lmsql {json.dumps(noted)}\n"


@st.composite
def arpa_files(draw):
    word = st.sampled_from(["we", "We", "tea", "<s>", "</s>", "<unk>", "<UNK>", "<BOS>", "\\<s>"])
    number = st.sampled_from(["-1", "-0.3", "0", "-99", "-400", "-inf", "1e-5"])
    words = draw(st.lists(word, min_size=1, max_size=5, unique=True))
    orders = [[(each,) for each in words]]
    for n in range(2, draw(st.integers(2, 4))):
        ngram = st.tuples(*[st.sampled_from(words)] * n)
        orders.append(draw(st.lists(ngram, max_size=4, unique=True)))
    parts = [draw(st.just("") | notes()), "\\data\\\n"]
    parts += [f"ngram {n}={len(ngrams)}\n" for n, ngrams in enumerate(orders, 1)]
    for n, ngrams in enumerate(orders, 1):
        parts.append(f"\n\\{n}-grams:\n")
        for ngram in ngrams:
            backoff = "\t" + draw(number | st.just("300")) if n < len(orders) else ""
            parts += [draw(number), "\t", " ".join(ngram), backoff, "\n"]
    return [*parts, "\\end\\\n"]


@fuzz(60)
@given(edited(arpa_files(), [*LINE_ENDS, "nan", "inf", "\\", " ", "9"]))
def test_an_imported_model_scores_and_a_refused_one_is_not_stored(db, file, case):
    text, _ = case  # Even with no edit, its note may be unsound or its only word <s>.
    try:
        db.import_("model", file(text, "a.arpa"), encoding="utf-8")
    except LmsqlError:
        assert db.list().is_empty()
        return
    try:
        scores = db.score("model", text="we tea soup", by="token")
        assert scores.height >= 3
        assert all(each >= 0 and not math.isnan(each) for each in scores["probability"])
    finally:
        db.drop("model")


CELL = strung([*',;\t|" ', *LINE_ENDS, "tea", "1", "1,5", "1e999", "NA", "2020-02-30", "true"], 4)
ROWS = st.lists(st.tuples(CELL.map("We {}".format), CELL), min_size=1, max_size=5)


@fuzz(60)
@given(ROWS, st.sampled_from(",;\t"))
def test_the_texts_of_a_written_table_are_read_back(read, caplog, rows, separator):
    written = io.StringIO()
    csv.writer(written, delimiter=separator).writerows([("text", "note"), *rows])
    texts = [text for text, _ in rows]
    assert read(written.getvalue(), "a.csv", quoting="csv")[0] == texts
    caplog.clear()
    try:
        is_same, said = read(written.getvalue(), "a.csv")[0] == texts, caplog.text
    except LmsqlError as error:
        is_same, said = False, str(error)
    assert is_same or 'quoting="csv"' in said


@fuzz(100)
@given(
    st.lists(st.sampled_from(['"We', 'go."', "We go.", '"', 'a "b']), min_size=1, max_size=6),
    st.sampled_from(",;\t"),
    st.sampled_from(["{text}", "{id}{sep}{text}", "{text}{sep}{id}", "x{sep}{text}{sep}{id}"]),
)
def test_stray_quotes_never_merge_rows_in_silence(read, caplog, texts, separator, layout):
    rows = [("id", "text"), *enumerate(texts)]
    table = "".join(layout.format(id=n, sep=separator, text=text) + "\n" for n, text in rows)
    name = "a.tsv" if separator == "\t" else "a.csv"
    assert read(table, name, quoting="none")[0] == texts
    caplog.clear()
    with suppress(LmsqlError):
        assert len(read(table, name)[0]) == len(texts) or 'quoting="none"' in caplog.text


@fuzz(100)
@given(strung([*',;\t|" ', *LINE_ENDS, "text", "id", "title", "sep=", "We go.", "1", "1,5", "NA"]))
@pytest.mark.parametrize("header_row", [None, 0, 2])
def test_any_csv_gives_documents_with_text(read, header_row, text):
    with suppress(LmsqlError):
        assert all(each.strip(BLANK) for each in read(text, "a.csv", header_row=header_row)[0])


LISTS = strung(
    [
        *[
            *',,;\t"%*()/ ',
            *LINE_ENDS[:3],
            "category,term\n",
            "name,alias\n",
            "word",
            "weight",
            "x",
        ],
        *["tea", "1", "0", "-2,5", "1e999", "nan", "²", "%\n1\tdrink\n%\n", "tea\t1\n", "<of>"],
    ],
    14,
)


@pytest.mark.parametrize("name", ["a.csv", "a.tsv", "a.txt", "a.dic"])
@fuzz(50)
@given(LISTS)
def test_any_dictionary_gives_terms_with_finite_weights(file, name, text):
    with suppress(LmsqlError):
        categories, terms = read_dictionary(file(text, name))
        assert terms
        for category, _, weight in terms:
            assert 0 <= category < len(categories)
            assert 0 < abs(weight) < math.inf


@fuzz(60)
@given(LISTS)
def test_any_list_of_aliases_gives_pairs_of_names(file, text):
    with suppress(LmsqlError):
        pairs = read_pairs(file(text, "a.csv"), ["name"], ["alias"])
        assert pairs
        assert all(name and alias for name, alias in pairs)


@fuzz(20)
@given(st.lists(st.tuples(st.booleans(), CELL), min_size=1, max_size=5))
def test_each_line_of_json_is_loaded_or_rejected_as_it_came(db, file, tmp_path, rows):
    good = [f"We {text}" for is_good, text in [(True, "go."), *rows] if is_good]
    lines = [
        json.dumps({"text": f"We {text}"})[: None if is_good else -1] for is_good, text in rows
    ]
    source = file("\n".join(['{"text": "We go."}', *lines, ""]), "a.jsonl")
    (rejected := tmp_path / "rejected.jsonl").write_text("")
    db.add("a", source, rejected=rejected, replace=True)
    assert db.sql("select text from documents order by document")["text"].to_list() == good
    assert rejected.read_text().splitlines() == [line for line in lines if line[-1] != "}"]


PATTERNS = strung(
    [
        *['"we"', '"t.*"', '"("', '"\\"', "[]", '[word="tea"', '[lemma!="a"', "<s>", "</s>", "x:"],
        *[*"[]()|&!*+? ", "{2}", "{0,3}", "{3,1}", "{0}", "%c", "%d", " within s", '""'],
    ],
    6,
)


@fuzz(60)
@given(PATTERNS)
def test_any_pattern_is_counted_or_refused_as_wrong_usage(tea, pattern):
    try:
        assert all(count > 0 for count in tea.count("tea", pattern, cql=True)["count"])
    except LmsqlError as error:
        assert error.__cause__ is None or isinstance(error, UsageError)


KEY = st.sampled_from(["text", "Text", "id", "title", "a", "A", "0", "", "^a.*$", "*", "\ud800"])


def containers(inner):
    return st.lists(inner, max_size=3) | st.dictionaries(KEY, inner, max_size=3)


VALUE = st.recursive(
    st.sampled_from(["We go.", "", "1", "\ud800", None, True, 1, 2.5, 10**30, 1e308, math.nan]),
    containers,
    max_leaves=6,
)
RECORD = st.dictionaries(KEY, VALUE, max_size=3).map(lambda row: {"text": "We go.", **row})


@fuzz(120)
@given(st.lists(RECORD | VALUE, min_size=1, max_size=3), st.sampled_from(["a.json", "a.jsonl"]))
def test_any_json_gives_documents_with_text(read, records, name):
    with suppress(LmsqlError):
        texts, _ = read("\n".join(map(json.dumps, records)), name)
        assert all(each.strip(BLANK) for each in texts)


@fuzz(120)
@given(st.lists(RECORD, min_size=1, max_size=3), st.lists(KEY, min_size=1, max_size=3))
@example([{"a": {"a": ["\ud800"]}}], ["a", "a"])
def test_any_path_gives_documents_with_text(read, records, keys):
    with suppress(LmsqlError):
        texts, _ = read(json.dumps(records), "a.json", text_column=".".join(keys))
        assert all(each.strip(BLANK) for each in texts)


@fuzz(100)
@given(st.sampled_from(["write_ipc", "write_ipc_stream"]), st.integers(0), st.integers(0, 255))
def test_a_damaged_arrow_file_is_read_or_refused(tmp_path, write, place, byte):
    path = tmp_path / "a.arrow"
    getattr(pl.DataFrame({"text": ["We go.", "Tea."], "tags": [["a"], []]}), write)(path)
    damaged = bytearray(path.read_bytes())
    damaged[place * 8 % len(damaged)] = byte
    path.write_bytes(damaged)
    with suppress(LmsqlError):
        assert all(
            batch.sentences.height for batch in batches.read_batches([path], Loading.of({}))[0]
        )


@fuzz(200)
@given(strung([*LINE_ENDS, "We go", "\x85", "\u2028"], 8), st.integers(1, 9))
def test_segments_are_the_lines_that_line_feeds_end(text, block):
    lines = segment_lines((text[at : at + block] for at in range(0, len(text), block)), "")
    assert "".join(lines) == text
    end = "\n" if "\n" in text else "\r"
    assert len(lines) == len(text.removesuffix(end).split(end))
