"""`sql` writes its rows to a file as they come, and the file is as any other command's."""

import polars as pl
import pytest

import lmsql
from lmsql import LmsqlError
from lmsql.output.destination import emit

QUERY = """select range as n, '=é' || range as "=said", sum(range) over (rows 1 preceding) as total,
    [range] as listed, interval 1 day as gap, null::int as nothing, 1 as n from range($rows)"""


@pytest.mark.parametrize("rows", [0, 7])
@pytest.mark.parametrize("suffix", ["csv", "tsv", "json", "jsonl", "md", "parquet"])
def test_a_streamed_file_is_as_one_written_whole(db, tmp_path, monkeypatch, suffix, rows):
    monkeypatch.setattr("lmsql.engine.user_results._BATCH_ROWS", 3)
    streamed, whole = tmp_path / f"streamed.{suffix}", tmp_path / f"whole.{suffix}"
    db.sql(QUERY, {"rows": rows}, output=streamed)
    emit(db.sql(QUERY, {"rows": rows}), None, whole)
    if suffix == "parquet":
        one, other = pl.read_parquet(streamed), pl.read_parquet(whole)
        assert (one.schema, one.rows()) == (other.schema, other.rows())
    else:
        assert streamed.read_text("utf-8") == whole.read_text("utf-8")


def test_a_sum_past_64_bits_stays_exact(db, tmp_path):
    db.sql(f"select {2**70 + 1}::hugeint", output=tmp_path / "big.parquet")
    assert pl.read_parquet(tmp_path / "big.parquet").item() == 2**70 + 1


@pytest.mark.parametrize("suffix", ["csv", "parquet"])
def test_a_late_failure_leaves_the_old_file(db, file, suffix):
    path = file("old", f"rows.{suffix}")
    with pytest.raises(LmsqlError, match="too far"):
        db.sql("select if(range < 900000, 1, error('too far')) from range(1000000)", output=path)
    assert path.read_text() == "old"


@pytest.mark.slow
@pytest.mark.parametrize("suffix", ["parquet", "csv"])
def test_a_result_larger_than_the_memory_limit_is_written_in_order(db, tmp_path, suffix):
    small, path = lmsql.connect(db.path, memory_limit="100MB"), tmp_path / f"rows.{suffix}"
    small.sql("select range, repeat('a', 50) || range from range(3000000)", output=path)
    numbers = getattr(pl, f"read_{suffix}")(path, columns=["range"])["range"]
    assert numbers.is_sorted()
    assert len(numbers) == 3_000_000
