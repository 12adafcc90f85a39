"""CSV, TSV, XLSX, JSON, Parquet and frames: raw records for `filter`, typed columns for `add`."""
