"""Authorship attribution: each document's likeliest label, by Bayes' rule or by Delta."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

from lmsql.analysis.copies import overlap
from lmsql.analysis.sides import Labelling, document_labels
from lmsql.analysis.styles.delta import Delta, vectors
from lmsql.core.choices import ClassifyUnit, Prior, Punctuation, Smoothing, TokenSelection, choose
from lmsql.core.errors import LmsqlError, invocation, option, require
from lmsql.core.notices import counted, notice, warn
from lmsql.core.parameters import DataFrame
from lmsql.corpus.document_columns import find_column
from lmsql.corpus.texts import Text
from lmsql.engine.relations import Relation, Source, relation, stacked, values
from lmsql.engine.session import ranked
from lmsql.models.evaluation.equal_samples import ShuffledText, all_word_counts
from lmsql.models.ngram.counting import count, lexicon_of
from lmsql.models.ngram.fitting import fit
from lmsql.models.ngram.model import NgramModel
from lmsql.models.ngram.settings import CountSettings, SmoothingSettings

# One small sample of a large label leaves the verdict to the seed, so several are averaged.
MOST_SAMPLES = 8
_MOST_MODELS = 64
_UNSUITABLE = (Smoothing.MLE, Smoothing.STUPID_BACKOFF, Smoothing.JELINEK_MERCER)

MOST_LABELS, MOST_DELTA_LABELS = 50, 5000


@dataclass(frozen=True)
class Bayes:
    """How each label's models are trained. Unless they read `all_text`, they read equal samples."""

    counting: CountSettings
    smoother: SmoothingSettings
    prior: Prior
    all_text: bool
    seed: int


def classify_by_models(
    subject: Text, training: Text, label: str, bayes: Bayes, by: ClassifyUnit, top: int
) -> DataFrame:
    engine = subject.session.engine
    known = _training_labels(training, label, MOST_LABELS, engine.stage)
    texts = {name: known.text_of(name) for name in known.labels}
    seen = _seen_in_training(subject, training)
    samples = {name: [text] for name, text in texts.items()} if bayes.all_text else None
    costs = _word_costs(subject, samples or _equal_samples(texts, bayes.seed), bayes)

    column, priors = find_column(subject, label), _priors(texts, bayes.prior)
    labels = engine.stage(document_labels(subject, column)[1])
    posteriors = engine.stage(
        relation("analysis/styles/posteriors", word_costs=costs, priors=priors, labels=labels)
    )
    verdicts = engine.stage(
        relation("analysis/styles/verdicts", posteriors=posteriors, priors=priors)
    )
    _report_accuracy(engine.frame(ranked(verdicts, "document", 0)), seen)
    if by is ClassifyUnit.WORD and top:
        notice(
            f"Showing the top {top:,} words of each document. {option('top', 0)} shows them all."
        )
    return engine.frame(
        relation(
            f"analysis/styles/bayes_by_{by}",
            posteriors=posteriors,
            verdicts=verdicts,
            evidence=relation("analysis/styles/evidence", word_costs=costs, verdicts=verdicts),
            top=top,
            has_labels=column is not None,
        )
    )


def classify_by_delta(
    subject: Text, training: Text, label: str, delta: Delta, by: ClassifyUnit
) -> DataFrame:
    session, seen = subject.session, _seen_in_training(subject, training)

    def members(labels: Source, labelled: bool) -> Source:
        return relation("analysis/styles/document_items", labels=labels, labelled=labelled)

    known = _training_labels(training, label, MOST_DELTA_LABELS, session.reused).rows
    markers, learnt = delta.compared([(training, members(known, labelled=True))])
    centres = relation("analysis/styles/centres", vectors=learnt, labels=known)
    column = find_column(subject, label)
    labels = session.reused(document_labels(subject, column)[1])
    counts = delta.counts(subject, members(labels, labelled=False), wanted=markers)
    own = vectors(session.reused(counts), markers)
    shown = {"labels": labels, "has_labels": column is not None}
    distances = delta.distances(own, session.reused(centres))
    table = session.answer(relation(f"analysis/styles/delta_by_{by}", distances=distances, **shown))
    _report_accuracy(table, seen)
    return table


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


def _training_labels(
    text: Text, name: str, most: int, keep: Callable[[Relation], Source]
) -> Labelling:
    labelling = Labelling.of(text, name, keep)
    column, labels = labelling.column, labelling.labels
    if len(labels) < 2:
        found = f"only the label '{labels[0]}'" if labels else "no labels"
        raise LmsqlError(
            f"'{text.label}' has {found} in '{column}', so there is nothing to choose between. "
            "Train on documents with two labels or more."
        )
    if len(labels) > most:
        raise LmsqlError(
            f"'{text.label}' has {len(labels):,} labels in '{column}', and the limit is "
            f"{most:,}. Use another column, or pick some labels with {invocation('subset')}."
        )
    labelling.mention_unlabelled("training document")
    return labelling


def _seen_in_training(subject: Text, training: Text) -> list[int]:
    """The documents that are mostly in the training text."""
    pair = overlap.Pair.of(
        subject, training, TokenSelection(punctuation=Punctuation.DROP), overlap.N
    )
    totals = overlap.totals(overlap.findings(pair, seeks_short_documents=False), by_document=True)
    shares = subject.session.engine.frame(totals)
    if documents := shares.filter(shares["word_share"] > 0.5)["document"].to_list():
        warn(
            f"The texts overlap: {training.label} holds most of {len(documents):,} of the "
            f"{counted(subject.sizes.documents, 'document')} of {subject.label}, so the accuracy "
            f"leaves those out. Keep them apart with {invocation('subset')} or "
            f"{invocation('split', by='document')}."
        )
    return documents


def _equal_samples(texts: Mapping[str, Text], seed: int) -> dict[str, list[Text]]:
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


def _with_shared_lexicon(
    counting: CountSettings, samples: Mapping[str, list[Text]]
) -> CountSettings:
    """The count settings with one vocabulary, chosen from all the samples together."""
    texts = [each for drawn in samples.values() for each in drawn]
    pooled = relation(
        "analysis/styles/pooled_words", word_counts=all_word_counts(texts, counting.selection)
    )
    lexicon = lexicon_of(pooled, counting)
    listed = texts[0].session.engine.stage(
        relation("corpus/counts/listed_words", word_counts=lexicon)
    )
    return replace(counting, listed=listed)


def _word_costs(subject: Text, samples: Mapping[str, list[Text]], bayes: Bayes) -> Source:
    """The log probability that each model gives each word of each document."""
    session, smoother, costs = subject.session, bayes.smoother, []
    counting = _with_shared_lexicon(bayes.counting, samples)
    for label, drawn in samples.items():
        for sample in drawn:
            counts = count(replace(sample, label=label), counting, session.store.scratch())
            model = NgramModel(session, fit(label, counts, smoother))
            predictions = relation(
                "models/evaluation/in_documents",
                scored=model.scores(subject),
                sentences=subject.sentences,
            )
            rows = relation(
                "analysis/styles/word_costs",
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


def _priors(texts: Mapping[str, Text], prior: Prior) -> Relation:
    weights = {
        label: text.sizes.documents if prior is Prior.DOCUMENTS else 1
        for label, text in texts.items()
    }
    rows = [(label, weight / sum(weights.values())) for label, weight in weights.items()]
    return values("priors", {"label": "varchar", "prior": "double"}, rows)


def _report_accuracy(verdicts: DataFrame, seen: list[int]) -> None:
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
