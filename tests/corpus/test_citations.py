"""A place is cited by its heading or its document's own name."""

import pytest

from lmsql.output.citations import as_cited, shortened

PAGE = "The rain fell on the roofs all day, and nobody came to the door. " * 12


def book(*headings):
    return "".join(
        f"{heading}\n\n" + ("" if heading.startswith("VOL") else f"A fox ran. {PAGE}\n\n")
        for heading in headings
    )


def cited(db, text, **options):
    return db.concordance(text, "fox", **options)["citation"].to_list()


def test_a_chapter_is_cited_by_its_heading_and_keeps_its_number(db, file):
    db.add("novel", file("A fox.\n\n" + book("Letter 1", "Chapter 1", "Chapter 2")), chapters=True)
    lines = db.concordance("novel", "fox", columns="heading", numbered=True)
    assert lines.columns[-4:] == ["heading", "line", "matches", "citation"]
    assert lines["chapter", "citation"].rows() == [
        (None, "front matter"),
        (1, "Letter 1"),
        (2, "Chapter 1"),
        (3, "Chapter 2"),
    ]
    assert db.read("novel", document=3, top=1, mark="fox")["citation"].item() == "Chapter 1"
    by_chapter = db.trends("novel", "fox", by="chapter")
    assert by_chapter["period", "citation"].rows() == lines["chapter", "citation"].rows()[1:]
    assert db.cluster("novel")["citation"].to_list() == lines["citation"].to_list()
    assert as_cited(db.cluster("novel")).columns == [
        *("citation", "label", "nearest_citation", "nearest_label", "distance")
    ]
    assert as_cited(lines, "document", "chapter").columns[:2] == ["citation", "sentence"]
    assert "heading" in as_cited(lines, "document", "chapter")


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        (["VOLUME I."], ["VOLUME II."], ["VOLUME I, Chapter 1", "VOLUME II, Chapter 1"]),
        ([], ["VOLUME II."], ["Chapter 1 (1 of 2)", "Chapter 1 (2 of 2)"]),
        ([], [], ["Chapter 1 (1 of 2)", "Chapter 1 (2 of 2)"]),
    ],
)
def test_a_repeated_heading_is_told_apart(db, file, first, second, expected):
    chapters = ["Chapter 1", "Chapter 2"]
    db.add("novel", file(book(*first, *chapters, *second, *chapters)), chapters=True)
    assert cited(db, "novel")[::2] == expected
    db.subset("novel", "late", where="chapter = 3")
    assert cited(db, "novel:late") == cited(db, "novel", only=f"heading={expected[1]}")
    assert cited(db, "novel:late") == expected[1:]
    rates = db.trends("novel", "fox", by="heading")
    assert rates["period", "count"].rows() == [(each, 1) for each in cited(db, "novel")]


@pytest.mark.parametrize("chapters", [True, False])
def test_a_number_that_repeats_gets_its_volume_however_the_book_is_stored(db, file, chapters):
    headings = ["Chapter 1. Rain", "Chapter 2. Hail", "Chapter 1. Snow", "Chapter 2. Fog"]
    text = "A fox, café.\n\n" + book("VOLUME I.", *headings[:2], "VOLUME II.", *headings[2:])
    text = text.replace("Chapter 2", "PART II.\n\nIt went on.\n\nChapter 2")
    db.add("novel", file(text), chapters=chapters)
    expected = [f"VOLUME {'I' * (1 + k // 2)}, {each}" for k, each in enumerate(headings)]
    assert cited(db, "novel") == ["front matter", *expected]
    read = db.read("novel", top=0)
    firsts = read.unique("citation", keep="first", maintain_order=True)[1:]
    assert firsts["citation"].to_list() == expected
    assert all(each.startswith("Chapter") for each in firsts["text"])


@pytest.mark.parametrize(
    ("citation", "short"),
    [
        ("BOOK V, CHAPTER II. OF THE SOURCES OF REVENUE", "BOOK V, CHAPTER II…"),
        ("Part 3: The Long Way Home (2 of 2)", "Part 3: Th… (2 of 2)"),
        ("1944-01-11, Franklin D. Roosevelt", "1944-01-11,…oosevelt"),
    ],
)
def test_a_shortened_citation_keeps_what_tells_it_apart(citation, short):
    assert shortened(citation, 20) == short


def test_several_books_are_named(db, file):
    text = book("Chapter 1", "Chapter 2")
    db.add("both", file(text, "emma.txt"), file(text, "anne.txt"), chapters=True)
    assert sorted(cited(db, "both"))[::2] == ["anne, Chapter 1", "emma, Chapter 1"]
    assert db.trends("both", "fox", by="chapter")["citation"].to_list() == [None, None]


@pytest.mark.parametrize(
    ("header", "rows", "expected"),
    [
        ("number,author,", ["7,ann,", "9,bob,"], ["number 7, ann", "number 9, bob"]),
        ("date,who,party,", ["1790-01-08,Al,x,", ",Bo,y,"], ["1790-01-08, Al", "Bo, y"]),
        ("title,who,", ["Ode,ann,", "Elegy,ann,"], ["Ode", "Elegy"]),
        ("title,year,", ["Ode,1801,", "Ode,1802,"], ["Ode, year 1801", "Ode, year 1802"]),
        ("id,who,", ["a-1,ann,", "b-2,ann,"], ["a-1", "b-2"]),
        ("who,", ["ann,", "ann,"], ["ann, id 1", "ann, id 2"]),
        ("id,", ["1037,", "12,"], ["rows.csv, id 1037", "rows.csv, id 12"]),
    ],
)
def test_a_row_is_cited_by_its_own_name(db, file, header, rows, expected):
    lines = [f"{header}text", *(f"{row}A fox ran by." for row in rows)]
    db.add("rows", file("\n".join(lines), "rows.csv"))
    assert cited(db, "rows") == expected


def test_files_are_cited_by_name_and_a_lone_one_is_not(db, file):
    db.add("two", file("A fox.", "1984.txt"), file("A fox.", "tale.txt"))
    assert cited(db, "two") == ["1984", "tale"]
    assert cited(db, file("A fox.")) == [None]


def test_charts_and_the_report_cite_headings(db, file, tmp_path):
    db.add("novel", file(book("Letter 1", "Chapter 1", 'Chapter 2. "]\\ <b>')), chapters=True)
    db.trends("novel", "fox", by="chapter", chart=tmp_path / "trend.svg")
    db.cluster("novel", chart=tmp_path / "tree.svg")
    for name in ("trend.svg", "tree.svg"):
        drawn = (tmp_path / name).read_text()
        assert ">Letter 1<" in drawn
        assert '"]\\ &lt;b&gt;<' in drawn
    tables = db.compare("novel", file("We like tea and soup. " * 300, "other.txt"))
    for section in ("keyword_contexts", "typical_sentences"):
        assert tables[section].columns[-1] == "citation"
    quoted = tables["keyword_contexts"].filter(text="novel", chapter=2)
    assert set(quoted["citation"]) == {"Chapter 1"}
