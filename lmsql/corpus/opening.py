"""From what a user names to a text: a stored one, or files read for one command.

A stored text needs no reader, so those are imported on use.
"""

import os
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from lmsql.core.choices import Unit, Voice, choose
from lmsql.core.errors import LmsqlError, option, require
from lmsql.core.notices import warn
from lmsql.core.options import LoadOptions
from lmsql.core.parameters import Address, Input, is_address, located
from lmsql.corpus.texts import Text
from lmsql.engine.session import Session
from lmsql.storage.entries import Corpus
from lmsql.storage.manifest import without_part
from lmsql.tokenize.tokenizer import Subwords, Tokenizer


def open_text(
    session: Session,
    name: Input,
    options: LoadOptions,
    inherited: Tokenizer | None = None,
    rules: int | None = None,
) -> Text:
    """A stored corpus or part, or else a source, which is read for this command alone.

    A source gets the `inherited` tokenizer, or else its own language and these `rules`.
    """
    name, voice = _without_voice(name)
    if isinstance(name, str) and _is_stored(session, name):
        text = Text.of(session, *session.manifest.text(name))
        if any(each is not None and each is not False for each in options.values()):
            text = _with_options(text, options, inherited)
    else:
        from lmsql.corpus.load.loading import read_source

        text = read_source(session, name, label_of(name), options, inherited, rules)
    return text.in_voice(voice) if voice else text


def stored_text(session: Session, name: str) -> Text:
    """As `open_text`, for a name that cannot be a file's."""
    corpus, at, voice = name.partition("@")
    text = Text.of(session, *session.manifest.text(corpus))
    return text.in_voice(choose(Voice, voice.lower())) if at else text


def open_pair(
    session: Session,
    first: Input,
    second: Input,
    options: LoadOptions,
    second_column: str | None = None,
) -> tuple[Text, Text]:
    """A file is tokenized as the other text was, if that one is stored, and else as the first."""
    stored = stored_tokenizers(session, [second, first])
    one = open_text(session, first, options, stored[0] if stored else None)
    if second_column:
        options = options | {"text_column": second_column}
    return comparable(one, open_text(session, second, options, (*stored, one.tokenizer)[0]))


def comparable(one: Text, other: Text) -> tuple[Text, Text]:
    """Both by the same rules. Tokens of different kinds are refused."""
    from lmsql.corpus.load.retokenizing import under_oldest_rules

    ours, theirs = one.tokenizer, other.tokenizer
    remedy = "Give one of them as a file, which is then tokenized like the other."
    if not ours.can_match(theirs):
        raise LmsqlError(
            f"'{one.label}' uses the {ours.label} tokenizer, and '{other.label}' the "
            f"{theirs.label} tokenizer. {remedy}"
        )
    warn_of_languages([one, other])
    if differing := [each for each in ours.differences(theirs) if each in ("tokenizer", "phrases")]:
        warn(
            f"'{one.label}' and '{other.label}' differ in their {' and '.join(differing)}, so "
            f"the same words may not match. {remedy}"
        )
    one, other = under_oldest_rules([one, other])
    return one, other


def stored_tokenizers(session: Session, names: Iterable[Input]) -> list[Tokenizer]:
    """Those of the names that are corpora or parts."""
    return [
        session.manifest.text(name)[0].tokenizer
        for name, _ in map(_without_voice, names)
        if isinstance(name, str) and _is_stored(session, name)
    ]


def typed_text(session: Session, typed: str, tokenizer: Tokenizer, unit: Unit) -> Text:
    from lmsql.corpus.load.loading import read_typed

    return replace(read_typed(session, typed, tokenizer.for_unit(unit)), is_tags=unit.is_tag)


def warn_of_languages(texts: Iterable[Text]) -> None:
    from lmsql.tokenize.languages.codes import warn_if_languages_differ

    warn_if_languages_differ((text.label, text.tokenizer.language) for text in texts)


def label_of(name: Input) -> str:
    if not isinstance(name, str | os.PathLike):
        return "table"
    # A file's name may hold bytes that are not UTF-8.
    return os.fsencode(name).decode("utf-8", "backslashreplace")


def short_label(text: Text) -> str:
    """A stored text's name, or a file's without its folder and suffix."""
    voice = f"@{text.voice}" if text.voice else ""
    return text.label if text.is_stored else (Path(text.corpus.name).stem + voice) or text.label


def refuse_retokenizing(corpus: Corpus, options: LoadOptions) -> None:
    """A stored corpus is already tokenized, so an option that would change that cannot apply."""
    from lmsql.readers.options import Loading

    differing = Loading.of(options, corpus.tokenizer).tokenizer.differences(corpus.tokenizer)
    for name, stored in corpus.tokenizer.options().items():
        shown = option(name, stored) if isinstance(stored, str) else f"other {option(name)}"
        require(
            options.get(name) is None or name not in differing,
            f"'{corpus.name}' was added with {shown}, and is already tokenized that way. "
            f"Leave {option(name)} out, or add the text again under another name.",
        )


def _with_options(text: Text, options: LoadOptions, inherited: Tokenizer | None) -> Text:
    """A stored text can be read as subwords for one command, so a part alone can teach them."""
    from lmsql.corpus.load.retokenizing import learned, retokenized
    from lmsql.readers.options import Loading

    own, asked = text.tokenizer, Loading.of(options, inherited).tokenizer
    if not (options.get("tokenizer") and isinstance(asked, Subwords)):
        refuse_retokenizing(text.corpus, options)
        return text
    refuse_retokenizing(text.corpus, {**options, "tokenizer": None})
    if own.identity == asked.identity or (own.name == asked.name and not asked.definition):
        return text
    return retokenized(text, learned(replace(asked, language=own.language, rules=own.rules), text))


def _is_stored(session: Session, name: str) -> bool:
    return not is_address(name) and session.manifest.find(without_part(name)) is not None


def _without_voice(name: Input) -> tuple[Input, Voice | None]:
    """`book@speech` is the speech of `book`, unless a file has that very name."""
    if isinstance(name, str):
        rest, _, voice = (name.typed if isinstance(name, Address) else name).rpartition("@")
        if rest and voice.lower() in list(Voice) and not os.path.lexists(name):
            return located(rest), Voice(voice.lower())
    return name, None
