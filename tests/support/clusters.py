"""What the tests on Spark share."""

import polars as pl
import pytest
from polars.testing import assert_frame_equal

from lmsql.storage.manifest import Manifest

MASTER = "local-cluster[2,1,1024]"
# Every such test goes to one worker of pytest's, so that one Spark serves them all.
on_spark = pytest.mark.xdist_group("spark")


def assert_alike(ours, theirs):
    assert ours.height
    assert_frame_equal(ours, theirs, rel_tol=1e-9, abs_tol=1e-12)


def files_of(db, name, table):
    return Manifest.parse((db.path / "manifest.json").read_bytes()).entry(name).tables[table]


def stored(db, name, table):
    """A table's rows in the order of its files."""
    frames = [
        pl.read_parquet(db.path / each.path, glob=False) for each in files_of(db, name, table)
    ]
    return pl.concat(frames, how="diagonal_relaxed")
