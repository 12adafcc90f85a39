"""Counting the n-grams of a text, from its shifted rows."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from lmsql.core.choices import Punctuation, TokenSelection
from lmsql.core.errors import option, require
from lmsql.core.notices import counted
from lmsql.core.symbols import LARGEST_ORDER, symbols_for
from lmsql.corpus.derived.segments import within
from lmsql.corpus.query_tokens import typed_words
from lmsql.corpus.shift import Shift, shards_for
from lmsql.corpus.texts import Text
from lmsql.engine.relations import Relation, Source, relation
from lmsql.storage.entries import Span


@dataclass(frozen=True)
class Counting:
    """Which n-grams to count. The filters act after the n-grams are formed."""

    n: int
    selection: TokenSelection
    boundaries: bool = False
    after: Sequence[str] = ()
    stopwords: Source | None = None
    min_count: int = 1
    # With a row for each document and its `label`, each label's n-grams are counted apart.
    labels: Source | None = None

    def __post_init__(self) -> None:
        require(
            1 <= self.n <= LARGEST_ORDER,
            f"{option('n')} must be from 1 to {LARGEST_ORDER}, not {self.n}.",
        )
        require(
            self.min_count >= 1, f"{option('min_count')} must be 1 or more, not {self.min_count}."
        )
        require(
            len(self.after) < self.n,
            f"{option('after')} has {counted(len(self.after), 'word')}, which leaves no room "
            f"in {option('n', self.n)}. Use {option('n', len(self.after) + 1)}.",
        )
        require(
            not self.boundaries or self.selection.punctuation is not Punctuation.BREAK,
            f"{option('punctuation', 'break')} leaves boundaries out. Use "
            f"{option('boundaries', True)} with keep or drop.",
        )


def ngram_counts(
    text: Text, counting: Counting, *, top: int = 0, sharded: bool = False
) -> Relation:
    """One row per n-gram: perhaps its label, w1 to wn, and count.

    With `top`, at least that many of the commonest. Unless `sharded`, the relation is one query.
    """
    labels = counting.labels and relation("corpus/counts/label_numbers", labels=counting.labels)
    arguments = {**vars(counting), "labels": labels}
    spellings = text.spellings(counting.selection.unit)
    if stored := _stored_counts(text, counting):
        summed = relation(
            "corpus/counts/summed_ngrams", counts=stored, spellings=spellings, **arguments
        )
        return _commonest(summed, top, "label") if top and labels else summed
    runs = _opening_runs(text, counting)
    if runs:
        spellings = relation("corpus/derived/in_use", forms=spellings, tokens=runs)
    lexicon = relation("corpus/counts/types", spellings=spellings)
    symbols = symbols_for(boundaries=counting.boundaries, open_vocabulary=False)
    types = relation("corpus/counts/with_symbols", "vocabulary", lexicon=lexicon, symbols=symbols)
    shift = Shift.of(text, counting.selection, types, counting.n, counting.boundaries)

    def count(shifted: Source) -> Relation:
        return relation("corpus/counts/ngram_counts", shifted=shifted, types=types, **arguments)

    # After given words the n-grams are few, and sharding all the rows would cost more.
    shard_count = shards_for(text.sizes.tokens) if sharded and not counting.after else 1
    parts = [
        count(shard)
        for shard in replace(shift, labels=labels, runs=runs).shards(shard_count).values()
    ]
    engine = text.session.engine
    counts: Source = engine.gather(parts, "Counting") if len(parts) > 1 else parts[0]
    if top:
        counts = _commonest(counts, top, "label_number" if labels else None)
    return relation(
        "corpus/counts/with_words", ngrams=counts, types=types, n=counting.n, labels=labels
    )


def _opening_runs(text: Text, counting: Counting) -> Source | None:
    """The stretches of text that open with the words of `after`, if its places can tell."""
    if not counting.after or counting.boundaries:
        return None
    from lmsql.corpus.derived.excerpts import WHOLE_SENTENCE, Excerpt

    drops = counting.selection.punctuation is Punctuation.DROP
    margin = WHOLE_SENTENCE if drops else counting.n - len(counting.after)
    tokens = text.tokens(counting.selection.unit)
    excerpt = Excerpt.with_phrases(tokens, [counting.after], drops, margin)
    return None if excerpt.is_whole else excerpt.stream


def _commonest(counts: Source, top: int, per: str | None) -> Relation:
    return relation("corpus/counts/commonest", counts=counts, top=top, per=per)


def pairs(text: Text, selection: TokenSelection) -> Source | None:
    """One row per two tokens in a row and document: token1, token2, document and count.

    It is a derived table, and None for a text that is to be scanned. Marks are among the tokens
    unless they are dropped.
    """
    tokens = text.tokens(selection.unit)
    drops = selection.punctuation is Punctuation.DROP

    def rows(span: Span) -> Relation:
        as_they_are = replace(
            selection, punctuation=Punctuation.DROP if drops else Punctuation.KEEP
        )
        own_ids = relation("corpus/derived/own_ids", spellings=tokens.spellings, drops=drops)
        shifted = Shift(text.entire, as_they_are, False, 2, own_ids).rows(span)
        sentences = within(text.table("sentences"), span)
        return relation("corpus/derived/pairs", shifted=shifted, sentences=sentences)

    return tokens.by_whole_documents("word-pairs" if drops else "pairs", "Counting the pairs", rows)


def _stored_counts(text: Text, counting: Counting) -> Source | None:
    if counting.boundaries or counting.n > 2:
        return None
    if counting.n == 2:
        return pairs(text, counting.selection)
    return text.tokens(counting.selection.unit).stored_counts(build=True)


def opening_words(after: str, text: Text, selection: TokenSelection) -> list[str]:
    words = typed_words(after, text.tokenizer, selection)
    require(
        bool(words) and None not in words,
        f"{option('after')} '{after}' needs words, and punctuation counts only with "
        f"{option('punctuation', 'keep')}.",
    )
    text.tokenizer.mention_spacing(after)
    return [word for word in words if word is not None]
