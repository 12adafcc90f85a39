"""One reader for CSV, TSV, XLSX, JSON, JSON Lines, Parquet and frames in memory."""
