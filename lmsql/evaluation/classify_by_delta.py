"""`classify --method delta`: a document takes the label whose average style is nearest."""

from lmsql.core.choices import ClassifyUnit
from lmsql.core.errors import option, require
from lmsql.core.parameters import DataFrame
from lmsql.corpus.document_columns import find_column
from lmsql.corpus.texts import Text
from lmsql.engine.relations import relation
from lmsql.evaluation.delta import Delta, vectors
from lmsql.evaluation.labels import document_labels, training_labels

MOST_LABELS = 5000


def classify_by_delta(
    subject: Text, training: Text, label: str, delta: Delta, by: ClassifyUnit
) -> DataFrame:
    require(
        by is not ClassifyUnit.WORD,
        f"{option('by', 'word')} goes with {option('method', 'bayes')}. Use "
        f"{option('by', 'label')}.",
    )
    session = subject.session
    known = training_labels(training, label, MOST_LABELS, session.reused)
    counts = session.reused(
        delta.counts(training, relation("delta/members", labels=known.rows, labelled=True))
    )
    markers = delta.markers(session, counts)
    centres = relation("delta/centres", vectors=vectors(counts, markers), labels=known.rows)
    column = find_column(subject, label)
    labels = session.reused(document_labels(subject, column)[1])
    own = delta.counts(subject, relation("delta/members", labels=labels, labelled=False))
    distances = delta.distances(vectors(session.reused(own), markers), session.reused(centres))
    return session.answer(
        relation(
            f"delta/by_{by}", distances=distances, labels=labels, has_labels=column is not None
        )
    )
