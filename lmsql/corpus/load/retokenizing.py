"""A stored text's sentences, tokenized again: by another tokenizer, or version of its rules."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from lmsql.core.choices import Segment
from lmsql.core.notices import notice
from lmsql.corpus.texts import Text
from lmsql.engine.relations import relation
from lmsql.storage.entries import Corpus, Tables
from lmsql.storage.folders import Folder, read_stored
from lmsql.tokenize.spaces import LINE_BREAK
from lmsql.tokenize.tokenizer import RULES, Subwords, Tokenizer

if TYPE_CHECKING:
    import polars as pl

    from lmsql.corpus.load.in_tasks import Draft
    from lmsql.readers.batches import Batch

# A longer text is sampled, which bounds the memory and the time.
MOST_CHARACTERS = 50_000_000
_BATCH = 10_000


def retokenized(text: Text, tokenizer: Tokenizer, folder: Folder | None = None) -> Text:
    """The sentences keep their numbers, so parts and documents still hold.

    Without a `folder`, the new tables are scratch.
    """
    from lmsql.corpus.load.table_writing import write_tables

    session, paths = text.session, text.table("sentences").paths
    tokenizer = replace(tokenizer, segment=text.tokenizer.segment)
    empty, folder = Corpus.empty(text.label, tokenizer), folder or session.store.scratch()
    if session.task_bytes and len(paths) > 1:
        from lmsql.corpus.load.in_tasks import merged

        work = partial(_drafted, session.store.scratch(), tokenizer)
        drafts = session.engine.distribute(work, list(enumerate(paths)), "Tokenizing")
        tables = merged(session, drafts, empty, folder)
    else:
        tables = write_tables(_batches(paths, tokenizer), folder, empty, [])
    return _with_tokens(text, empty, tables)


def learned(tokenizer: Tokenizer, text: Text) -> Tokenizer:
    """The tokenizer itself, unless it has yet to be learned. One command learns it once, from its
    first text, so that all its texts have the same subwords.
    """
    if not isinstance(tokenizer, Subwords) or tokenizer.definition:
        return tokenizer
    from lmsql.tokenize.subwords import learn

    session, name = text.session, tokenizer.name
    if name in session.learned:
        notice(f"'{text.label}' is tokenized into those same subwords.")
        return replace(tokenizer, definition=session.learned[name])
    sample = session.engine.frame(
        relation("corpus/sampled_sentences", sentences=text.sentences, most=MOST_CHARACTERS)
    )
    sentences = sample["text"].str.replace_all(LINE_BREAK, " ")
    starts = range(0, len(sentences), _BATCH)
    batches = (sentences[start : start + _BATCH].to_list() for start in starts)
    session.learned[name], size = learn(batches, tokenizer.size)
    total = text.sizes.sentences
    source = f"{len(sentences):,} of the {total:,} sentences of " * (len(sentences) < total)
    short = f", not {tokenizer.size:,}: no other pair occurs twice" * (size < tokenizer.size)
    notice(f"Learned {size:,} subwords from {source}'{text.label}'{short}.")
    return replace(tokenizer, definition=session.learned[name])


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
    """The text itself, unless that version would give it other tokens or words.

    The versions agree on most text. So a quick search finds the sentences on which they may not,
    and only those are tokenized again.
    """
    if not words_differ(text, rules):
        return text
    from lmsql.corpus.load.table_writing import write_tables

    empty = Corpus.empty(text.label, replace(text.tokenizer, rules=rules))
    batches = _changed_batches(text, empty.tokenizer)
    return _with_tokens(text, empty, write_tables(batches, text.session.store.scratch(), empty, []))


def words_differ(text: Text, rules: int) -> bool:
    """Whether that version would give the text's corpus other tokens or words."""
    if rules == text.tokenizer.rules:
        return False
    other = replace(text.tokenizer, rules=rules)
    vocabulary = _vocabulary(text)
    if (other.fold(vocabulary["form"]) != vocabulary["word"]).any():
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


def _with_tokens(text: Text, empty: Corpus, tables: Tables) -> Text:
    """The text with the tokens of these tables, which the empty corpus's tokenizer made."""
    corpus = replace(empty, tables=tables)
    corpus = replace(corpus, sizes=Text.of(text.session, corpus).measure())
    changed = replace(text, retokenized=corpus)
    return replace(changed, sizes=changed.measure() if text.subset else corpus.sizes)


def _sentence_batch(sentences: pl.DataFrame) -> Batch:
    """Sentences whose documents are stored already."""
    import polars as pl

    from lmsql.readers.batches import Batch

    none = pl.DataFrame(schema={"document": pl.Int64})
    return Batch(none, none, sentences)


def _drafted(scratch: Folder, tokenizer: Tokenizer, numbered: tuple[int, Path]) -> Draft:
    from lmsql.corpus.load.in_tasks import drafted

    task, path = numbered
    return drafted(_batches([path], tokenizer), task, scratch, tokenizer)


def _batches(paths: Iterable[Path], tokenizer: Tokenizer) -> Iterator[Batch]:
    for path in paths:
        stored = read_stored(path)
        yield _sentence_batch(stored.with_columns(forms=tokenizer.tokenize(stored["text"])))


def _changed_batches(text: Text, tokenizer: Tokenizer) -> Iterator[Batch]:
    vocabulary = _vocabulary(text)
    for sentences in map(read_stored, text.table("sentences").paths):
        changed = _changed(text, sentences, vocabulary, tokenizer)
        yield _sentence_batch(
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
