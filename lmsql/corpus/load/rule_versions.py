"""Where a text meets a model or a text that has another version of the tokenizer's rules.

The versions agree on most text. So a quick search finds the sentences on which they may not, and
only those are tokenized again.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from lmsql.core.choices import Segment
from lmsql.core.notices import notice
from lmsql.corpus.load.retokenizing import sentence_batch, with_tokens
from lmsql.corpus.texts import Text
from lmsql.storage.entries import Corpus
from lmsql.storage.folders import read_stored
from lmsql.tokenize.tokenizer import RULES, Tokenizer

if TYPE_CHECKING:
    import polars as pl

    from lmsql.readers.batches import Batch


def under_oldest_rules(texts: Sequence[Text]) -> list[Text]:
    """Texts that are compared, all by one version. The oldest keeps an earlier comparison true."""
    oldest = min(texts, key=lambda text: text.tokenizer.rules)
    rules = oldest.tokenizer.rules
    alike = [under_rules(text, rules) for text in texts]
    for text, read in zip(texts, alike, strict=True):
        if read is not text:
            notice(
                f"'{oldest.label}' has version {rules} of the tokenizer's rules, so "
                f"'{text.label}' is read by them too, which changes some of its words. For version "
                f"{RULES}, add '{oldest.corpus.name}' again from its files."
            )
        elif sentences_differ(text, rules):
            notice(
                f"'{oldest.label}' and '{text.label}' have different versions of the tokenizer's "
                "rules, which end a few sentences in different places."
            )
    return alike


def under_rules(text: Text, rules: int) -> Text:
    """The text itself, unless that version would give it other tokens or words."""
    if not words_differ(text, rules):
        return text
    from lmsql.corpus.load.table_writing import write_tables

    empty = Corpus.empty(text.label, replace(text.tokenizer, rules=rules))
    batches = _batches(text, empty.tokenizer)
    return with_tokens(text, empty, write_tables(batches, text.session.store.scratch(), empty, []))


def words_differ(text: Text, rules: int) -> bool:
    """Whether that version would give the text's corpus other tokens or words."""
    if rules == text.tokenizer.rules:
        return False
    from lmsql.tokenize.folding import folded

    other = replace(text.tokenizer, rules=rules)
    vocabulary = _vocabulary(text)
    if (folded(vocabulary["form"], other) != vocabulary["word"]).any():
        return True
    files = map(read_stored, text.table("sentences").paths)
    return any(_changed(text, sentences, vocabulary, other).height for sentences in files)


def sentences_differ(text: Text, rules: int) -> bool:
    """Whether that version would end a sentence of the text's corpus elsewhere."""
    ours = text.tokenizer
    if ours.segment is not Segment.SENTENCE or ours.finds_same_sentences(
        replace(ours, rules=rules)
    ):
        return False
    import polars as pl

    from lmsql.tokenize.sentences import may_depend_on_rules, split_sentences

    for path in text.table("sentences").paths:
        paragraphs = (
            read_stored(path)
            .group_by("document", "paragraph")
            .agg(pl.len(), text=(pl.col("gap") + pl.col("text")).str.join())
        )
        doubtful = paragraphs.filter(may_depend_on_rules(paragraphs["text"], ours))
        if doubtful.is_empty():
            continue
        splits = (
            split_sentences(doubtful["text"], replace(ours, rules=n)) for n in (ours.rules, rules)
        )
        # With another number of sentences than ours, they were its source's own.
        for stored, own, other in zip(doubtful["len"], *splits, strict=True):
            if stored == len(own) and own != other:
                return True
    return False


def _batches(text: Text, tokenizer: Tokenizer) -> Iterator[Batch]:
    vocabulary = _vocabulary(text)
    for sentences in map(read_stored, text.table("sentences").paths):
        changed = _changed(text, sentences, vocabulary, tokenizer)
        yield sentence_batch(
            _with_forms(text, sentences, vocabulary).update(changed, on="sentence")
        )


def _changed(
    text: Text, sentences: pl.DataFrame, vocabulary: pl.DataFrame, other: Tokenizer
) -> pl.DataFrame:
    """`sentence`, `forms` and `lemmas` of those to which the other tokenizer gives other forms."""
    import polars as pl

    changed = sentences.filter(other.may_depend_on_rules(sentences["text"]))
    if changed.height:
        changed = changed.with_columns(
            ours=text.tokenizer.tokenize(changed["text"]), theirs=other.tokenize(changed["text"])
        ).filter(pl.col("ours") != pl.col("theirs"))
    if changed.is_empty():
        return changed.select("sentence")
    # A source that has its own tokens, as a treebank does, keeps them under any rules.
    has_no_lemmas = pl.col("lemmas").list.drop_nulls().list.len() == 0
    none = pl.lit(None, pl.String).repeat_by(pl.col("theirs").list.len())
    return (
        _with_forms(text, changed, vocabulary)
        .filter(has_no_lemmas, pl.col("forms") == pl.col("ours"))
        .select("sentence", forms="theirs", lemmas=none)
    )


def _with_forms(text: Text, sentences: pl.DataFrame, vocabulary: pl.DataFrame) -> pl.DataFrame:
    """Some sentences, in order, with their stored `forms` and the `lemmas` that came with them."""
    import polars as pl

    numbers = sentences["sentence"]
    stored = (
        pl.scan_parquet(list(text.table("tokens").paths), glob=False, hive_partitioning=False)
        .filter(pl.col("sentence").is_between(numbers[0], numbers[-1]))
        .join(vocabulary.lazy(), on="token", maintain_order="left")
        .group_by("sentence")
        .agg(forms="form", lemmas="given_lemma")
        .collect()
    )
    return sentences.join(stored, on="sentence", maintain_order="left")


def _vocabulary(text: Text) -> pl.DataFrame:
    import polars as pl

    return pl.concat(map(read_stored, text.table("vocabulary").paths))
