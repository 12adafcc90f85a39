"""Documents for the tests of `dedup` and `overlap`."""

import polars as pl


def table(*texts):
    """A document for each text, or for each list of words."""
    return pl.DataFrame(
        {"text": [each if isinstance(each, str) else " ".join(each) for each in texts]}
    )


def page(draw, length):
    return [f"w{draw.randrange(5000)}" for _ in range(length)]


def edited(draw, words, edits):
    """A copy in which some words are replaced, dropped or added."""
    copy = list(words)
    for _ in range(edits):
        place = draw.randrange(len(copy))
        copy[place : place + draw.randint(0, 1)] = page(draw, draw.randint(0, 1))
    return copy


def jaccard(one, other):
    ours, theirs = (
        {tuple(words[k : k + 5]) for k in range(max(len(words) - 4, 1))} for words in (one, other)
    )
    return len(ours & theirs) / len(ours | theirs)
