"""From a text to a model's vocabulary and its counts at every order."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from lmsql.core.choices import Punctuation, TokenSelection
from lmsql.core.errors import LmsqlError, option, require
from lmsql.core.notices import counted
from lmsql.core.symbols import symbols_for
from lmsql.corpus.query_tokens import every_word, listed_words, typed_words
from lmsql.corpus.shift import Shift, shards_for
from lmsql.corpus.texts import Text
from lmsql.engine.base import WriteShard
from lmsql.engine.relations import Relation, Source, numbered, relation, stacked
from lmsql.models.ngram.settings import CountSettings
from lmsql.models.ngram.stored_ngrams import together
from lmsql.storage.entries import Tables
from lmsql.storage.folders import Folder


@dataclass(frozen=True)
class Counts:
    """`tables` holds `vocabulary`, and `counts_1` up to the order."""

    texts: Sequence[Text]
    counting: CountSettings
    outcomes: int
    tables: Tables
    # What `fit` has worked out from the counts, by top order and whether they are adjusted.
    summaries: dict[tuple[int, bool], tuple[Source, list[int]]] = field(default_factory=dict)

    @property
    def text(self) -> Text:
        """The first, which is read as all the others are."""
        return self.texts[0]

    def up_to(self, order: int) -> "Counts":
        """The counts of a lower order, with no counting: every order keeps its raw counts."""
        above = {f"counts_{n}" for n in range(order + 1, self.counting.order + 1)}
        tables = {name: files for name, files in self.tables.items() if name not in above}
        return replace(self, counting=replace(self.counting, order=order), tables=tables)


def count(text: Text, counting: CountSettings, folder: Folder, *more: Text) -> Counts:
    """`more` are further texts, which have the first one's tokenizer."""
    session, order, texts = text.session, counting.order, [text, *more]
    label, tokens = label_of_all(texts), sum(each.sizes.tokens for each in texts)
    tables = {"vocabulary": session.write(_vocabulary(texts, counting), folder, "vocabulary")}
    vocabulary = session.files(label, tables["vocabulary"])
    shifts = [
        Shift.of(each, counting.selection, vocabulary, order, counting.has_boundaries)
        for each in texts
    ]
    # The shifted rows, and the counts of each order.
    copies = 1 + (order - 1) * text.tokenizer.ngram_growth
    needed = tokens * order * shifts[0].bytes_an_id * copies
    session.store.require_room(needed if order > 1 else 0, f"Training on {label}")
    shard_count = shards_for(tokens)
    sharded = [shift.shards(shard_count) for shift in shifts]
    nothing = relation("engine/no_rows", rows=shifts[0].rows())

    def counts(n: int, source: Source) -> Relation:
        if n == order:
            return relation("corpus/counts/top_order", shifted=source, n=n)
        return relation("corpus/counts/lower_order", above=source, n=n)

    def count_shard(shard: int | None, write: WriteShard) -> None:
        source = together([each[shard] for each in sharded if shard in each] or [nothing])
        for n in range(order, 1, -1):
            source = write(counts(n, source), f"counts_{n}")

    if order > 1:
        tables |= session.engine.write_ngrams(folder, shard_count, count_shard, "Counting")
        above: Source = session.files(label, tables["counts_2"])
    else:
        above = together([shift.rows() for shift in shifts])
    tables["counts_1"] = session.write(counts(1, above), folder, "counts_1")

    unigrams = session.files(label, tables["counts_1"])
    sizes = session.engine.row(
        relation("corpus/counts/vocabulary_sizes", vocabulary=vocabulary, unigrams=unigrams)
    )
    _check_counted(label, counting, sizes["predictions"], sizes["unknown"])
    return Counts(texts, counting, sizes["outcomes"], tables)


def with_lexicon(counting: CountSettings, text: Text, *more: Text) -> CountSettings:
    """Add the options that are read with the text's own tokenizer."""
    vocabulary, unknown_token = counting.options["vocabulary"], counting.options["unknown_token"]
    if vocabulary is not None:
        listed = listed_words(vocabulary, [text, *more], counting.selection, is_lexicon=True)
        counting = replace(counting, listed=listed)
    elif counting.options["min_word_count"] == 1 and counting.options["vocabulary_size"] is None:
        # A model knows the subwords that its text lacks too, so that no text is unknown to it.
        counting = replace(counting, listed=every_word(text, counting.selection))
    if unknown_token is not None:
        words = typed_words(
            unknown_token, text.tokenizer, TokenSelection(counting.selection.unit, Punctuation.KEEP)
        )
        require(
            len(words) == 1,
            f"{option('unknown_token')} '{unknown_token}' is not one token to the "
            f"{text.tokenizer.name} tokenizer. Add the text with "
            f"{option('tokenizer', 'whitespace')}.",
        )
        counting = replace(counting, unknown_word=words[0])
    return counting


def label_of_all(texts: Sequence[Text]) -> str:
    return ", ".join(text.label for text in texts)


def lexicon_of(word_counts: Source, counting: CountSettings) -> Relation:
    """One row per word that a model knows: id and word."""
    words = relation(
        "corpus/counts/lexicon_words",
        word_counts=word_counts,
        listed=counting.listed,
        min_count=0 if counting.listed else counting.options["min_word_count"],
        unknown_token=counting.unknown_word,
    )
    by_frequency = numbered(words, "count desc, word", "place")
    size = None if counting.listed else counting.options["vocabulary_size"]
    return relation("corpus/counts/lexicon", by_frequency=by_frequency, size=size)


def _vocabulary(texts: Sequence[Text], counting: CountSettings) -> Relation:
    word_counts, *others = (text.word_counts(counting.selection) for text in texts)
    if others:
        each = stacked("each_text", [word_counts, *others])
        word_counts = relation("corpus/counts/pooled_words", word_counts=each)
    lexicon = lexicon_of(word_counts, counting)
    symbols = symbols_for(
        boundaries=counting.has_boundaries, open_vocabulary=counting.open_vocabulary
    )
    return relation("corpus/counts/with_symbols", "vocabulary", lexicon=lexicon, symbols=symbols)


def _check_counted(label: str, counting: CountSettings, predictions: int, unknown: int) -> None:
    if not predictions:
        raise LmsqlError(f"'{label}' holds only punctuation. Use {option('punctuation', 'keep')}.")
    if unknown and not counting.open_vocabulary:
        raise LmsqlError(
            f"{option('closed_vocabulary', True)} has no <UNK> for the "
            f"{counted(unknown, 'token')} of '{label}' outside the lexicon. Leave it out, or "
            "widen the vocabulary."
        )
