"""The `metrics classification` command."""

from typing import Unpack

from lmsql.core.errors import require
from lmsql.core.frames import DataFrame
from lmsql.core.notices import warn
from lmsql.corpus.load.opening import Input
from lmsql.engine.relations import relation
from lmsql.engine.session import Session
from lmsql.text.options import TableOptions, listing_table_options


@listing_table_options
def classification(
    session: Session,
    source: Input,
    *,
    gold: str = "gold",
    predicted: str = "predicted",
    positive: str | int | None = None,
    confusion: bool = False,
    exact_labels: bool = False,
    **options: Unpack[TableOptions],
) -> DataFrame:
    """Precision, recall and F1 of each label, then their `macro` and `micro` averages.

    With `positive`, only that label's row. With `confusion`, a count for each pair of a gold and a
    predicted label that occurs.
    """
    import polars as pl

    from lmsql.evaluation.metrics import inputs, labels

    require(
        positive is None or not confusion, "--confusion shows every label. Leave --positive out."
    )
    table = inputs.open_table(source, options)
    sides = [labels.labels_in(table.column(name), exact_labels) for name in (gold, predicted)]
    pairs = pl.DataFrame({"gold": sides[0], "predicted": sides[1]})
    pairs = pairs.filter(inputs.complete_rows(table, sides))
    if not exact_labels:
        pairs = labels.unified(pairs)
    chosen = None if positive is None else labels.find_label(str(positive), pairs, exact_labels)
    if not pairs["predicted"].is_in(pairs["gold"].unique().implode()).any():
        warn(
            f"'{sides[0].name}' and '{sides[1].name}' have no label in common. "
            "Check that both hold labels, and not codes or probabilities."
        )
    matrix = relation("metrics/confusion", pairs=inputs.scratch_table(session, pairs))
    if confusion:
        return session.answer(matrix)

    counts = relation("metrics/label_counts", confusion=matrix)
    scores = session.answer(
        relation(
            "metrics/classification",
            label_scores=relation("metrics/label_scores", counts=counts),
            positive=chosen,
        )
    )
    labels.explain_undefined(scores, averaged=chosen is None)
    return scores
