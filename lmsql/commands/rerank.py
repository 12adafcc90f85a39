"""Choosing among hypotheses with a model."""

import math
from typing import Annotated, Unpack

import polars as pl

from lmsql.analysis.metrics import inputs
from lmsql.analysis.metrics.segments import corpus_bleu, edit_runs
from lmsql.commands.declaration import command
from lmsql.commands.shared import ModelName
from lmsql.core.errors import LmsqlError, option, require
from lmsql.core.notices import counted, guessed, notice, warn, without_repeats
from lmsql.core.options import TableOptions
from lmsql.core.parameters import Argument, DataFrame, Input, Option
from lmsql.corpus.opening import open_text
from lmsql.engine.relations import Relation, Source, relation, values
from lmsql.engine.session import Session
from lmsql.models.interface import LanguageModel
from lmsql.models.kinds import open_model
from lmsql.models.scoring import totals
from lmsql.readers.tables.table import Table, as_text

_WITHOUT_SUMMARY = f"leave {option('summary', True)} out"
_SUMMARY = {"choice": "varchar", "lists": "bigint", "error_rate": "double", "bleu": "double"}


@command()
def rerank(
    session: Session,
    model: ModelName,
    source: Annotated[
        Input, Argument("A table of id, hypothesis, and perhaps score and reference.", "FILE")
    ],
    *,
    weight: Annotated[
        float | None, Option("The model's share.", least=0, most=1, unset="0.5, or 1 with no score")
    ] = None,
    length_bonus: Annotated[
        float, Option("Added for each token, since a model favours short hypotheses.")
    ] = 0.0,
    summary: Annotated[bool, Option("Give word error rate and BLEU, before and after.")] = False,
    **options: Unpack[TableOptions],
) -> DataFrame:
    """Pick the best hypothesis of each n-best list.

    A higher score is better. The pick has the highest total of
    (1 - weight) × score + weight × log10 probability + bonus × predictions.

    >>> db.rerank("kn3", "nbest.csv", weight=0.7, summary=True)
    """
    require(
        math.isfinite(length_bonus), f"{option('length_bonus')} must be finite, not {length_bonus}."
    )
    scorer = open_model(session, model)
    table = inputs.open_table(source, options)
    if summary and not inputs.trimmed(table.column("reference")).count():
        raise LmsqlError(f"{table.name} has no references. Add them, or {_WITHOUT_SUMMARY}.")
    lists = _read_lists(table)
    has_score = "score" in lists
    if weight is None:
        weight = 0.5 if has_score else 1.0
    elif weight < 1 and not has_score:
        warn(f"{table.name} has no 'score' for {option('weight')} to set against the model's.")

    lists, model_scores = _scored(session, scorer, lists)
    ranked = session.reused(
        relation(
            "analysis/metrics/ranked_hypotheses",
            hypotheses=inputs.scratch_table(session, lists),
            model_scores=model_scores,
            has_score=has_score,
            weight=float(weight),
            length_bonus=float(length_bonus),
        )
    )
    best = session.answer(
        relation("analysis/metrics/best_hypotheses", ranked=ranked, has_score=has_score)
    )
    if weight and (impossible := int((best["log10_probability"] == -math.inf).sum())):
        warn(
            f"'{scorer.name}' gives probability 0 to every hypothesis in "
            f"{counted(impossible, 'list')}, where the given order stands. Use a smoothed model."
        )
    return _summary(session, ranked) if summary else best


def _read_lists(table: Table) -> pl.DataFrame:
    """A row a hypothesis: `place`, `line`, `id`, `hypothesis`; `score` and `reference` if given."""
    ids = inputs.trimmed(table.column("id"))
    columns = {
        "line": table.lines,
        "id": ids,
        "hypothesis": as_text(table.column("hypothesis")).str.strip_chars().fill_null(""),
    }
    if (columns["hypothesis"] == "").all():
        warn(f"Every hypothesis in {table.name} is empty.")
    needed = [ids]
    if table.find("score"):
        scores = inputs.finite_numbers(table, "score")
        if scores.count():
            columns["score"] = scores
            needed.append(scores)
        else:
            guessed(f"The column '{scores.name}' of {table.name} is empty, so it is not used.")
    if table.find("reference"):
        columns["reference"] = _references(table, ids)
    return pl.DataFrame(columns).filter(inputs.complete_rows(table, needed)).with_row_index("place")


def _references(table: Table, ids: pl.Series) -> pl.Series:
    """For each row, the reference of its n-best list, which any one row may give."""
    given = inputs.trimmed(table.column("reference"))
    rows = pl.DataFrame({"id": ids, "reference": given})
    first = rows.select(pl.col("reference").drop_nulls().first().over("id")).to_series()
    inputs.refuse_first(
        table,
        (given != first) & ids.is_not_null(),
        given,
        "differs from an earlier reference with the same id. Give each list its own id",
    )
    return first


def _scored(session: Session, model: LanguageModel, lists: DataFrame) -> tuple[DataFrame, Relation]:
    """The lists, with the `document` that each hypothesis is scored as; and those scores."""
    has_text = pl.col("hypothesis").str.contains(f"[^{model.entry.tokenizer.spaces}]")
    lists = lists.with_columns(document=pl.when(has_text).then(has_text.cum_sum()))
    if empty := lists["document"].null_count():
        notice(
            f"The model does not score {counted(empty, 'empty hypothesis', 'empty hypotheses')}, "
            "and puts such ones last."
        )
    if empty == lists.height:
        columns = {"document": "bigint", "predictions": "bigint", "log10_probability": "double"}
        return lists, values("totals", columns, [])
    # A document each, so that a mixture's caches carry nothing from one to the next.
    lines = lists.filter(has_text).select(
        text=pl.col("hypothesis").str.replace_all(r"[\r\n]+", " ")
    )
    text = open_text(session, lines, {"segment": "line"}, model.entry.tokenizer)
    predictions = relation(
        "models/evaluation/in_documents", scored=model.scores(text), sentences=text.sentences
    )
    return lists, totals(predictions, "document")


@without_repeats()
def _summary(session: Session, ranked: Source) -> DataFrame:
    rows = []
    for choice, rank in (("before", "given_rank"), ("after", "new_rank")):
        chosen = session.engine.frame(
            relation("analysis/metrics/chosen_pairs", ranked=ranked, rank=rank)
        )
        pairs = chosen.drop_nulls("reference").with_columns(pl.col(pl.String).str.normalize("NFC"))
        if pairs.is_empty():
            raise LmsqlError(f"No complete row has a reference. Add some, or {_WITHOUT_SUMMARY}.")
        runs = edit_runs(session, pairs)
        edits = session.engine.row(
            relation("analysis/metrics/edit_distance", runs=runs, per_line=False)
        )
        rows.append([choice, pairs.height, edits["error_rate"], corpus_bleu(pairs)[0]])
    if unjudged := chosen.height - pairs.height:
        notice(f"Left out {counted(unjudged, 'list')} with no reference.")
    return session.answer_known(_SUMMARY, rows)
