"""SQL from a browser reads the warehouse and nothing else, and writes nothing."""

import programs
import pytest

from lmsql.core.errors import LmsqlError
from lmsql.web.served import Served


@pytest.fixture
def served(tea):
    return Served(tea.path, tea.limits)


@pytest.fixture
def private(tea, tmp_path):
    """Files of the user's, beside the warehouse."""
    (tmp_path / "private.csv").write_text("secret\nswordfish\n")
    tea.sql("select 'swordfish' as secret").write_parquet(tmp_path / "private.parquet")
    return tmp_path


def test_no_other_file_is_read(served, private):
    for query, refusal in {
        f"from read_text('{private}/private.csv')": "has no read_text",
        f"select (from READ_CSV('{private}/private.csv'))": "has no read_csv",
        f"from glob('{private}/*')": "has no glob",
        f"from '{private}/private.csv'": "disabled",
        f"from read_parquet('{private}/private.parquet')": "disabled",
        f"from read_parquet('{served.path}/data/../../private.parquet')": "disabled",
        f"from ngrams('{private}/private.csv')": "There is no",
    }.items():
        with pytest.raises(LmsqlError, match=refusal):
            served.sql(query)


def test_nothing_is_written(served, tmp_path):
    before, inside = programs.files(tmp_path), served.path / "data"
    for query in [
        f"copy (select 1) to '{tmp_path}/out.csv'",
        f"select 1; copy (select 1) to '{inside}/out.csv'",
        f"with out as (copy (select 1) to '{inside}/out.csv') select 1",
        f"explain analyze copy (select 1) to '{inside}/out.csv'",
        f"attach '{inside}/out.duckdb'",
        f"from enable_logging(storage = 'file', storage_path = '{inside}/log.csv')",
        "create table mine as select 1",
        "set enable_external_access = true",
    ]:
        with pytest.raises(LmsqlError, match="workbench"):
            served.sql(query)
    assert programs.files(tmp_path) == before
    # This view keeps the lemmas that it finds, which changes no answer.
    version = served.version()
    assert served.sql("select lemma from tokens where word = 'bread'").rows() == [("bread",)]
    assert served.version() == version


def test_views_macros_and_shown_sql_all_run(served, tea):
    tea.train("model", "tea")
    for query in [
        "select * from bigrams order by all",
        "describe sentences",
        "show tables",
        "from predict('model', 'we')",
        "with recursive up(k) as (select 1 union all select k + 1 from up where k < 3) from up",
        tea.show_sql(lambda db: db.concordance("tea", "like")),
    ]:
        assert served.sql(query).rows() == tea.sql(query).rows()


def test_a_filter_is_confined_too(served, private):
    for source in (f"read_text('{private}/private.csv')", f"'{private}/private.csv'"):
        with pytest.raises(LmsqlError, match=r"read_text|disabled"):
            served.subset("tea", "leak", where=f"exists (from {source})", by="document")
    made = served.subset("tea", "soup", where="contains(text, 'soup')", by="sentence")
    assert made["sentences"].to_list() == [1]
