"""Class labels, matched across differences of case and number format, such as 1 and 1.0."""

import polars as pl

from lmsql.core.errors import LmsqlError, option, suggest
from lmsql.core.notices import counted, guessed, warn
from lmsql.evaluation.metrics.inputs import trimmed
from lmsql.text.tables.names import listed
from lmsql.text.tables.numbers import present

# These stand for a missing number, but are ordinary classes and parts of speech.
_ORDINARY = ["none", "-", "."]
_TRUTH = {"true": "1", "false": "0", "yes": "1", "no": "0"}
_SHOWN = 3


def labels_in(cells: pl.Series, exact: bool) -> pl.Series:
    """A column's labels, null where one is missing."""
    labels = trimmed(cells)
    if exact:
        return labels
    return labels.set(present(labels).is_null() & ~labels.str.to_lowercase().is_in(_ORDINARY), None)


def unified(pairs: pl.DataFrame) -> pl.DataFrame:
    """`gold` and `predicted`, with each class in one spelling: its commonest in `gold`."""
    spellings = pl.concat(
        pairs[side]
        .drop_nulls()
        .alias("label")
        .value_counts()
        .sort("label")
        .sort("count", descending=True, maintain_order=True)
        for side in ("gold", "predicted")
    )["label"].unique(maintain_order=True)
    classes = pl.DataFrame({"label": spellings, "key": _keys(spellings)})
    changed = classes.with_columns(usual=pl.col("label").first().over("key")).filter(
        pl.col("label") != pl.col("usual")
    )
    if changed.is_empty():
        return pairs
    read = ", ".join(f"{old[:40]!r} as {new[:40]!r}" for old, _, new in changed.head(_SHOWN).rows())
    more = f", and {changed.height - _SHOWN:,} more" if changed.height > _SHOWN else ""
    guessed(f"Read {read}{more}. {option('exact_labels', True)} keeps them apart.")
    return pairs.with_columns(
        pl.col("gold", "predicted").replace(changed["label"], changed["usual"])
    )


def find_label(typed: str, pairs: pl.DataFrame, exact: bool) -> str:
    labels = pl.concat([pairs["gold"], pairs["predicted"]]).unique().sort()
    if typed in labels:
        return typed
    keys = _keys(pl.concat([labels, pl.Series([typed.strip()])]))
    alike = labels.filter(keys[:-1] == keys[-1])
    if exact or alike.is_empty():
        known = labels.to_list()
        raise LmsqlError(
            f"No row has the label '{typed}'. There are {listed(known)}.{suggest(typed, known)}"
        )
    return str(alike[0])


def explain_undefined(scores: pl.DataFrame, averaged: bool) -> None:
    """`scores` has a row for each label."""
    for measure, cause in (("precision", "never predicted"), ("recall", "never the gold label")):
        if labels := scores.filter(pl.col(measure).is_null())["label"].to_list():
            warn(
                f"The {measure} is undefined for {counted(len(labels), 'label')}, {cause}: "
                f"{listed(labels)}." + (" The macro average counts it as 0." if averaged else "")
            )


def _keys(labels: pl.Series) -> pl.Series:
    """Equal for labels that differ only in how they were saved."""
    keys = labels.str.normalize("NFKC").str.to_lowercase().str.replace_all(r"\s+", " ")
    # Normalised as text: floats would merge long codes.
    number = keys.str.replace(r"^[+]?(-?)0*([0-9]+)(?:[.,]([0-9]*?)0*)?$", "${1}${2}.${3}")
    is_number = keys.str.contains(r"^[-+]?[0-9]+(?:[.,][0-9]*)?$")
    may_be_thousands = keys.str.contains(r"^[-+]?[1-9][0-9]{0,2},[0-9]{3}$")
    keys = number.str.strip_suffix(".").zip_with(is_number & ~may_be_thousands, keys)
    truths = keys.replace(_TRUTH)
    return truths if truths.is_in(["0", "1"]).all() else keys
