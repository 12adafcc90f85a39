"""The `classify` command."""

from collections.abc import Mapping
from dataclasses import replace

from lmsql.analysis.copies import overlap
from lmsql.analysis.copies.pair import Pair
from lmsql.analysis.styles.delta import Delta, vectors
from lmsql.analysis.styles.labels import document_labels, training_labels
from lmsql.core.choices import ClassifyUnit, Prior, Punctuation, Smoothing, TokenSelection, choose
from lmsql.core.errors import LmsqlError, option, require
from lmsql.core.notices import counted, notice, warn
from lmsql.core.parameters import DataFrame
from lmsql.corpus.document_columns import find_column
from lmsql.corpus.texts import Text
from lmsql.engine.relations import Relation, Source, relation, stacked, values
from lmsql.models.evaluation.equal_samples import ShuffledText, all_word_counts
from lmsql.models.ngram.counting import count, lexicon_of
from lmsql.models.ngram.fitting import fit
from lmsql.models.ngram.model import NgramModel
from lmsql.models.ngram.settings import CountSettings, SmoothingSettings

# One small sample of a large label leaves the verdict to the seed, so several are averaged.
MOST_SAMPLES = 8
_MOST_MODELS = 64
_UNSUITABLE = (Smoothing.MLE, Smoothing.STUPID_BACKOFF, Smoothing.JELINEK_MERCER)

MOST_LABELS = 5000


def label_smoother(smoothing: str | None, lambda_: float | None, order: int) -> SmoothingSettings:
    is_naive = order == 1 or lambda_ is not None
    usual = Smoothing.ADD_LAMBDA if is_naive else Smoothing.MODIFIED_KNESER_NEY
    chosen = choose(Smoothing, smoothing or usual)
    require(
        chosen not in _UNSUITABLE,
        f"classify cannot use {chosen}: it needs a probability for every word, and has no dev "
        f"text. Use {option('smoothing', usual)}.",
    )
    return SmoothingSettings(chosen, lambda_)


def seen_in_training(subject: Text, training: Text) -> list[int]:
    """The documents that are mostly in the training text."""
    pair = Pair.of(subject, training, TokenSelection(punctuation=Punctuation.DROP), overlap.N)
    found = overlap.findings(pair, seeks_short_documents=False)
    seen = relation(
        "analysis/classify/seen_documents", totals=overlap.totals(found, by_document=True)
    )
    if documents := subject.session.engine.frame(seen)["document"].to_list():
        warn(
            f"The texts overlap: {training.label} holds most of {len(documents):,} of the "
            f"{counted(subject.sizes.documents, 'document')} of {subject.label}, so the accuracy "
            "leaves those out. Keep them apart with `lmsql subset` or `lmsql split --by document`."
        )
    return documents


def equal_label_samples(texts: Mapping[str, Text], seed: int) -> dict[str, list[Text]]:
    """Samples as large as the smallest label: as many of each label as it can fill."""
    shuffles = {name: ShuffledText.of(text, seed) for name, text in texts.items()}
    smallest = min(shuffles, key=lambda name: shuffles[name].tokens)
    size, most = shuffles[smallest].tokens, min(MOST_SAMPLES, _MOST_MODELS // len(shuffles))
    notice(
        f"Each model reads about {counted(size, 'token')}, as many as '{smallest}' has. "
        f"{option('all_text', True)} lifts that."
    )
    return {
        name: [shuffle.sample(size, number) for number in range(min(most, shuffle.tokens // size))]
        for name, shuffle in shuffles.items()
    }


def shared_lexicon(counting: CountSettings, samples: Mapping[str, list[Text]]) -> CountSettings:
    """The count settings with one vocabulary, chosen from all the samples together."""
    texts = [each for drawn in samples.values() for each in drawn]
    pooled = relation(
        "analysis/classify/pooled_words", word_counts=all_word_counts(texts, counting.selection)
    )
    lexicon = lexicon_of(pooled, counting)
    listed = texts[0].session.engine.stage(
        relation("corpus/counts/listed_words", word_counts=lexicon)
    )
    return replace(counting, listed=listed)


def word_costs(
    subject: Text,
    samples: Mapping[str, list[Text]],
    counting: CountSettings,
    smoother: SmoothingSettings,
) -> Source:
    """The log probability that each model gives each word of each document."""
    session, costs = subject.session, []
    for label, drawn in samples.items():
        for sample in drawn:
            named = replace(sample, label=label)
            counts = count(named, counting, session.store.scratch())
            model = NgramModel(session, fit(label, counts, smoother))
            predictions = relation(
                "models/evaluation/in_documents",
                scored=model.scores(subject),
                sentences=subject.sentences,
            )
            rows = relation(
                "analysis/classify/word_costs",
                predictions=predictions,
                vocabulary=model.vocabulary,
                label=label,
                samples=len(drawn),
            )
            costs.append(session.engine.stage(rows))
    every = stacked("word_costs", costs)
    if session.engine.row(relation("engine/maximum", rows=every, column="zeros"))["maximum"]:
        raise LmsqlError(
            f"These {smoother.smoothing} models give some words of {subject.label} probability "
            f"0. Use another {option('smoothing')} or {option('lambda_')}."
        )
    return every


def label_priors(texts: Mapping[str, Text], prior: Prior) -> Relation:
    weights = {
        label: text.sizes.documents if prior is Prior.DOCUMENTS else 1
        for label, text in texts.items()
    }
    rows = [(label, weight / sum(weights.values())) for label, weight in weights.items()]
    return values("priors", {"label": "varchar", "prior": "double"}, rows)


def report_verdicts(verdicts: DataFrame, seen: list[int]) -> None:
    if "predicted" in verdicts and (wordless := verdicts["predicted"].null_count()):
        warn(f"Gave no label to {counted(wordless, 'document')} with no known word.")
    if "correct" not in verdicts:
        return
    unseen = verdicts.filter(~verdicts["document"].is_in(seen), verdicts["predicted"].is_not_null())
    if judged := unseen["correct"].count():
        right, unknown = int(unseen["correct"].sum()), unseen["actual"].count() - judged
        others = f" {unknown:,} more have a label that training lacks." if unknown else ""
        notice(
            f"Accuracy {right / judged:.1%}: {right:,} of "
            f"{counted(judged, 'labelled document')}.{others}"
        )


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
        delta.counts(training, relation("analysis/delta/members", labels=known.rows, labelled=True))
    )
    markers = delta.markers(session, counts)
    centres = relation(
        "analysis/delta/centres", vectors=vectors(counts, markers), labels=known.rows
    )
    column = find_column(subject, label)
    labels = session.reused(document_labels(subject, column)[1])
    own = delta.counts(subject, relation("analysis/delta/members", labels=labels, labelled=False))
    distances = delta.distances(vectors(session.reused(own), markers), session.reused(centres))
    return session.answer(
        relation(
            f"analysis/delta/by_{by}",
            distances=distances,
            labels=labels,
            has_labels=column is not None,
        )
    )
