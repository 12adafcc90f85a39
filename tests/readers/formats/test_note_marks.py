import pytest

from lmsql.readers.formats.html import read_html, read_markdown

LAKE = '<p>The lake<sup><a href="#n1">1</a></sup> froze.<sup>2</sup> The lake thawed.</p>'


def test_note_marks_are_no_part_of_words_or_sentences(read, file, told):
    assert read(file(LAKE, "a.html")).texts == ["The lake froze.", "The lake thawed."]
    assert "a.html: note marks." in told.text


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ('lake<a href="#n"><sup>a</sup></a> froze', "lake froze"),
        ('lake<sup class="reference"><a href="#n"><span>[</span>12]</a></sup>.', "lake."),
        ('lake<a href="#n" class="fnanchor">[A]</a>, <a href="#n">*</a>ice', "lake, ice"),
        ('lake<a href="notes.xhtml#n">3</a> froze', "lake froze"),
        ('in 1865 <a epub:type="noteref" href="n">3</a> it', "in 1865 it"),
        ('lake[<a href="#n">3</a>] froze', "lake froze"),
        ("lake<sup>1</sup><sup>,</sup><sup>2–4</sup> froze<sup>†</sup>", "lake froze"),
        ("It froze.<sup>2</sup>It did in 1865<sup>3</sup>.", "It froze. It did in 1865."),
        ("It froze.<sup>b</sup> So<sup>[<i>citation needed</i>]</sup>", "It froze. So"),
        ("Ann's<sup>4</sup> (see it)<sup>5</sup>", "Ann's (see it)"),
        ('lake<span style="vertical-align: super">1</span>', "lake"),
        ("<sup>1</sup>In the beginning <sup>2</sup>I was", "In the beginning I was"),
        ("<style>p{} i.c3, b {vertical-align:super}</style>lake<i class=c3>1</i>", "lake"),
        ("the 1920s<sup>1</sup>", "the 1920s"),
        ("湖<sup>1</sup>水", "湖水"),
        ('Snow falls<span class="linenum">15</span><br>on ice', "Snow falls\non ice"),
        ('<div class="line-number">5</div><p>Snow', "Snow"),
        ('<p>A note.<a href="#r" class="footnote-back">↩︎</a>', "A note."),
    ],
)
def test_marks_and_line_numbers_are_left_out(markup, text):
    content = read_html(markup, "a")
    assert content.text == text
    assert content.left_out


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("19<sup>th</sup> M<sup>me</sup> 1<sup>er</sup> n.<sup>o</sup>", "19th Mme 1er n.o"),
        ("5 m<sup>2</sup>, 3km<sup>2</sup>, E = mc<sup>2</sup>", "5 m2, 3km2, E = mc2"),
        ("10<sup>6</sup>, (a + b)<sup>2</sup>, <sup>14</sup>C", "10⁶, (a + b)2, 14C"),
        ("<sup>1</sup>/<sub>2</sub> Ca<sup>2+</sup> x<sup>n</sup>", "1/2 Ca2+ xn"),
        ('<a href="#a">19<sup>th</sup> m<sup>2</sup></a>', "19th m2"),
        ('<a href="#a" class="note-link">see it</a>', "see it"),
        ('See chapter <a href="#c3">3</a> or <a href="#c">I</a>', "See chapter 3 or I"),
        ('<pre class="line-numbers">x = <b>1</b></pre>', "x = 1"),
    ],
)
def test_real_superscripts_and_links_stay(markup, text):
    content = read_html(markup, "a")
    assert (content.text, content.left_out) == (text, set())


def test_a_markdown_footnote_loses_its_marks():
    text = "The lake[^a] froze, `[^a]`.\n\n[^a]: In May.\n\n[^b]: Unused."
    assert read_markdown(text, "a").text == "The lake froze, [^a].\n\nIn May.\n\nUnused."


def test_text_for_an_older_model_loses_the_marks_too(read, file, first_rules):
    with first_rules():
        assert read(file(LAKE, "a.html")).text_of(1) == "The lake froze. The lake thawed."
