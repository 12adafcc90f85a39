"""Speech, found by its quotation marks and dashes. It needs no tagger, and nothing is stored."""

from __future__ import annotations

from typing import TYPE_CHECKING

from lmsql.core.errors import LmsqlError
from lmsql.engine.relations import Relation, relation
from lmsql.tokenize.languages.codes import base_language

if TYPE_CHECKING:
    from lmsql.corpus.texts import Text

_MARK = """["'“”„‘’‚«»‹›「」『』—–―]"""
_ELIDED = r"(?i)^(?:t(?:is|was|were|will|would|ill?)|em|un|n|cause|bout|neath|\d\ds)\b"
# How a French speech tag opens. "Dit-on" and "fit que" are the speaker's own words.
_FRENCH_TAG = (
    "^(?:(?:lui|leur|me|se|s['’]) ?)?(?:(?:dit|fit|répondit|reprit|repartit|poursuivit|interrompit)"
    "(?:$| - (?:il|elle)| [^-q])|(?:dis|fis|répondis|repris) - je|(?:demand|écri|cri|murmur|ajout|"
    "continu|répliqu|répét|balbuti|soupir|pens|observ)(?:a|ai|èrent)(?:$| ))"
)


def _between(opening: str, closing: str) -> str:
    return f"(?:{opening})(?:..)*?(?:{closing}|¶.)"


# These match marks as sql/corpus/speech/marks.sql names them; the first that fits wins. Marks of
# another kind inside a quotation are passed over.
_QUOTATIONS = [
    _between("“.", '”.|"[>!]'),
    _between("„.", '[“”].|"[>!]'),
    _between('"[<=]', '["”][^<]'),
    _between("”<", "”[^<]"),  # Swedish and Finnish.
    _between("«[<=]", "»[^<]"),
    _between("»<|^»=", "[«»][^<]"),  # German; in French, a quotation that goes on.
    _between("‹[<=]", "›."),
    _between("›<", "‹."),
    _between("「.", "」."),
    _between("『.", "』."),
    _between("‚<", "[‘’]."),
    # After a word, ’ may be an apostrophe: ‘the dogs’ bowls are empty,’ he said.
    "[‘']<(?:[^‘'’].|['’]>|’<)*?['’]!",
    "[‘']<(?:[^‘'’].)*['’]>",
    _between("[‘']<", "['’][!=]"),
    _between("—[Tbr]", "—[bi]"),
]


def passages(text: Text) -> Relation:
    """One row per sentence of the corpus. `passage` is the first sentence of its paragraph."""
    return relation(
        "corpus/speech/passages", sentences=text.table("sentences"), segment=text.tokenizer.segment
    )


def speech(text: Text) -> Relation:
    """One row per token of speech in the text's whole corpus: `sentence` and `position`."""
    tokenizer, sentences = text.tokenizer, text.table("sentences")
    if not tokenizer.has_plain_forms:
        raise LmsqlError(
            f"Speech is found by its marks, and the subwords of {tokenizer.name} may split a mark "
            "or join it to another. Use words or characters, or leave @speech and @narration out."
        )
    paragraphs = passages(text)
    marks = relation(
        "corpus/speech/marks",
        passages=paragraphs,
        tokens=text.table("tokens"),
        vocabulary=text.table("vocabulary"),
        mark=_MARK + ("|-+" if tokenizer.token_kind == "word" else "|-"),
        elided=_ELIDED,
        # In English, a hyphen that opens a line marks an item of a list.
        hyphen_opens_turn=tokenizer.language != "en",
    )
    quotations = relation(
        "corpus/speech/quotations",
        passages=paragraphs,
        marks=marks,
        quotation="|".join(_QUOTATIONS),
    )
    tags = None
    if base_language(tokenizer.language) == "fr" and tokenizer.token_kind == "word":
        tables = {name: text.table(name) for name in ("tokens", "vocabulary")}
        tags = relation("corpus/speech/speech_tags", opening=_FRENCH_TAG, **tables)
    return relation(
        "corpus/speech/speech", quotations=quotations, sentences=sentences, speech_tags=tags
    )
