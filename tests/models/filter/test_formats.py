"""Every record comes through as it was, but for the added field."""

import csv
import io
import json

import polars as pl
import pyarrow.parquet as pq
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from odd_records import json_objects, typed_table

pytestmark = pytest.mark.usefixtures("model", "small_batches")
few = settings(
    max_examples=15, deadline=None, derandomize=True, suppress_health_check=list(HealthCheck)
)


def as_written(line):
    """Names in their order, and numbers in their spelling."""
    number = lambda spelling: ("number", spelling)  # noqa: E731
    return json.loads(
        line, object_pairs_hook=list, parse_int=number, parse_float=number, parse_constant=number
    )


@few
@given(st.lists(json_objects(), max_size=8), st.sampled_from(["\n", "\r\n"]))
def test_nested_and_odd_json_values_come_through(model, file, tmp_path, lines, end):
    lines = [*lines, '{"a": 1e400, "a": -0.10, "b": "\\ud83d", "text": "tea"}']
    model.filter("model", file(end.join(lines), "in.jsonl"), output=tmp_path / "out.jsonl")
    *written, last = (tmp_path / "out.jsonl").read_text("utf-8").split("\n")
    assert [as_written(each)[:-1] for each in written] == list(map(as_written, lines))
    assert ({as_written(each)[-1][0] for each in written}, last) == ({"perplexity"}, "")


@few
@given(
    st.lists(st.lists(st.text(' a0,;"\t\r\né', max_size=5), min_size=3, max_size=3), max_size=8),
    st.sampled_from(",;\t"),
)
def test_every_cell_of_a_csv_comes_through(model, file, tmp_path, rows, separator):
    rows, text = [["ID", "text", "ID"], *rows], io.StringIO()
    csv.writer(text, delimiter=separator).writerows(rows)
    model.filter("model", file(text.getvalue(), "in.csv"), output=tmp_path / "out", quoting="csv")
    with (tmp_path / "out").open(newline="", encoding="utf-8") as written:
        found = [row[:-1] for row in csv.reader(written, delimiter=separator)]
    assert found == [row for row in rows if "".join(row).strip()]


def test_the_empty_rows_of_a_spreadsheet_are_no_records(cli, file):
    source = file("id,text\n1,tea\n   \n,\n2,\n,\n", "in.csv")
    assert cli("filter", "model", source, "--unchanged").out == "id,text\n1,tea\n2,\n"


def test_parquet_keeps_its_types(model, tmp_path):
    source, out, rest, none = (tmp_path / f"{x}.parquet" for x in ("in", "out", "rest", "none"))
    pq.write_table(typed_table(), source)
    table = pq.read_table(source)
    model.filter("model", source, output=out, buckets=True)
    assert (
        pq.read_table(out).drop_columns(["perplexity", "bucket"]).equals(table, check_metadata=True)
    )
    model.filter("model", out, output=none, rejected=rest, max_perplexity=1, replace=True)
    assert pq.read_table(rest).drop_columns(["perplexity", "bucket"]).equals(table)
    model.filter("model", none, output=out, prefix="new_")
    assert pq.read_table(out).shape == (0, table.num_columns + 3)


def test_a_line_gets_its_perplexity_after_a_tab(cli, model):
    perplexity = model.load("model").perplexity("We like tea.")
    first, *rest = cli("filter", "model", "-", stdin="We like tea.\r\n\n zork").out.split("\n")
    assert float(first.removeprefix("We like tea.\t")) == pytest.approx(perplexity)
    assert (first[-1], [each.split("\t")[0] for each in rest]) == ("\r", ["", " zork", ""])
    options = "--max-perplexity", perplexity + 1, "--unchanged"
    assert cli("filter", "model", "-", *options, stdin="zork\nWe like tea.").out == "We like tea.\n"


def test_piped_tables_are_not_taken_for_lines_in_silence(cli, crawl):
    ran = cli("filter", "model", "-", stdin=crawl.read_text())
    assert ran.out == cli("filter", "model", crawl).out
    assert "as JSON Lines" in ran.err
    assert "--input-format csv" in cli("filter", "model", "-", stdin="id,text\n1,tea\n").err


def test_the_text_is_found_as_add_finds_it(cli, file):
    def scores(record, *options):
        ran = cli("filter", "model", file(json.dumps(record), "in.jsonl"), *options)
        return json.loads(ran.out)["perplexity"]

    chat = {"messages": [{"content": "We like tea."}, {"content": "Soup."}]}
    expected = scores({"text": "We like tea.\n\nSoup."})
    assert scores({"n": 1, "body": "We like tea.\n\nSoup."}) == expected
    assert scores(chat, "--text-column", "messages.content") == expected


def test_bad_rows_of_a_csv_spoil_only_themselves(cli, file, tmp_path):
    source = file('id,text\n1,"We\nlike"\n2,a,b\n3,"stray\n4,tea\n5,"a, b"\n6\n', "in.csv")
    assert "Line 4 of" in cli("filter", "model", source).err
    ran = cli("filter", "model", source, "--unchanged", "--rejected", tmp_path / "rest.csv")
    assert ran.out == 'id,text\n1,"We\nlike"\n4,tea\n5,"a, b"\n6,\n'
    assert (tmp_path / "rest.csv").read_text() == 'id,text\n2,a,b\n3,"stray\n'
    assert "Line 5 of" in ran.err


def test_a_folder_of_tables_becomes_one_table(cli, file, tmp_path):
    (tmp_path / "crawl").mkdir()
    file("id,text\n1,tea\n", "crawl/a.csv")
    file("Exported today\ntext;id\nsoup, hot;2\n", "crawl/b.csv")
    file("Some notes.", "crawl/c.txt")
    arguments = "filter", "model", tmp_path / "crawl", "--unchanged"
    ran = cli(*arguments)
    assert ran.out == 'id,text\n1,tea\n2,"soup, hot"\n'
    assert "c.txt" in ran.err
    file("text,more\nbread,x\n", "crawl/d.csv")
    assert "differ in their columns" in cli(*arguments).err
    lines = cli(*arguments, "--format", "jsonl").out.splitlines()
    assert json.loads(lines[-1]) == {"text": "bread", "more": "x"}


def test_the_suffix_of_the_output_can_ask_for_another_format(cli, crawl, file, tmp_path):
    expected = [json.loads(line) for line in cli("filter", "model", crawl).out.splitlines()]
    cli("filter", "model", crawl, "--output", tmp_path / "out.parquet")
    assert pq.read_table(tmp_path / "out.parquet").to_pylist() == expected
    mixed = file('{"id": 1, "text": "a"}\n{"id": "b", "text": "b"}', "mixed.jsonl")
    assert (
        "numbers and text" in cli("filter", "model", mixed, "--output", tmp_path / "m.parquet").err
    )
    assert not (tmp_path / "m.parquet").exists()


def test_polars_own_arrow_file_is_filtered(cli, tmp_path):
    frame = pl.DataFrame({"text": ["zork", "We like tea.", "blip"], "raw": [[b"\xff"]] * 3})
    frame.write_ipc(source := tmp_path / "in.arrow")
    cli(
        "filter",
        "model",
        source,
        "--keep",
        "head",
        "--unchanged",
        "--output",
        tmp_path / "o.parquet",
    )
    assert pl.read_parquet(tmp_path / "o.parquet").equals(frame[1])
    assert "cannot hold" in cli("filter", "model", source, "--format", "jsonl").err


def test_what_holds_no_records_is_skipped_in_a_folder_and_refused_by_name(cli, file, tmp_path):
    (tmp_path / "lines").mkdir()
    file("tea", "lines/a.txt")
    picture = file("PNG\0\0\0\1\2\0\0" * 50, "lines/b.png")
    ran = cli("filter", "model", tmp_path / "lines", "--unchanged")
    assert (ran.out, "b.png" in ran.err) == ("tea\n", True)
    assert "looks binary" in cli("filter", "model", picture).err
    assert "Save it as JSON Lines" in cli("filter", "model", file('[{"text": "a"}]', "a.json")).err
    assert "Cannot filter" in cli("filter", "model", file("<p>a</p>", "a.html")).err


def test_a_broken_row_keeps_what_precedes_its_lone_carriage_return(cli, file, tmp_path):
    source, rest = file('id,text\n1\r2,"stray\n3,tea\n', "in.csv"), tmp_path / "rest.csv"
    ran = cli("filter", "model", source, "--unchanged", "--rejected", rest)
    assert (ran.out, rest.read_bytes()) == ("id,text\n3,tea\n", b'id,text\n1\r2,"stray\n')
