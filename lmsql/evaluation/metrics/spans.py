"""The `metrics spans` command."""

from typing import Unpack

from lmsql.core.frames import DataFrame
from lmsql.corpus.load.opening import Input
from lmsql.engine.relations import relation
from lmsql.engine.session import Session
from lmsql.text.options import TableOptions, listing_table_options


@listing_table_options
def spans(
    session: Session, source: Input, *, exact_labels: bool = False, **options: Unpack[TableOptions]
) -> DataFrame:
    """Precision, recall and F1 of exact entity spans: a row for each type, then `all`.

    The last two columns hold the gold and the predicted tag, in BIO, IOB1 or BIOES.
    """
    from lmsql.evaluation.metrics import inputs, labels
    from lmsql.evaluation.metrics.tags import read_tags

    tags = read_tags(source, options)
    stored = inputs.scratch_table(session, tags if exact_labels else labels.unified(tags))
    sides = {
        side: relation("metrics/tagged_spans", f"{side}_spans", tags=stored, side=side)
        for side in ("gold", "predicted")
    }
    counts = relation("metrics/span_counts", None, **sides)
    scores = session.answer(
        relation("metrics/spans", label_scores=relation("metrics/label_scores", counts=counts))
    )
    labels.explain_undefined(scores, averaged=False)
    return scores
