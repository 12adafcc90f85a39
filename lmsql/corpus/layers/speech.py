"""Speech: the turns that a file marks, and what quotation marks and dashes set off elsewhere."""

from collections.abc import Callable

from lmsql.core.errors import LmsqlError
from lmsql.engine.relations import Relation, Source, relation
from lmsql.tokenize.languages import language_rules
from lmsql.tokenize.tokenizer import Tokenizer

_MARK = """["'“”„‘’‚«»‹›「」『』—–―]"""
_ELIDED = r"(?i)^(?:t(?:is|was|were|will|would|ill?)|em|un|n|cause|bout|neath|\d\ds)\b"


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


def find_speech(
    tokenizer: Tokenizer, table: Callable[[str], Source], passages: Relation, spoken: Source | None
) -> Relation:
    """One row per token of speech in a corpus's tables: `sentence` and `position`."""
    if not tokenizer.has_plain_forms:
        raise LmsqlError(
            f"Speech is found by its marks, and the subwords of {tokenizer.name} may split a mark "
            "or join it to another. Use words or characters, or leave @speech and @narration out."
        )
    language = language_rules(tokenizer.language)
    tables = {name: table(name) for name in ("tokens", "vocabulary")}
    marks = relation(
        "corpus/speech/marks",
        passages=passages,
        mark=_MARK + ("|-+" if tokenizer.token_kind == "word" else "|-"),
        elided=_ELIDED,
        hyphen_opens_turn=language.hyphen_opens_turn,
        **tables,
    )
    quotations = relation(
        "corpus/speech/quotations", passages=passages, marks=marks, quotation="|".join(_QUOTATIONS)
    )
    tags = None
    if language.speech_tag and tokenizer.token_kind == "word":
        tags = relation("corpus/speech/speech_tags", opening=language.speech_tag, **tables)
    return relation(
        "corpus/speech/speech",
        quotations=quotations,
        sentences=table("sentences"),
        speech_tags=tags,
        spoken=spoken,
    )
