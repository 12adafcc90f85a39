"""The three segmentations, and the places at which a long text can be cut without harming them."""

import re
from itertools import chain

import polars as pl

from lmsql.core.settings import Segment
from lmsql.text.tokenize.sentences import split_sentences
from lmsql.text.tokenize.spaces import blank_line
from lmsql.text.tokenize.tokenizer import Tokenizer

# The end of a block in which a sentence boundary is sought.
_WINDOW = 20_000
# A text is cut before its language is known. A long word is no abbreviation or ordinal in any.
_ENDS_IN_ANY_LANGUAGE = re.compile(r"(?:[^\W\d]{8}\.|。)\s*\Z")


def segment(texts: pl.Series, tokenizer: Tokenizer) -> pl.DataFrame:
    """Cut texts that neither begin nor end with a space into spans that join to give them back.

    A `span` is a sentence with some of the spaces around it, and `row` is its text's index.
    """
    spaces = tokenizer.spaces
    rows = pl.DataFrame({"span": texts}).with_row_index("row")
    if tokenizer.segment is Segment.LINE:
        return _spread(rows, _lines(texts, spaces))
    paragraph = rf"(?s)[{spaces}]*.+?(?:{blank_line(spaces)}|\z)"
    rows = _spread(rows, texts.str.extract_all(paragraph))
    if tokenizer.segment is Segment.PARAGRAPH:
        return rows
    sentences = split_sentences(rows["span"], tokenizer)
    # Polars builds a flat column from Python's strings ten times as fast as a column of lists.
    return rows.select(
        pl.col("row").repeat_by(pl.Series([len(each) for each in sentences])).explode(),
        span=pl.Series(list(chain.from_iterable(sentences))),
    )


def last_boundary(block: str, tokenizer: Tokenizer) -> int:
    """An offset near the block's end that lies between two sentences; 0 if none was found."""
    if tokenizer.segment is Segment.LINE:
        newline = block.rfind("\n")
        return max(0, newline, block.rfind("\r", newline + 1))
    spaces = tokenizer.spaces
    if before_blank_line := re.match(f"(?s).*(?={blank_line(spaces)})", block):
        return before_blank_line.end()
    if tokenizer.segment is Segment.PARAGRAPH:
        return 0
    sentences = split_sentences(pl.Series([block[-_WINDOW:]]), tokenizer)[0]
    # The first and the last boundary were judged on part of a sentence.
    judged = range(len(sentences) - 2, 1, -1)
    sure = (place for place in judged if _ENDS_IN_ANY_LANGUAGE.search(sentences[place - 1]))
    place = next(chain(sure, judged), None)
    return len(block) - sum(map(len, sentences[place:])) if place else 0


def _lines(texts: pl.Series, spaces: str) -> pl.Series:
    """A plain split is several times quicker, but knows no blank line and no lone CR."""
    if texts.str.contains(rf"\r[^\n]|\n[{spaces}]*\n").any():
        return texts.str.extract_all(rf"[{spaces}]*[^\r\n]+")
    return texts.str.split("\n", inclusive=True)


def _spread(rows: pl.DataFrame, spans: pl.Series) -> pl.DataFrame:
    return rows.with_columns(span=spans).explode("span")
