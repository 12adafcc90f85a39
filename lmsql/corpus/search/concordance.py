"""The `concordance` command: matches in their original context."""

from collections.abc import Sequence

from lmsql.core.parameters import DataFrame
from lmsql.core.settings import Punctuation, Reading
from lmsql.corpus.search.patterns import Series, Test, Token
from lmsql.corpus.search.quoting import quoted_lines
from lmsql.corpus.search.search import Search
from lmsql.corpus.texts import Text
from lmsql.engine.relations import Relation, Source, relation, stacked, values

WIDTH, TOP = 60, 50


def contexts(
    text: Text, phrases: Sequence[Sequence[str]], reading: Reading, most: int
) -> DataFrame:
    """Up to `most` uses of each phrase, spread through the text. Its words are taken literally."""
    distinct = list(dict.fromkeys(map(tuple, phrases))) or [("",)]
    by_length = [
        _uses(text, [phrase for phrase in distinct if len(phrase) == length], reading)
        for length in sorted(set(map(len, distinct)))
    ]
    listed = [[number, " ".join(phrase)] for number, phrase in enumerate(distinct, 1)]
    numbered = values("phrases", {"phrase": "integer", "value": "varchar"}, listed)
    return spread_lines(text, stacked("uses", by_length), numbered, most)


def spread_lines(text: Text, matches: Source, phrases: Source, most: int) -> DataFrame:
    """Up to `most` of the matches of each `value` in `phrases`, with the `count` of them all."""
    shown = relation("concordance/spread_matches", matches=matches, phrases=phrases, most=most)
    return text.session.engine.frame(quoted_lines(text, shown, WIDTH, has_value=True))


def _uses(text: Text, phrases: Sequence[Sequence[str]], reading: Reading) -> Relation:
    """Every run that has, in each place, a word that one of the phrases has there."""
    places = (Test(reading.unit, tuple(sorted(set(words)))) for words in zip(*phrases, strict=True))
    skips_marks = reading.punctuation is Punctuation.DROP
    search = Search(text, Series(tuple(map(Token, places))), skips_marks)
    return search.values(reading.unit, search.matches())
