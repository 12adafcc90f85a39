import csv
import io
import re

import pytest

from lmsql import LmsqlError
from lmsql.readers.tables.reading import read_table

LINES = ['"No more', "plain", 'I said so."', "end"]


def numbered(separator):
    return f"id{separator}text\n" + "".join(f"{n}{separator}{x}\n" for n, x in enumerate(LINES))


@pytest.mark.parametrize("content", [numbered("\t"), "\n".join(["text", *LINES])])
def test_stray_quotes_in_a_tsv_merge_no_rows(read, file, told, content):
    assert read(file(content, "t.tsv")).texts == LINES
    assert "t.tsv as a row, and its quotation marks as text" in told.text
    assert 'line 2. If they enclose cells, give quoting="csv"' in told.text


@pytest.mark.parametrize("separator", ",;|")
def test_stray_quotes_in_a_csv_are_refused_until_an_option_settles_them(read, file, separator):
    path = file(numbered(separator), "t.csv")
    with pytest.raises(LmsqlError, match=r'line 2 encloses .* several rows.*quoting="none"'):
        read(path)
    assert read(path, quoting="none").texts == LINES
    assert read(path, quoting="csv").documents["id"].to_list() == ["0", "3"]


def test_stray_quotes_past_the_sample_are_refused(read, file, monkeypatch):
    monkeypatch.setattr("lmsql.readers.tables.delimited._SAMPLE_CHARACTERS", 10)
    with pytest.raises(LmsqlError, match="line 5 encloses"):
        read(file('id\ttext\n1\ta\n2\tb\n3\tc\n4\t"d\n5\te"\n', "t.tsv"))


@pytest.mark.parametrize(
    ("name", "content", "line"),
    [
        ("one-column.csv", "\n".join(["text", *LINES]), 2),
        ("padded.csv", 'id,text\n1,"No more\n2, plain\n3, so."\n', 2),
        ("ragged.tsv", 'id\ttext\tnote\n1\t"No more\tx\n2\tplain\n3\tso."\ty\n', 2),
        ("ragged.csv", 'id,text,note\n1,"No more,x\n2,plain\n3,so.",y\n', 2),
        ("also-quoted.csv", 'id,text\n1,"a, b"\n2,"No more\n3,plain\n4,so."\n', 3),
    ],
)
def test_a_cell_that_may_be_rows_is_pointed_out(file, told, name, content, line):
    read_table(file(content, name), {})
    assert f'could be rows: line {line}. If they are rows, give quoting="none"' in told.text


@pytest.mark.parametrize("separator", ",;\t")
def test_quoted_cells_of_several_lines_are_read_without_remark(read, file, told, separator):
    texts = ["One\ntwo.", "Well\nyes, no; so.", 'He said\n"go".', "A\n\nB", "if x:\n\treturn"]
    written = io.StringIO()
    csv.writer(written, delimiter=separator).writerows([("id", "text"), *enumerate(texts)])
    loaded = read(file(written.getvalue(), "t.tsv"))
    assert [loaded.text_of(n + 1) for n in range(len(texts))] == texts
    assert not told.text


@pytest.mark.parametrize("rows", ['"a\t"a\nb\tc\nd\te"\nf\tf\n', '"\t"\nb\tc\nd\te\nf\tf\n'])
def test_stray_quotes_do_not_raise_an_accuracy(db, file, rows):
    scores = db.metrics_classification(file(f"gold\tpredicted\n{rows}", "t.tsv"))
    assert scores["accuracy"][0] == 0.5


def test_stray_quotes_lose_no_hypothesis(tea, file):
    tea.train("m", "tea")
    path = file('id\thypothesis\n1\t"we like\n2\ttea\n3\twe do"\n', "t.tsv")
    assert tea.rerank("m", path)["id"].to_list() == ["1", "2", "3"]


def test_stray_quotes_in_a_sheet_of_metadata_name_no_option(read, file):
    sheet = file('file,note\na,"x\nb,y"\n', "sheet.csv")
    with pytest.raises(LmsqlError, match="line 2 encloses") as raised:
        read(file("Text.", "a.txt"), metadata=sheet)
    assert not re.search(r"quoting[=`]", str(raised.value))


@pytest.mark.parametrize(
    ("content", "texts", "inner"),
    [
        ("id\ttext\n1\ta\rb\rc\n2\td\n", ["a\rb\rc", "d"], True),
        ("text,id\r\na\rb,1\r\nc,2\r\n", ["a\rb", "c"], True),
        ("id,text\n1,a\r2,b\n3,c\r", ["a", "b", "c"], False),
        ("id,text\r\r\n1,a\r\r\n2,b\r\r\n", ["a", "b"], False),
    ],
)
def test_a_lone_carriage_return_ends_only_a_whole_row(file, told, content, texts, inner):
    assert read_table(file(content, "t.csv")).column("text").to_list() == texts
    assert ("lone carriage return" in told.text) == inner


def test_a_phrase_is_not_quoted_across_lines(read, file):
    with pytest.raises(LmsqlError, match=r"Line 2 .* does not close"):
        read(file("Text."), phrases=file('New York\n"San\nFrancisco"\n', "phrases.csv"))
