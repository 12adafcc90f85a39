"""Warnings that a comparison's own tables call for."""

from collections.abc import Iterable, Mapping

from lmsql.analysis.comparison.findings import FEWEST_WORDS
from lmsql.core.errors import option
from lmsql.core.notices import counted, warn
from lmsql.core.parameters import DataFrame
from lmsql.corpus.texts import Text

# Texts whose Jensen-Shannon divergence passes this have hardly a word in common.
_UNLIKE_BITS = 0.8
# A model whose perplexity is under this share of the text's own model's has read the text.
_FAMILIAR = 0.5


def warn_of_caveats(sides: Mapping[str, Text], tables: Mapping[str, DataFrame]) -> None:
    """Each check needs its section, and is left out with it."""
    if (words := tables.get("rank_frequency")) is not None:
        # A file was checked as it was read.
        for name, text in sides.items():
            if text.is_stored and text.tokenizer.warn_if_unsuited(words.filter(text=name)["word"]):
                break
    if (keywords := tables.get("keywords")) is not None:
        warn_of_stops(keywords["word", "text"].rows())
    long = {name for name, text in sides.items() if text.sizes.words >= FEWEST_WORDS}
    if (distances := tables.get("distances")) is not None:
        rows = distances["text_a", "text_b", "jensen_shannon"].rows()
        _warn_of(
            [(a, b) for a, b, bits in rows if {a, b} <= long and bits > _UNLIKE_BITS],
            "have hardly a word in common. If their languages differ, the findings describe the "
            "languages, and not the texts.",
        )
    if (perplexities := tables.get("cross_perplexity")) is not None:
        rows = perplexities["trained_on", "tested_on", "perplexity"].rows()
        own = {b: figure for a, b, figure in rows if a == b}
        _warn_of(
            [(a, b) for a, b, figure in rows if {a, b} <= long and figure < _FAMILIAR * own[b]],
            "seem to share passages: a model of one predicts the other far better than the "
            "other's own model does. `lmsql overlap` finds them.",
        )


def warn_of_stops(keywords: Iterable[tuple[str, object]]) -> None:
    """Of words that are typical of one side with a stop, and of another without it."""
    sides = dict(keywords)
    bare = [word for word, side in sides.items() if word and sides.get(f"{word}.", side) != side]
    _warn_of(
        [(f"{word}.", word) for word in bare],
        "differ only in a stop, which may be the editions' doing and not the authors'. "
        f"{option('stopwords', 'FILE')} leaves words out.",
    )


def _warn_of(pairs: list[tuple[str, str]], fault: str) -> None:
    if pairs:
        more = len(set(map(frozenset, pairs))) - 1
        others = f" (and {counted(more, 'other pair')})" if more else ""
        warn(f"'{pairs[0][0]}' and '{pairs[0][1]}'{others} {fault}")
