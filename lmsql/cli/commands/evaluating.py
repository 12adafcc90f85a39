"""Commands that measure models, find copied text and assign labels."""

from typing import Annotated

from typer import Argument, Context, Option, Typer

from lmsql.cli.completion import any_names, text_names
from lmsql.cli.options import Lambda, Order, PunctuationOption, Replace, Seed, TextName, UnitOption
from lmsql.cli.shared import TextCommand, forwarded, on_either_engine, run, with_textbook
from lmsql.core.choices import (
    ClassifyMethod,
    ClassifyUnit,
    DeltaMeasure,
    OverlapUnit,
    Prior,
    Smoothing,
)
from lmsql.core.settings import Punctuation, Unit

app = Typer()


@app.command(cls=with_textbook(on_either_engine(TextCommand)))
def perplexity(
    ctx: Context,
    names: Annotated[
        list[str],
        Argument(
            metavar="MODEL... TEXT...",
            autocompletion=any_names,
            help="Models, then corpora, parts or files.",
        ),
    ],
    interval: Annotated[
        bool, Option("--interval", help="Add 95% bounds, and differences from the first model.")
    ] = False,
    accuracy: Annotated[
        bool, Option("--accuracy", help="Add top-1 and top-5 next-word accuracy.")
    ] = False,
    bits_per_byte: Annotated[
        bool,
        Option(
            "--bits-per-byte",
            help="Add the measure that compares character, subword and neural models.",
        ),
    ] = False,
    seed: Seed = 0,
) -> None:
    """Measure how well models predict texts.

    Example: lmsql perplexity kn3 frankenstein:test monte-cristo
    """
    run(ctx, lambda db: db.perplexity(names, **forwarded(ctx)))


@app.command(cls=TextCommand)
def overlap(
    ctx: Context,
    text: TextName,
    against: Annotated[
        str, Option(metavar="TEXT", autocompletion=text_names, help="The text to look in.")
    ],
    against_column: Annotated[
        str | None,
        Option(metavar="COLUMN", help="Its column of text. [default: as --text-column]"),
    ] = None,
    n: Annotated[int, Option("-n", help="How many words in a row make a shared n-gram.")] = 8,
    by: Annotated[
        OverlapUnit, Option(help="One row in all, or one for each place that shares words.")
    ] = OverlapUnit.TEXT,
    save: Annotated[
        str | None, Option(metavar="PART", help="Keep the documents that share no run, as a part.")
    ] = None,
    replace: Replace = False,
    unit: UnitOption = Unit.WORD,
    punctuation: Annotated[
        Punctuation, Option(metavar="keep|drop", help="Whether marks must match too.")
    ] = Punctuation.DROP,
) -> None:
    """Find a text's sentences and long n-grams in another.

    Example: lmsql overlap frankenstein:test --against frankenstein:train
    """
    run(ctx, lambda db: db.overlap(text, **forwarded(ctx)))


@app.command(cls=on_either_engine(TextCommand))
def dedup(
    ctx: Context,
    text: TextName,
    threshold: Annotated[
        float, Option(help="How alike a copy must be: the Jaccard index of word 5-grams.")
    ] = 0.8,
    save: Annotated[
        str | None, Option(metavar="PART", help="Keep the other documents, as a part.")
    ] = None,
    replace: Replace = False,
    seed: Seed = 0,
) -> None:
    """Find exact and near copies of earlier documents.

    Example: lmsql dedup crawl --threshold 0.8 --save unique
    """
    run(ctx, lambda db: db.dedup(text, **forwarded(ctx)))


@app.command(cls=TextCommand)
def classify(
    ctx: Context,
    text: TextName,
    train: Annotated[
        str,
        Option(
            metavar="TEXT", autocompletion=text_names, help="The labelled documents to learn from."
        ),
    ],
    label: Annotated[str, Option(metavar="COLUMN", help="The column that holds their labels.")],
    method: Annotated[
        ClassifyMethod, Option(help="A model of each label, or Delta on the commonest words.")
    ] = ClassifyMethod.BAYES,
    words: Annotated[int | None, Option(help="How many words Delta takes. [default: 500]")] = None,
    measure: Annotated[DeltaMeasure | None, Option(help="Which Delta. [default: cosine]")] = None,
    by: Annotated[
        ClassifyUnit, Option(help="A row for each document, or each of its labels or words.")
    ] = ClassifyUnit.DOCUMENT,
    top: Annotated[int, Option(help="How many deciding words for each document; 0 is all.")] = 5,
    prior: Annotated[
        Prior, Option(help="The same for every label, or its share of the training documents.")
    ] = Prior.UNIFORM,
    all_text: Annotated[
        bool, Option("--all-text", help="Train on all of each label's text, however unequal.")
    ] = False,
    order: Order = 1,
    smoothing: Annotated[
        Smoothing | None,
        Option(
            metavar="NAME",
            help="As for train, but not mle, stupid-backoff or jelinek-mercer. "
            "[default: add-lambda at order 1 or with --lambda, else modified-kneser-ney]",
        ),
    ] = None,
    lambda_: Lambda = None,
    min_word_count: Annotated[int, Option(help="Ignore words that are rarer in training.")] = 1,
    vocabulary_size: Annotated[
        int | None, Option(help="Use only this many of the commonest words.")
    ] = None,
    seed: Seed = 0,
    unit: UnitOption = Unit.WORD,
    punctuation: PunctuationOption = Punctuation.KEEP,
) -> None:
    """Give each document its likeliest label, such as its author.

    Example: lmsql classify papers:disputed --train papers:known --label author
    """
    run(ctx, lambda db: db.classify(text, **forwarded(ctx)))
