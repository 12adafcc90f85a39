"""The `rerank` command."""

import math
from typing import Unpack

from lmsql.core.errors import LmsqlError, require
from lmsql.core.frames import DataFrame
from lmsql.core.notices import counted, notice, warn, without_repeats
from lmsql.corpus.load.opening import Input, open_text
from lmsql.engine.relations import Relation, Source, relation, values
from lmsql.engine.session import Session
from lmsql.evaluation.metrics.bleu import corpus_bleu
from lmsql.evaluation.metrics.edit_distance import edit_runs
from lmsql.models.interface import LanguageModel
from lmsql.models.kinds import open_model
from lmsql.models.text_scores import totals
from lmsql.text.options import TableOptions, listing_table_options

_SUMMARY = {"choice": "varchar", "lists": "bigint", "error_rate": "double", "bleu": "double"}


@listing_table_options
def rerank(
    session: Session,
    model: str,
    source: Input,
    *,
    weight: float | None = None,
    length_bonus: float = 0.0,
    summary: bool = False,
    **options: Unpack[TableOptions],
) -> DataFrame:
    """The best `hypothesis` for each `id` of a table, which may also have `score` and `reference`.

    The best has the highest (1 - weight) × score + weight × log10 probability + length_bonus ×
    predictions. The weight is 0.5 by default, and 1 where there is no score. With `summary`, the
    result is the word error rate and BLEU before and after.
    """
    from lmsql.evaluation.metrics import inputs
    from lmsql.evaluation.metrics.nbest import read_lists

    require(
        weight is None or 0 <= weight <= 1,
        f"--weight is the model's share, from 0 to 1, not {weight}.",
    )
    require(math.isfinite(length_bonus), f"--length-bonus must be finite, not {length_bonus}.")
    scorer = open_model(session, model)
    table = inputs.open_table(source, options)
    if summary and not inputs.trimmed(table.column("reference")).count():
        raise LmsqlError(f"{table.name} has no references. Add them, or leave --summary out.")
    lists = read_lists(table)
    has_score = "score" in lists
    if weight is None:
        weight = 0.5 if has_score else 1.0
    elif weight < 1 and not has_score:
        warn(f"{table.name} has no 'score' for --weight to set against the model's.")

    lists, model_scores = _scored(session, scorer, lists)
    ranked = session.reused(
        relation(
            "metrics/ranked_hypotheses",
            hypotheses=inputs.scratch_table(session, lists),
            model_scores=model_scores,
            has_score=has_score,
            weight=float(weight),
            length_bonus=float(length_bonus),
        )
    )
    best = session.answer(relation("metrics/best_hypotheses", ranked=ranked, has_score=has_score))
    if weight and (impossible := int((best["log10_probability"] == -math.inf).sum())):
        warn(
            f"'{scorer.name}' gives probability 0 to every hypothesis in "
            f"{counted(impossible, 'list')}, where the given order stands. Use a smoothed model."
        )
    return _summary(session, ranked) if summary else best


def _scored(session: Session, model: LanguageModel, lists: DataFrame) -> tuple[DataFrame, Relation]:
    """The lists, with the `document` that each hypothesis is scored as; and those scores."""
    import polars as pl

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
        "evaluation/in_documents", scored=model.scores(text), sentences=text.sentences
    )
    return lists, totals(predictions, "document")


@without_repeats()
def _summary(session: Session, ranked: Source) -> DataFrame:
    import polars as pl

    rows = []
    for choice, rank in (("before", "given_rank"), ("after", "new_rank")):
        chosen = session.engine.frame(relation("metrics/chosen_pairs", ranked=ranked, rank=rank))
        pairs = chosen.drop_nulls("reference").with_columns(pl.col(pl.String).str.normalize("NFC"))
        if pairs.is_empty():
            raise LmsqlError("No complete row has a reference. Add some, or leave --summary out.")
        runs = edit_runs(session, pairs)
        edits = session.engine.row(relation("metrics/edit_distance", runs=runs, per_line=False))
        rows.append([choice, pairs.height, edits["error_rate"], corpus_bleu(pairs)[0]])
    if unjudged := chosen.height - pairs.height:
        notice(f"Left out {counted(unjudged, 'list')} with no reference.")
    return session.answer_known(_SUMMARY, rows)
