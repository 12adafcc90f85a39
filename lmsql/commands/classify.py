"""Telling a document's label, such as its author."""

from typing import Annotated, Unpack

from lmsql.analysis.styles.classify import (
    Bayes,
    classify_by_delta,
    classify_by_models,
    label_smoother,
)
from lmsql.analysis.styles.delta import MOST_WORDS, WORDS, Delta
from lmsql.commands.choosing import Where, chosen
from lmsql.commands.declaration import command
from lmsql.commands.shared import Lambda, Marks, Order, Seed, TextName, TokenUnit
from lmsql.core.choices import (
    ClassifyMethod,
    ClassifyUnit,
    DeltaMeasure,
    Prior,
    Punctuation,
    Smoothing,
    TokenSelection,
    choose,
)
from lmsql.core.errors import option, require
from lmsql.core.options import CountOptions, LoadOptions
from lmsql.core.parameters import DataFrame, Input, Option, Stored
from lmsql.corpus.opening import open_pair
from lmsql.engine.session import Session
from lmsql.models.ngram.settings import CountSettings
from lmsql.models.scoring import refuse_test_part


@command()
def classify(
    session: Session,
    text: TextName,
    *,
    train: Annotated[
        Input, Option("The labelled documents to learn from.", "TEXT", stored=Stored.TEXT)
    ],
    label: Annotated[str, Option("The column that holds their labels.", "COLUMN")],
    where: Where = None,
    train_where: Annotated[
        str | None, Option("As `where`, for the text of `train`.", "SQL")
    ] = None,
    method: Annotated[
        str,
        Option("A model of each label, or Delta on the commonest words.", choices=ClassifyMethod),
    ] = "bayes",
    words: Annotated[
        int | None, Option("How many words Delta takes.", least=2, most=MOST_WORDS, unset="500")
    ] = None,
    measure: Annotated[
        str | None, Option("Which Delta.", choices=DeltaMeasure, unset="cosine")
    ] = None,
    by: Annotated[
        str, Option("A row for each document, or for its labels or words.", choices=ClassifyUnit)
    ] = "document",
    top: Annotated[
        int, Option("How many deciding words for each document; 0 is all.", least=0)
    ] = 5,
    prior: Annotated[
        str,
        Option("The same for every label, or its share of the training documents.", choices=Prior),
    ] = "uniform",
    all_text: Annotated[bool, Option("Train on all of a label's text, however unequal.")] = False,
    order: Order = 1,
    smoothing: Annotated[
        str | None,
        Option(
            "As for train, but not mle, stupid-backoff or jelinek-mercer.",
            choices=Smoothing,
            is_open=True,
            unset="add-lambda at order 1 or with `lambda_`, else modified-kneser-ney",
        ),
    ] = None,
    lambda_: Lambda = None,
    min_word_count: Annotated[int, Option("Ignore words that are rarer in training.", least=1)] = 1,
    vocabulary_size: Annotated[
        int | None, Option("Use only this many of the commonest words.", least=1)
    ] = None,
    seed: Seed = 0,
    unit: TokenUnit = "word",
    punctuation: Marks = "keep",
    **options: Unpack[LoadOptions],
) -> DataFrame:
    """Give each document its likeliest label, such as its author.

    >>> db.classify("papers:disputed", train="papers:known", label="author")
    """
    breakdown, weighting = choose(ClassifyUnit, by), choose(Prior, prior)
    is_delta = choose(ClassifyMethod, method) is ClassifyMethod.DELTA
    of_models = (order, smoothing, lambda_, min_word_count, vocabulary_size, all_text, weighting)
    require(
        not is_delta or of_models == (1, None, None, 1, None, False, Prior.UNIFORM),
        f"{option('method', 'delta')} trains no model, so it takes only {option('words')}, "
        f"{option('measure')}, {option('unit')} and {option('by')}.",
    )
    require(
        is_delta or (words, measure) == (None, None),
        f"{option('words')} and {option('measure')} go with {option('method', 'delta')}.",
    )
    require(
        not is_delta or breakdown is not ClassifyUnit.WORD,
        f"{option('by', 'word')} goes with {option('method', 'bayes')}. Use "
        f"{option('by', 'label')}.",
    )
    asked = CountOptions(unit=unit, punctuation=punctuation, no_boundaries=order == 1)
    asked.update({"min_word_count": min_word_count, "vocabulary_size": vocabulary_size})
    counting, smoother = CountSettings.of(order, asked), label_smoother(smoothing, lambda_, order)
    subject, training = open_pair(session, text, train, options)
    refuse_test_part(training)
    subject, training = chosen(subject, where), chosen(training, train_where, "train_where")
    if is_delta:
        selection = TokenSelection.of(unit, Punctuation.DROP)
        delta = Delta(selection, choose(DeltaMeasure, measure or "cosine"), words or WORDS)
        return classify_by_delta(subject, training, label, delta, breakdown)
    bayes = Bayes(counting, smoother, weighting, all_text, seed)
    return classify_by_models(subject, training, label, bayes, breakdown, top)
