"""The `overlap` command."""

from lmsql.core.errors import option, require
from lmsql.core.notices import notice, warn
from lmsql.core.settings import Punctuation, Reading
from lmsql.corpus.texts import Text
from lmsql.evaluation.overlap.pair import Pair

LONGEST_NGRAM = 50


def check_settings(reading: Reading, n: int) -> None:
    require(2 <= n <= LONGEST_NGRAM, f"{option('n')} must be from 2 to {LONGEST_NGRAM}, not {n}.")
    require(
        reading.punctuation is not Punctuation.BREAK,
        f"A copied passage runs on over its marks. Use {option('punctuation', 'drop')} or keep.",
    )


def paired(text: Text, against: Text | None, reading: Reading, n: int) -> Pair:
    """As `Pair.of`, and says what it means to set a text against itself."""
    if against is None and text.sizes.documents == 1:
        warn(
            f"'{text.label}' is one document, which is not matched with itself, so nothing can "
            f"be found. Add it with {option('chapters', True)}, or compare two parts of it."
        )
    elif against is None:
        notice(f"'{text.label}' is set against itself, so each document is sought in the others.")
    return Pair.of(text, against, reading, n)
