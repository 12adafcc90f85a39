"""One reader for CSV, TSV, XLSX, JSON, JSON Lines, Parquet and frames in memory."""

from lmsql.text.tables.names import column_name
from lmsql.text.tables.reading import SUFFIXES, read_table, table_of
from lmsql.text.tables.table import Table

__all__ = ["SUFFIXES", "Table", "column_name", "read_table", "table_of"]
