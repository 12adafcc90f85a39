"""The parameters that several commands have."""

from collections.abc import Sequence
from typing import Annotated

from lmsql.core.choices import Punctuation, Unit
from lmsql.core.options import PUNCTUATION_HELP, UNIT_HELP
from lmsql.core.parameters import Argument, Input, Location, Option, Stored
from lmsql.core.symbols import LARGEST_ORDER

TEXT_HELP = "A corpus, a part such as book:train, or a file; perhaps with @speech or @narration."
PATTERN_HELP = "A phrase, in which * stands for a word or part of one; or with `cql`, a pattern."

TextName = Annotated[Input, Argument(TEXT_HELP, "TEXT", stored=Stored.TEXT)]
TextNames = Annotated[
    Input | Sequence[Input], Argument("Corpora, parts or files.", "TEXT", stored=Stored.TEXT)
]
ModelName = Annotated[str, Argument("The model's name.", "MODEL", stored=Stored.MODEL)]
AnyName = Annotated[str, Argument("Any name that `lmsql list` shows.", stored=~Stored.NOTHING)]
Sought = Annotated[str, Argument(PATTERN_HELP, "PATTERN")]

Cql = Annotated[
    bool, Option("""The pattern is in the query language, such as [pos="ADJ"]+ "monster|fiend".""")
]
GroupBy = Annotated[
    str | None, Option("Divide one text into groups, by a column or SQL expression.", "COLUMN")
]
SampleBy = Annotated[
    str | None,
    Option(
        "What is independent, for a test or an interval: author, say.",
        "COLUMN",
        unset="files or rows; if few, documents or blocks",
    ),
]
Bins = Annotated[
    int | None, Option("How many equal parts, by position.", least=1, most=10_000, unset="20")
]
Bin = Annotated[
    str | float | None, Option("Join a column's values into periods.", "N|month|year|decade")
]
Top = Annotated[int, Option("How many rows to show; 0 is all.", least=0)]
MinCount = Annotated[int, Option("Leave out what is seen less often.", least=1)]
Stopwords = Annotated[
    Location | None, Option("Leave out these words, and n-grams that have one.", "FILE|LANGUAGE")
]
TokenUnit = Annotated[str, Option(UNIT_HELP, choices=Unit)]
Marks = Annotated[str, Option(PUNCTUATION_HELP, choices=Punctuation)]
Replace = Annotated[bool, Option("Overwrite what has that name.")]
Seed = Annotated[int, Option("The same seed gives the same result.")]

Order = Annotated[int, Option("The length of the longest n-grams.", least=1, most=LARGEST_ORDER)]
Lambda = Annotated[
    float | None, Option("What add-lambda adds, or the weight of interpolation.", unset="1, or 0.5")
]
OrderWeights = Annotated[
    str | Sequence[float] | None,
    Option("The weights of interpolation, highest order first.", "W,..."),
]
Discount = Annotated[
    float | None,
    Option("The discount of absolute, kneser-ney and discounted-backoff.", unset="estimated"),
]
