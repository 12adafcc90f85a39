"""Whatever is guessed about a table is said, with the option that overrides it."""

from zipfile import ZipFile

import openpyxl
import pytest

from lmsql import LmsqlError, UsageError

SENTENCES = ["It was dark; it snowed.", "We stayed in.", "The fire went out."]


@pytest.fixture
def workbook(tmp_path):
    book = openpyxl.Workbook()
    book.active.title = "About"
    for line in ("A survey", "Made in May"):
        book.active.append([line])
    book.create_sheet("Hidden").sheet_state = "hidden"
    for title, text in (("Data", "Snow."), ("2", "Ice.")):
        sheet = book.create_sheet(title)
        sheet.append(["id", "text", "hypothesis", "gold", "predicted"])
        sheet.append([1, text, text, text, "Snow."])
    book.save(tmp_path / "t.xlsx")
    return tmp_path / "t.xlsx"


def test_a_first_row_taken_for_the_header_is_quoted(read, file, told):
    assert read(file("\n".join(SENTENCES[1:]), "t.csv")).texts == SENTENCES[2:]
    assert "'We stayed in.'" in told.text
    assert "header_row=0" in told.text


def test_long_prose_beside_names_is_the_text(read, file, told):
    speech = " ".join(SENTENCES * 20)
    loaded = read(file(f"President,Speech,Era\nJohn Adams,{speech},Early\n", "t.csv"))
    assert loaded.text_of(1) == speech
    assert loaded.documents.select("president", "era").rows() == [("John Adams", "Early")]
    assert "Guessed the text column" in told.text
    with pytest.raises(LmsqlError, match="Cannot tell which"):
        read(file(f"Question,Answer\n{' '.join(SENTENCES)},{speech}\n", "t.csv"))


def test_a_table_may_have_no_header(read, file):
    assert read(file("\n".join(SENTENCES), "t.csv"), header_row=0).texts == SENTENCES
    path = file("spam\tWin now\nham\tSee you\n", "t.tsv")
    with pytest.raises(LmsqlError, match="header_row=0"):
        read(path)
    loaded = read(path, header_row=0, text_column="column_2")
    assert loaded.documents.select("id", "column_1").rows() == [("1", "spam"), ("2", "ham")]


def test_the_header_may_be_named_by_its_row(read, file, told):
    path = file("Survey,May\n\nid,body\nx,Snow.\n", "t.csv")
    assert read(path, header_row=3, text_column="body").documents["id"].to_list() == ["x"]
    assert not told.text
    with pytest.raises(UsageError, match="`header_row`"):
        read(path, header_row=-1)


def test_a_header_under_a_title_is_quoted(read, file, told):
    read(file("Survey\nid,text\n1,Snow.\n", "t.csv"))
    assert "line 2 with 'id', 'text'. `header_row`" in told.text


def test_many_files_give_one_notice_for_each_kind_of_guess(read, file, tmp_path, told):
    for number in range(9):
        file(f"Title\nid,body{number // 8}\n1,Snow.\n2,\n3,Ice.\n", f"{number}.csv")
    read(tmp_path)
    header, column, skipped = told.messages
    assert "header of 9 files" in header
    assert "0.csv and 7 more), 'body1' (" in column
    assert "Skipped 9 rows with no text in 9 files" in skipped


def test_the_sheet_that_was_taken_is_named(read, workbook, told):
    read(workbook)
    assert "'About' and not 'Data', '2'. `sheet` picks another" in told.text


def test_the_sheet_is_named_when_it_has_no_such_column(read, workbook, told):
    with pytest.raises(LmsqlError, match="no column 'text'"):
        read(workbook, text_column="text")
    assert "`sheet`" in told.text


@pytest.mark.parametrize(
    ("sheet", "text"), [("data", "Snow."), (2, "Snow."), ("2", "Ice."), ("3", "Ice.")]
)
def test_a_sheet_is_picked_by_name_or_number(read, workbook, told, sheet, text):
    assert read(workbook, sheet=sheet).texts == [text]
    assert not told.text


@pytest.mark.parametrize("sheet", ["Dta", 0, "4"])
def test_a_missing_sheet_lists_the_others(read, workbook, sheet):
    with pytest.raises(LmsqlError, match="'About', 'Data', '2'"):
        read(workbook, sheet=sheet)


def test_metrics_and_rerank_take_a_sheet(tea, cli, workbook):
    tea.train("m", "tea")
    options = [workbook, "--sheet", "Data", "--format", "json"]
    assert cli("metrics", "classification", *options).json[0]["accuracy"] == 1
    assert cli("rerank", "m", *options).json[0]["hypothesis"] == "Snow."


def test_an_option_that_fits_no_file_is_a_warning(read, file, told):
    read(file("text\nSnow.\n", "t.csv"), sheet="Data", quoting="csv")
    assert told.messages == ["`sheet` had no effect: it is for .xlsx, .xlsm files."]


def test_a_title_above_a_single_column_is_no_header(read, file):
    assert read(file("My notes\n# May\ntext\nSnow.\n", "t.csv")).texts == ["Snow."]
    assert read(file("word\nsnow\ntext\nice\n", "t.csv")).texts == ["snow", "text", "ice"]


@pytest.mark.parametrize(
    "content", ["id, who, text\na, Ann, Snow.\n", "id,who,text\na, Ann ,Snow.\n"]
)
def test_padding_is_no_part_of_a_cell_of_metadata(read, file, content):
    loaded = read(file(content, "t.csv"))
    assert (loaded.documents["who"][0], loaded.text_of(1)) == ("Ann", "Snow.")


def test_a_strict_workbook_is_refused_as_one(read, workbook, tmp_path):
    usual, strict = (
        b"schemas.openxmlformats.org/officeDocument",
        b"purl.oclc.org/ooxml/officeDocument",
    )
    with ZipFile(workbook) as book, ZipFile(tmp_path / "strict.xlsx", "w") as copy:
        for name in book.namelist():
            copy.writestr(name, book.read(name).replace(usual, strict))
    with pytest.raises(LmsqlError, match="Strict Open XML"):
        read(tmp_path / "strict.xlsx")
