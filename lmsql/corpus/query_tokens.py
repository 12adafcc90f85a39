"""Words that a user types or lists, tokenized as a corpus's own are."""

from __future__ import annotations

import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from lmsql.core.choices import Punctuation, Segment, TokenSelection, Unit
from lmsql.core.errors import LmsqlError, option, require
from lmsql.core.notices import counted, notice
from lmsql.core.parameters import Location
from lmsql.corpus.opening import open_text
from lmsql.corpus.texts import Text
from lmsql.engine.relations import Relation, Source, relation, stacked, values
from lmsql.storage.folders import read_stored
from lmsql.tokenize.spaces import ASCII_SPACE
from lmsql.tokenize.tokenizer import Tokenizer, Whitespace

if TYPE_CHECKING:
    import polars as pl

# As ARPA files and lmsql write them. Every model has these, whatever its list says.
_SYMBOLS = ["<s>", "</s>", "<unk>", "<S>", "</S>", "<UNK>", "<BOS>", "<EOS>"]


def listed_words(
    file: Location, texts: Sequence[Text], selection: TokenSelection, *, is_lexicon: bool = False
) -> Relation:
    """One row per word in a file, whatever stands between them, as the first text reads it.

    A lexicon may have to match a recogniser's, so what was changed in it is said.
    """
    import polars as pl

    session, tokenizer = texts[0].session, texts[0].tokenizer.for_unit(selection.unit)
    # Only its lines are used, so any language will do.
    listing = open_text(session, Path(file), {"language": "en"}, Whitespace(Segment.LINE))
    lines = pl.concat(read_stored(path)["text"] for path in listing.table("sentences").paths)
    listed = _entries(lines.unique(), tokenizer)
    forms = _forms(listed, tokenizer, selection)
    entries = _words(forms, tokenizer, selection)
    if is_lexicon and tokenizer.token_kind == "word":
        _mention_changes(listing.label, lines, listed, tokenizer, forms)
    written = session.store.scratch().write(entries, "entries", 0)
    return relation(
        "corpus/counts/word_list",
        entries=session.files(listing.label, [written]),
        spellings=stacked("text_spellings", [text.spellings(selection.unit) for text in texts]),
        punctuation=selection.punctuation,
        is_derived=selection.unit.is_derived,
    )


def every_word(text: Text, selection: TokenSelection) -> Source | None:
    """One row per word that the text's tokenizer can give, if there is an end to them."""
    if (forms := text.tokenizer.for_unit(selection.unit).all_forms()) is None:
        return None
    words = _words(forms.to_frame("form").with_columns(entry="form"), text.tokenizer, selection)
    written = text.session.store.scratch().write(words.select("word").drop_nulls(), "words", 0)
    return text.session.files(text.label, [written])


def _mention_changes(
    name: str, lines: pl.Series, listed: pl.Series, tokenizer: Tokenizer, forms: pl.DataFrame
) -> None:
    if not lines.str.strip_chars().is_in(listed.implode()).all():
        notice(
            f"Some lines of {name} have several words, and all were taken. Of a pronouncing "
            "dictionary, give only the first column."
        )
    entries = forms.drop_nulls().unique()["entry"]
    if split := sorted(set(entries.filter(entries.is_duplicated()))):
        worded = [each for each in split if each[0].isalpha() and each[-1].isalpha()] or split
        notice(
            f"The {tokenizer.name} tokenizer splits {counted(len(split), 'word')} of {name}, "
            f"such as '{worded[0]}', so the vocabulary has their pieces. To keep them whole, add "
            f"the text with {option('tokenizer', 'whitespace')}."
        )


def _entries(lines: pl.Series, tokenizer: Tokenizer) -> pl.Series:
    """What stands between spaces, unless a space may be part of a token or a token itself."""
    import polars as pl

    if not tokenizer.has_spaced_tokens:
        return lines
    phrases = lines.clear()
    if tokenizer.phrases:
        has_phrase = tokenizer.tokenize(lines) != tokenizer.split(lines)
        phrases, lines = lines.filter(has_phrase), lines.filter(~has_phrase)
    others = lines.str.extract_all(f"[^{ASCII_SPACE}]+").explode()
    return pl.concat([phrases, others]).drop_nulls().unique()


def _forms(entries: pl.Series, tokenizer: Tokenizer, selection: TokenSelection) -> pl.DataFrame:
    """A row for each `entry` and `form` of it. A symbol has a null form."""
    import polars as pl

    entry, forms = pl.col("entry"), pl.col("form")
    rows = pl.DataFrame({"entry": entries, "form": tokenizer.tokenize(entries)})
    keeps_case = selection.unit is Unit.FORM or selection.unit.is_tag
    if not keeps_case:
        for recased in (entry.str.to_titlecase(), entry.str.to_uppercase()):
            several = rows.filter(forms.list.len() > 1).select(entry, form=recased)
            whole = several.with_columns(form=tokenizer.tokenize(several["form"]))
            whole = whole.filter(forms.list.len() == 1)
            is_same = tokenizer.fold(whole["form"].list.first()) == tokenizer.fold(whole["entry"])
            rows = rows.update(whole.filter(is_same), on="entry")
    rows = rows.explode("form").with_columns(form=pl.when(~entry.is_in(_SYMBOLS)).then(forms))
    if keeps_case:
        return rows
    return rows.with_columns(entry=tokenizer.fold(rows["entry"]))


def _words(rows: pl.DataFrame, tokenizer: Tokenizer, selection: TokenSelection) -> pl.DataFrame:
    """A row for each `entry` and `word` of it, which is null where none is counted."""
    import polars as pl

    from lmsql.tokenize.vocabulary import describe_as

    described = describe_as(rows["form"].drop_nulls().unique(), tokenizer, selection.unit)
    if selection.punctuation is not Punctuation.KEEP:
        described = described.filter(~pl.col("is_punctuation"))
    words = described.select("form", word=selection.unit)
    return rows.join(words, on="form", how="left").select("entry", "word")


def typed_words(typed: str, tokenizer: Tokenizer, selection: TokenSelection) -> list[str | None]:
    """The words of a phrase. A mark that breaks n-grams is None."""
    return typed_lists([typed], tokenizer, selection)[0]


def typed_lists(
    phrases: Sequence[str], tokenizer: Tokenizer, selection: TokenSelection
) -> list[list[str | None]]:
    """The same for many phrases, in about the time of one."""
    import polars as pl

    from lmsql.tokenize.vocabulary import describe_as

    tokenizer = tokenizer.for_unit(selection.unit)
    lists = tokenizer.tokenize_typed(phrases)
    forms = pl.Series(list({form for each in lists for form in each}), dtype=pl.String)
    described = describe_as(forms, tokenizer, selection.unit)
    words: dict[str, str | None] = {}
    for form, word, is_mark in zip(
        forms, described[selection.unit], described["is_punctuation"], strict=True
    ):
        if not is_mark or selection.punctuation is Punctuation.KEEP:
            words[form] = word
        elif selection.punctuation is Punctuation.BREAK:
            words[form] = None
    return [[words[form] for form in each if form in words] for each in lists]


def stop_list(given: Location, texts: Sequence[Text], selection: TokenSelection) -> Relation:
    """One row per stop word, from a file or else a language's list."""
    from lmsql.tokenize.languages.stopwords import stop_lists

    require(
        texts[0].tokenizer.has_plain_forms,
        f"'{texts[0].label}' is tokenized into subwords, and {option('stopwords')} lists whole "
        f"words. Leave it out, or add the text with {option('tokenizer', 'words')}.",
    )
    if Path(given).is_file():
        return listed_words(given, texts, selection)
    listed = language_stop_list(os.fspath(given), texts[0].tokenizer, selection.unit)
    if listed is None:
        raise LmsqlError(
            f"{option('stopwords')} '{given}' is neither a file nor a language with a list. Give "
            f"a file with a word a line, or one of {', '.join(sorted(stop_lists()))}."
        )
    return listed


def language_stop_list(language: str, tokenizer: Tokenizer, unit: Unit) -> Relation | None:
    """One row per stop word of a language, if it has a list."""
    from lmsql.tokenize.languages.stopwords import stop_words, with_capitals

    if (listed := stop_words(language)) is None:
        return None
    typed = " ".join(with_capitals(listed, language))
    words = typed_words(typed, tokenizer, TokenSelection(unit, Punctuation.DROP))
    rows = [[word] for word in sorted(set(filter(None, words)))]
    return values("stop_words", {"word": "varchar"}, rows)


def usual_stop_list(tokenizer: Tokenizer, unit: Unit) -> Relation | None:
    """That of a text's own language, where its tokens are words."""
    is_words = tokenizer.has_plain_forms and not unit.is_tag
    return language_stop_list(tokenizer.language, tokenizer, unit) if is_words else None
