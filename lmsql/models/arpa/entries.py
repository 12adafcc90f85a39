"""The lines of an ARPA section as numbers and words, checked."""

import polars as pl

from lmsql.models.arpa.layout import Layout, excerpt

# Toolkits round a probability of 1 to a logarithm slightly above 0.
LARGEST_LOG_PROBABILITY = 1e-4
# Beyond this a weight overflows a double.
LARGEST_LOG_BACKOFF = 300


def entries(layout: Layout, n: int, lines: pl.DataFrame) -> pl.DataFrame:
    """A row a line: `line`, `log_probability`, `log_backoff` (0 if none), and `w1` to `wn`."""
    words = [f"w{k}" for k in range(1, n + 1)]
    names = ["probability", *words, "backoff", "surplus"]
    fields = pl.col("text").str.splitn(" ", len(names)).struct.rename_fields(names)
    rows = (
        _single_spaced(lines)
        .lazy()
        .with_columns(fields=fields)
        .unnest("fields")
        .with_columns(
            log_probability=_number(pl.col("probability")),
            log_backoff=_number(pl.col("backoff").fill_null("0")),
        )
        .with_columns(fault=_fault(n, is_top=n == len(layout.counts)))
        .collect(engine="streaming")
    )
    for line, text, fault in rows.drop_nulls("fault").select("line", "text", "fault").iter_rows():
        raise layout.fault(line, f"{excerpt(text)} {fault}")
    return rows.select("line", "log_probability", "log_backoff", *words)


def _single_spaced(lines: pl.DataFrame) -> pl.DataFrame:
    text = lines["text"].str.replace_all("\t", " ", literal=True)
    if text.str.contains("  ", literal=True).any():
        text = text.str.replace_all("  +", " ")
    return lines.with_columns(text=text)


def _number(text: pl.Expr) -> pl.Expr:
    return text.cast(pl.Float64, strict=False).fill_nan(None)


def _fault(n: int, is_top: bool) -> pl.Expr:
    """What is wrong with each line, or null."""
    probability, backoff = pl.col("log_probability"), pl.col("log_backoff")
    faults = {
        "does not start with a log probability": probability.is_null(),
        "has a log probability above 0": probability > LARGEST_LOG_PROBABILITY,
        f"has too few words for a {n}-gram, or was cut short": pl.col(f"w{n}").is_null(),
        f"has too many fields for a {n}-gram": pl.col("surplus").is_not_null(),
        f"has more than a {n}-gram of the highest order can": (backoff != 0) & is_top,
        f"has too many words for a {n}-gram, or a backoff weight that is no number": (
            backoff.is_null() | (backoff > LARGEST_LOG_BACKOFF)
        ),
    }
    return pl.coalesce(pl.when(found).then(pl.lit(fault)) for fault, found in faults.items())
