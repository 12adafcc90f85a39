import pytest

PROSE = "It was a dark night, and the rain fell without a pause on the town.\n"


def book(*headings):
    return "".join(f"{heading}\n\n{PROSE * 3}\n" for heading in headings)


@pytest.fixture
def headings(read, file):
    """The headings of the chapters, having checked that no text is lost."""

    def headings(text, name="a.txt"):
        path = file(text, name)
        loaded = read(path, chapters=True)
        assert "".join(map(loaded.text_of, loaded.documents["document"])) == read(path).text_of(1)
        return [row["heading"] for row in loaded.documents.to_dicts() if row["chapter"]]

    return headings


@pytest.mark.parametrize(
    "names",
    [
        ["Chapter 1. Dawn", "Chapter 2. Dusk"],
        ["CHAPTER I.", "CHAPTER II.", "CHAPTER I.", "CHAPTER II."],
        ["Chapter One", "Chapter Twenty-Two"],
        ["Letter 1", "Chapter 1", "Chapter 2"],
        ["CHAPITRE PREMIER", "CHAPITRE II"],
        ["Erstes Kapitel", "Zweites Kapitel"],
        ["Глава первая", "Глава вторая"],
        ["第一回 靈根", "第十二回 悟徹"],
        ["I.", "II.", "III."],
        ["STAVE I: A GHOST", "STAVE II: A SPIRIT"],
        ["Psalm 1", "Psalm 2"],
    ],
)
@pytest.mark.parametrize("between", ["\n", "\n\n", "\nA summary of what happens.\n\n"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_table_of_contents_makes_no_chapters(headings, names, between, newline):
    text = f"Contents\n\n{between.join(names)}{between}\n{book('Preface', *names)}"
    assert headings(text.replace("\n", newline)) == names


def test_contents_with_long_summaries_make_no_chapters(headings):
    names = ["Chapter 1", "Chapter 2"]
    contents, body = ("".join(f"{name}\n\n{PROSE * n}\n" for name in names) for n in (12, 300))
    assert headings(contents + body) == names


def test_poems_are_chapters_only_where_they_count_up(headings):
    assert headings(book("SONNET I.", "SONNET II.")) == ["SONNET I.", "SONNET II."]
    assert headings(book("Psalm 23", "Psalm 90")) == []


def test_contents_at_the_end_make_no_chapters(headings):
    names = ["Chapter 1", "Chapter 2"]
    assert headings(book(*names) + "Contents\n\nChapter 1\nChapter 2\n") == names


@pytest.mark.parametrize(
    "prose",
    [
        "Chapter 7 shows why.",
        "Letter 1",
        "Chapter did not end.",
        "The reason for all this has been given at some length in\nChapter 7. It stands.",
    ],
)
def test_prose_about_a_chapter_is_no_heading(headings, prose):
    assert headings(book("Chapter 1", prose, "Chapter 2")) == ["Chapter 1", "Chapter 2"]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.md", book("# Title", "## Contents", "## Dawn", "### Noon", "## Dusk")),
        ("a.md", book("# Part I", "## Dawn", "# Part II", "## Dusk")),
        ("a.md", book("# Dawn", "## 1. Wake", "## 2. Rise", "# Dusk")),
        ("a.html", book("<h1>Title</h1>", "<h2>Dawn</h2>", "<h2><i>Dusk</i></h2>")),
    ],
)
def test_marked_headings_need_no_number(headings, name, text):
    assert headings(text, name) == ["Dawn", "Dusk"]


def test_front_and_back_matter_have_no_number(load):
    loaded = load(book("Preface", "Chapter 1", "Chapter 2", "Epilogue"), chapters=True)
    assert loaded.documents.select("id", "chapter").rows() == [
        ("book#front", None),
        ("book#1", 1),
        ("book#2", 2),
        ("book#back", None),
    ]


def test_a_text_without_chapters_stays_whole_with_a_notice(load, told):
    loaded = load(book("1. Buy milk", "2. Buy tea", "1815"), chapters=True)
    assert loaded.documents.select("id", "chapter").rows() == [("book", None)]
    assert "Found no chapters in" in told.text


def paged(*headings, page=PROSE * 12):
    return "".join(f"{heading}\n\n{page}\n" for heading in headings)


TITLES = ["1. The Red Door", "2. The Key", "3. Home"]


@pytest.mark.parametrize(
    "names",
    [
        TITLES,
        ["1) The Red Door", "2) Who Has the Key?", "3) HOME"],
        ["1 The Red Door", "2 The Key"],
        ["01 - Дверь", "02 - Ключ"],
        ["One", "Two", "Three"],
        ["ONE: The Red Door", "TWO: The Key"],
        [*TITLES, "1. Away", "2. Back"],
    ],
)
@pytest.mark.parametrize("has_contents", [False, True])
def test_numbered_titles_over_pages_of_text_are_chapters(headings, names, has_contents):
    contents = "Contents\n\n" + "\n".join(names) + "\n\n" if has_contents else ""
    assert headings(contents + paged(*names)) == names


@pytest.mark.parametrize("items", [2, 3, 5])
@pytest.mark.parametrize("between", ["\n", "\n\n", f"\n\n{PROSE * 3}\n"])
def test_a_numbered_list_makes_no_chapters(headings, items, between):
    listed = between.join(f"{number}. Buy milk" for number in range(1, items + 1))
    page = f"{PROSE * 12}\n{listed}\n\n{PROSE * 12}"
    assert headings(page * 3) == []
    assert headings(paged(*TITLES, page=page)) == TITLES


@pytest.mark.parametrize("opening", ["", "It was on the eve of the fair, and late, when he left\n"])
def test_numbered_paragraphs_are_no_chapters(headings, opening):
    assert headings("".join(f"{number}. {opening}{PROSE * 12}\n" for number in (1, 2, 3))) == []


@pytest.mark.parametrize(
    ("name", "count", "last"),
    [
        ("books/monte-cristo.txt", 117, "Chapter 117. The Fifth of October"),
        ("books/frankenstein.txt", 28, "Chapter 24"),
        ("books/wealth-of-nations.txt", 32, "CHAPTER III. OF PUBLIC DEBTS."),
        ("formats/frankenstein.html", 28, "Chapter 24"),
        ("formats/frankenstein.epub", 28, "Chapter 24"),
        ("languages/fr-monte-cristo-1.txt", 31, "XXXI"),
        ("languages/de-verwandlung.txt", 3, "III."),
        ("languages/ru-nos.txt", 3, "III"),
        ("languages/zh-xiyouji.txt", 100, "第一○○回 徑回東土 五聖成真"),
    ],
)
def test_real_books_have_their_chapters(read, data, name, count, last):
    documents = read(data / name, chapters=True, segment="paragraph").documents
    assert documents["chapter"].drop_nulls().to_list() == list(range(1, count + 1))
    assert documents["chapter"].null_count() <= 1
    assert documents["heading"][-1] == last
    assert documents["id"].is_unique().all()
    assert documents["title"].n_unique() == 1
