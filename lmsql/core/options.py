"""Groups of options, each declared once as a TypedDict.

The library takes a group as keywords, and the command line makes a flag of each `Flag`.
"""

import os
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Annotated, TypedDict, get_type_hints

from lmsql.core.settings import Punctuation, Unit

# A name or a path.
Location = str | os.PathLike[str]

UNIT_HELP = "What to count: word is in lower case, form as written, and pos and tag need a tagger."
TOKENIZERS_HELP = (
    "words, whitespace, characters, bpe:8000 to learn that many subwords, or hf:NAME for a "
    "Hugging Face tokenizer."
)
PUNCTUATION_HELP = (
    "keep marks as tokens, break n-grams at them, or drop them so that neighbours meet."
)


@dataclass(frozen=True)
class Flag:
    """An option's help, and the type that the command line reads it as."""

    help: str
    kind: type = str
    metavar: str | None = None
    default: object = None
    # Whether it takes other values than the choices of its `kind`, which the library then checks.
    is_open: bool = False


@cache
def flags_of(group: type) -> dict[str, Flag]:
    hints = get_type_hints(group, include_extras=True)
    return {name: hint.__metadata__[0] for name, hint in hints.items()}


def switch(text: str) -> Flag:
    return Flag(text, bool, default=False)


class CountOptions(TypedDict, total=False):
    """What a model counts, whatever its estimator."""

    min_word_count: Annotated[int, Flag("Count rarer words as <UNK>.", int, default=1)]
    vocabulary_size: Annotated[
        int | None, Flag("Keep this many of the commonest words; the rest are <UNK>.", int)
    ]
    vocabulary: Annotated[
        Location | None, Flag("Keep the words in this file; the rest are <UNK>.", Path, "FILE")
    ]
    closed_vocabulary: Annotated[bool, switch("No <UNK>: an unknown word is impossible.")]
    no_boundaries: Annotated[bool, switch("No <BOS> or <EOS>.")]
    unknown_token: Annotated[
        str | None, Flag("A token of the text that stands for <UNK>.", str, "TOKEN")
    ]
    unit: Annotated[str, Flag(UNIT_HELP, Unit, default=Unit.WORD)]
    punctuation: Annotated[str, Flag(PUNCTUATION_HELP, Punctuation, default=Punctuation.KEEP)]
