import pytest

from lmsql.core.errors import LmsqlError


@pytest.fixture
def described(read, file, tmp_path):
    for name in ("a.txt", "b.txt", "more/b.txt"):
        (tmp_path / "books" / name).parent.mkdir(parents=True, exist_ok=True)
        file("Words.", f"books/{name}")
    return lambda sheet: read(tmp_path / "books", metadata=file(sheet, "books/sheet.csv")).documents


@pytest.mark.parametrize("header", ["File", "book"])
@pytest.mark.parametrize("name", ["a", " A.TXT", "books/a.txt", r"C:\old\a.txt"])
def test_a_file_is_matched_however_it_is_spelt(described, header, name):
    documents = described(f"Year,{header},Title\n1818,{name},First\n")
    assert documents.select("year", "title").rows() == [(1818, "First"), (None, None), (None, None)]


def test_the_row_with_more_folders_wins_and_the_unmatched_are_counted(described, told):
    assert described("file,n\nb,1\nmore/b,2\nz,3\n")["n"].to_list() == [None, 1, 2]
    assert "for 1 file: " in told.text
    assert "No file matches 1 row" in told.text


@pytest.mark.parametrize(
    ("sheet", "message"),
    [
        ("file,n\nz,1\nZ,2\n", "Both line 2 and line 3"),
        ("file,n\na,1\na.txt,2\n", "Both line 2 and line 3"),
        ("file,n\nz,1\n", "No row of"),
    ],
)
def test_duplicates_and_a_sheet_of_other_files_are_refused(described, sheet, message):
    with pytest.raises(LmsqlError, match=message):
        described(sheet)
