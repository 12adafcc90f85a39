"""Arguments and options that several commands take, each declared once."""

from typing import Annotated

from typer import Argument, Option

from lmsql.cli.completion import any_names, model_names, text_names
from lmsql.core.choices import Smoothing
from lmsql.core.options import PUNCTUATION_HELP, UNIT_HELP
from lmsql.core.settings import Punctuation, Unit

TEXT_HELP = "A corpus, a part such as book:train, or a file; perhaps with @speech or @narration."
TextName = Annotated[str, Argument(metavar="TEXT", autocompletion=text_names, help=TEXT_HELP)]
ModelName = Annotated[
    str, Argument(metavar="MODEL", autocompletion=model_names, help="The model's name.")
]
AnyName = Annotated[
    str, Argument(metavar="NAME", autocompletion=any_names, help="A corpus, part or model.")
]

PATTERN_HELP = "A phrase, in which * stands for a word or part of one; or with --cql, a pattern."
PatternArgument = Annotated[str, Argument(metavar="PATTERN", help=PATTERN_HELP)]
Cql = Annotated[
    bool, Option("--cql", help="""Read the query language: '[pos="ADJ"]+ "monster|fiend"'.""")
]
GroupBy = Annotated[
    str | None,
    Option(metavar="COLUMN", help="Take the groups of one text, by a column or SQL expression."),
]
Replace = Annotated[bool, Option("--replace", help="Overwrite what has that name.")]
Seed = Annotated[int, Option(help="The same seed gives the same result.")]
Top = Annotated[int, Option(help="How many rows to show; 0 is all.")]
Order = Annotated[int, Option(help="The length of the longest n-grams, from 1 to 10.")]
History = Annotated[
    str, Option(metavar="WORDS", help='The words before. "<BOS>" is a sentence\'s start.')
]
UnitOption = Annotated[Unit, Option("--unit", help=UNIT_HELP)]
PunctuationOption = Annotated[Punctuation, Option("--punctuation", help=PUNCTUATION_HELP)]
Stopwords = Annotated[
    str | None,
    Option(metavar="FILE|LANGUAGE", help="Leave out these words, and n-grams that have one."),
]

DEV_HELP = "Held-out text, such as book:dev"
SMOOTHING_HELP = f"One of {', '.join(Smoothing)}. Add-one is add-lambda."
Lambda = Annotated[
    float | None,
    Option(
        "--lambda", help="What add-lambda adds, or interpolation's weight. [default: 1, or 0.5]"
    ),
]
OrderWeights = Annotated[
    str | None, Option(metavar="W,...", help="interpolation's weights, highest order first.")
]
Discount = Annotated[
    float | None,
    Option(help="For absolute, kneser-ney and discounted-backoff. [default: estimated]"),
]
