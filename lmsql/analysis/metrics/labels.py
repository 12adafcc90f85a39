"""Precision, recall and F1 of class labels, and of tagged spans.

Labels are matched across differences of case and number format, such as 1 and 1.0.
"""

import os
import re

import polars as pl

from lmsql.analysis.metrics import inputs
from lmsql.analysis.metrics.inputs import complete_rows, trimmed
from lmsql.core.errors import LmsqlError, option, suggest
from lmsql.core.notices import counted, guessed, warn
from lmsql.core.options import TableOptions
from lmsql.engine.relations import Relation, relation
from lmsql.engine.session import Session
from lmsql.readers.tables.names import listed
from lmsql.readers.tables.numbers import present
from lmsql.readers.tables.reading import SUFFIXES
from lmsql.readers.tables.table import Table

# These stand for a missing number, but are ordinary classes and parts of speech.
_ORDINARY = ["none", "-", "."]
_TRUTH = {"true": "1", "false": "0", "yes": "1", "no": "0"}
_SHOWN = 3

_SIDES = ("gold", "predicted")
_TYPED = r"(?i)^(?:O|[BIESLU][-_].+)$"
_UNTYPED = r"(?i)^[OBIESLU]$"
# BILOU is BIOES under other letters.
_PREFIXES = {"L": "E", "U": "S"}


def label_pairs(
    table: Table, gold: str, predicted: str, positive: object, exact: bool
) -> tuple[pl.DataFrame, str | None]:
    """The rows that have both labels, as `gold` and `predicted`; and `positive` as they have it."""
    sides = [_labels_in(table.column(name), exact) for name in (gold, predicted)]
    pairs = pl.DataFrame(dict(zip(_SIDES, sides, strict=True))).filter(complete_rows(table, sides))
    pairs = pairs if exact else unified(pairs)
    chosen = None if positive is None else _find_label(str(positive), pairs, exact)
    if not pairs["predicted"].is_in(pairs["gold"].unique().implode()).any():
        warn(
            f"'{sides[0].name}' and '{sides[1].name}' have no label in common. "
            "Check that both hold labels, and not codes or probabilities."
        )
    return pairs, chosen


def label_scores(session: Session, confusion: Relation, positive: str | None) -> pl.DataFrame:
    counts = relation("analysis/metrics/label_counts", confusion=confusion)
    scores = relation("analysis/metrics/label_scores", counts=counts)
    rows = relation("analysis/metrics/classification", label_scores=scores, positive=positive)
    return _explaining_undefined(session.answer(rows), averaged=positive is None)


def span_scores(session: Session, tags: pl.DataFrame) -> pl.DataFrame:
    stored = inputs.scratch_table(session, tags)
    gold, predicted = (
        relation("analysis/metrics/tagged_spans", f"{side}_spans", tags=stored, side=side)
        for side in _SIDES
    )
    counts = relation("analysis/metrics/span_counts", gold=gold, predicted=predicted)
    scores = relation("analysis/metrics/label_scores", counts=counts)
    rows = relation("analysis/metrics/spans", label_scores=scores)
    return _explaining_undefined(session.answer(rows), averaged=False)


def _labels_in(cells: pl.Series, exact: bool) -> pl.Series:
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


def _find_label(typed: str, pairs: pl.DataFrame, exact: bool) -> str:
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


def _explaining_undefined(scores: pl.DataFrame, averaged: bool) -> pl.DataFrame:
    """`scores` has a row for each label."""
    for measure, cause in (("precision", "never predicted"), ("recall", "never the gold label")):
        if labels := scores.filter(pl.col(measure).is_null())["label"].to_list():
            warn(
                f"The {measure} is undefined for {counted(len(labels), 'label')}, {cause}: "
                f"{listed(labels)}." + (" The macro average counts it as 0." if averaged else "")
            )
    return scores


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


def read_tags(source: object, options: TableOptions) -> pl.DataFrame:
    """A row a token: `sentence`, `token`, and each side's type (null for O) and prefix."""
    # A .tsv of tags is CoNLL: it has no header, and a quotation mark in it is a token.
    if isinstance(source, str | os.PathLike) and (
        inputs.format_of(source, options) not in SUFFIXES - {".tsv"}
    ):
        table, sentences = _from_lines(inputs.open_lines(source, options))
    else:
        table, sentences = _from_table(inputs.open_table(source, options))
    sides = table.cells.get_columns()
    if table.cells.is_empty():
        raise LmsqlError(f"There are no tags in {table.name}. Give a token a line, then two tags.")
    _check_tags(table, sides)
    tags = pl.DataFrame({"sentence": sentences, **dict(zip(_SIDES, sides, strict=True))})
    tags = tags.filter(complete_rows(table, sides)).with_row_index("token")
    tag = pl.col(*_SIDES)
    prefix = tag.str.head(1).str.to_uppercase().replace(_PREFIXES)
    return tags.with_columns(
        prefix.name.suffix("_prefix"),
        pl.when(prefix != "O").then(tag.str.slice(2).replace("", "entity")),
    )


def _check_tags(table: Table, sides: list[pl.Series]) -> None:
    # Beside tags that have types, a bare I is a word on a line that lacks a tag.
    typed = any(side.str.contains(r"(?i)^[BIESLU][-_].").any() for side in sides)
    unknown = [~side.str.contains(_TYPED if typed else _UNTYPED).fill_null(True) for side in sides]
    if (rows := (unknown[0] | unknown[1]).arg_true()).len():
        tag = sides[0 if unknown[0][rows[0]] else 1][rows[0]]
        fault = f"{tag[:40]!r} is not a tag" if tag else "a tag is missing"
        raise LmsqlError(
            f"On {table.place(rows[0])}, {fault}. The last two columns must be the gold and the "
            "predicted tag: O, or B-, I-, E- or S- before a type, as in B-PER."
        )


def _from_lines(lines: Table) -> tuple[Table, pl.Series]:
    text = pl.col("text")
    fields = text.str.extract_all(r"\S+")
    is_break = (text == "") | text.str.starts_with("-DOCSTART-")
    rows = lines.cells.with_columns(
        line=lines.lines,
        sentence=is_break.cum_sum(),
        gold=fields.list.get(-2, null_on_oob=True).fill_null(""),
        predicted=fields.list.get(-1, null_on_oob=True),
    )
    # A hash is also a token, and opens hashtags.
    tag = pl.col(*_SIDES).str
    has_tag = pl.any_horizontal(tag.contains(_TYPED) | tag.contains("^[BIES]$"))
    is_remark = text.str.contains(r"^#\s*\w+\s*=") | (text.str.starts_with("#") & ~has_tag)
    is_header = (pl.col("line") == 1) & (pl.col("gold").str.to_lowercase() == "gold")
    rows = rows.filter(~is_break & ~is_remark & ~is_header)
    return Table(lines.name, rows.select(_SIDES), rows["line"]), rows["sentence"]


def _from_table(table: Table) -> tuple[Table, pl.Series]:
    named = [header for side in _SIDES if (header := table.find(side))]
    headers = named if len(named) == 2 else table.cells.columns[-2:]
    if len(headers) < 2 or re.match(_TYPED, headers[0]):
        raise LmsqlError(
            f"{table.name} needs a header, and two last columns of gold and predicted tags. "
            "Add what it lacks, or save it as CoNLL text."
        )
    tags = pl.DataFrame([trimmed(table.cells[header]) for header in headers])
    is_blank = tags[:, 0].is_null() & tags[:, 1].is_null()
    if header := table.find("sentence") or table.find("sentence_id"):
        sentences = table.cells[header].forward_fill().rle_id()
    else:
        # The reader passes over a file's empty rows, which leaves gaps in its numbering.
        sentences = (is_blank | (table.lines.diff() > 1).fill_null(False)).cum_sum()
    kept = Table(table.name, tags.filter(~is_blank), table.lines.filter(~is_blank), table.unit)
    return kept, sentences.filter(~is_blank)
