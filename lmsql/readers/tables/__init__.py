"""CSV, TSV, XLSX, JSON, JSON Lines, Parquet and frames in memory, as typed columns."""
