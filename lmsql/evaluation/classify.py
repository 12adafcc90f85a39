"""The `classify` command."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Unpack

from lmsql.core.choices import ClassifyMethod, ClassifyUnit, DeltaMeasure, Prior, Smoothing
from lmsql.core.errors import LmsqlError, require
from lmsql.core.frames import DataFrame
from lmsql.core.notices import counted, notice, warn
from lmsql.core.options import CountOptions
from lmsql.core.settings import Punctuation, Reading, choose
from lmsql.corpus.document_columns import find_column
from lmsql.corpus.load.opening import Input
from lmsql.corpus.texts import Text
from lmsql.engine.relations import Relation, Source, relation, stacked, values
from lmsql.engine.session import Session, check_top
from lmsql.evaluation.classify_by_delta import classify_by_delta
from lmsql.evaluation.delta import WORDS, Delta
from lmsql.evaluation.equal_samples import ShuffledText, all_word_counts
from lmsql.evaluation.labels import document_labels, split_by_label
from lmsql.evaluation.overlap import findings as overlap
from lmsql.evaluation.overlap.pair import Pair
from lmsql.evaluation.text_pairs import open_pair
from lmsql.models.ngram.counting import count, lexicon_of
from lmsql.models.ngram.fitting import fit
from lmsql.models.ngram.model import NgramModel
from lmsql.models.ngram.settings import CountSettings, SmoothingSettings
from lmsql.models.scoring_checks import refuse_test_part
from lmsql.text.options import LoadOptions

# One small sample of a large label leaves the verdict to the seed, so several are averaged.
MOST_SAMPLES = 8
_MOST_MODELS = 64
_UNSUITABLE = (Smoothing.MLE, Smoothing.STUPID_BACKOFF, Smoothing.JELINEK_MERCER)


def classify(
    session: Session,
    text: Input,
    *,
    train: Input,
    label: str,
    method: str = "bayes",
    words: int | None = None,
    measure: str | None = None,
    by: str = "document",
    top: int = 5,
    prior: str = "uniform",
    all_text: bool = False,
    order: int = 1,
    smoothing: str | None = None,
    lambda_: float | None = None,
    min_word_count: int = 1,
    vocabulary_size: int | None = None,
    seed: int = 0,
    unit: str = "word",
    punctuation: str = "keep",
    **options: Unpack[LoadOptions],
) -> DataFrame:
    """Give each document the likeliest of the labels in the column `label` of `train`.

    By label, every label of a document has a row; by word, each of its `top` deciding words.
    The models get equal amounts of text, unless `all_text`. The `method` delta takes instead the
    label that is nearest in the rates of the commonest `words`, by the `measure` cosine or burrows.
    """
    breakdown, source_of_prior = choose(ClassifyUnit, by), choose(Prior, prior)
    check_top(top)
    is_delta = choose(ClassifyMethod, method) is ClassifyMethod.DELTA
    of_models = (
        order,
        smoothing,
        lambda_,
        min_word_count,
        vocabulary_size,
        all_text,
        source_of_prior,
    )
    require(
        not is_delta or of_models == (1, None, None, 1, None, False, Prior.UNIFORM),
        "--method delta trains no model, so it takes only --words, --measure, --unit and --by.",
    )
    require(
        is_delta or (words, measure) == (None, None),
        "--words and --measure go with --method delta.",
    )
    asked = CountOptions(unit=unit, punctuation=punctuation, no_boundaries=order == 1)
    asked.update({"min_word_count": min_word_count, "vocabulary_size": vocabulary_size})
    counting = CountSettings.of(order, asked)
    smoother = _smoother(smoothing, lambda_, order)
    subject, training = open_pair(session, text, train, options)
    refuse_test_part(training)
    if is_delta:
        seen = _seen(subject, training)
        reading, how = Reading.of(unit, Punctuation.DROP), choose(DeltaMeasure, measure or "cosine")
        delta = Delta(reading, how, WORDS if words is None else words)
        table = classify_by_delta(subject, training, label, delta, breakdown)
        _report(table, seen)
        return table
    texts = split_by_label(training, label)
    seen = _seen(subject, training)
    samples = {name: [each] for name, each in texts.items()} if all_text else _equal(texts, seed)
    costs = _word_costs(subject, samples, _shared(counting, samples), smoother)

    engine, column = session.engine, find_column(subject, label)
    priors = _priors(texts, source_of_prior)
    labels = engine.stage(document_labels(subject, column)[1])
    posteriors = engine.stage(
        relation("classify/posteriors", word_costs=costs, priors=priors, labels=labels)
    )
    verdicts = engine.stage(relation("classify/verdicts", posteriors=posteriors, priors=priors))
    _report(engine.frame(relation("classify/outcomes", verdicts=verdicts)), seen)
    if breakdown is ClassifyUnit.LABEL:
        return engine.frame(relation("classify/by_label", posteriors=posteriors))
    evidence = relation("classify/evidence", word_costs=costs, verdicts=verdicts)
    if breakdown is ClassifyUnit.WORD:
        if top:
            notice(f"Showing the top {top:,} words of each document. --top 0 shows them all.")
        return engine.frame(relation("classify/by_word", evidence=evidence, top=top))
    return engine.frame(
        relation(
            "classify/by_document",
            verdicts=verdicts,
            evidence=evidence,
            top=top,
            has_labels=column is not None,
        )
    )


def _smoother(smoothing: str | None, lambda_: float | None, order: int) -> SmoothingSettings:
    is_naive = order == 1 or lambda_ is not None
    usual = Smoothing.ADD_LAMBDA if is_naive else Smoothing.MODIFIED_KNESER_NEY
    chosen = choose(Smoothing, smoothing or usual)
    require(
        chosen not in _UNSUITABLE,
        f"classify cannot use {chosen}: it needs a probability for every word, and has no dev "
        f"text. Use --smoothing {usual}.",
    )
    return SmoothingSettings(chosen, lambda_)


def _seen(subject: Text, training: Text) -> list[int]:
    """The documents that are mostly in the training text."""
    pair = Pair.of(subject, training, Reading(punctuation=Punctuation.DROP), overlap.N)
    found = overlap.findings(pair, seeks_short_documents=False)
    seen = relation("classify/seen_documents", totals=overlap.totals(found, by_document=True))
    if documents := subject.session.engine.frame(seen)["document"].to_list():
        warn(
            f"The texts overlap: {training.label} holds most of {len(documents):,} of the "
            f"{counted(subject.sizes.documents, 'document')} of {subject.label}, so the accuracy "
            "leaves those out. Keep them apart with `lmsql subset` or `lmsql split --by document`."
        )
    return documents


def _equal(texts: Mapping[str, Text], seed: int) -> dict[str, list[Text]]:
    """Samples as large as the smallest label: as many of each label as it can fill."""
    shuffles = {name: ShuffledText.of(text, seed) for name, text in texts.items()}
    smallest = min(shuffles, key=lambda name: shuffles[name].tokens)
    size, most = shuffles[smallest].tokens, min(MOST_SAMPLES, _MOST_MODELS // len(shuffles))
    notice(
        f"Each model reads about {counted(size, 'token')}, as many as '{smallest}' has. "
        "--all-text lifts that."
    )
    return {
        name: [shuffle.sample(size, number) for number in range(min(most, shuffle.tokens // size))]
        for name, shuffle in shuffles.items()
    }


def _shared(counting: CountSettings, samples: Mapping[str, list[Text]]) -> CountSettings:
    """The count settings with one vocabulary, chosen from all the samples together."""
    texts = [each for drawn in samples.values() for each in drawn]
    pooled = relation("classify/pooled_words", word_counts=all_word_counts(texts, counting.reading))
    lexicon = lexicon_of(pooled, counting)
    listed = texts[0].session.engine.stage(relation("counts/listed_words", word_counts=lexicon))
    return replace(counting, listed=listed)


def _word_costs(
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
                "evaluation/in_documents",
                scored=model.scores(subject),
                sentences=subject.sentences,
            )
            rows = relation(
                "classify/word_costs",
                predictions=predictions,
                vocabulary=model.vocabulary,
                label=label,
                samples=len(drawn),
            )
            costs.append(session.engine.stage(rows))
    every = stacked("word_costs", costs)
    if session.engine.row(relation("common/maximum", rows=every, column="zeros"))["maximum"]:
        raise LmsqlError(
            f"These {smoother.smoothing} models give some words of {subject.label} probability 0. "
            "Use another --smoothing or --lambda."
        )
    return every


def _priors(texts: Mapping[str, Text], prior: Prior) -> Relation:
    weights = {
        label: text.sizes.documents if prior is Prior.DOCUMENTS else 1
        for label, text in texts.items()
    }
    rows = [(label, weight / sum(weights.values())) for label, weight in weights.items()]
    return values("priors", {"label": "varchar", "prior": "double"}, rows)


def _report(verdicts: DataFrame, seen: list[int]) -> None:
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
