"""Speech: the turns that a file marks, and what quotation marks and dashes set off elsewhere."""

from collections.abc import Callable

from lmsql.core.errors import LmsqlError
from lmsql.corpus.derived.segments import within
from lmsql.corpus.tables import CorpusTables
from lmsql.engine.relations import Files, Relation, Source, relation
from lmsql.storage.entries import Span
from lmsql.tokenize.languages import language_rules
from lmsql.tokenize.spaces import blank_line
from lmsql.tokenize.tokenizer import Tokenizer

_AROUND = 10_000  # More sentences than a paragraph has.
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


def passages(text: CorpusTables, span: Span | None = None) -> Relation:
    """One row per sentence of the corpus. `passage` is the first sentence of its paragraph."""
    sentences = within(text.table("sentences"), span)
    is_cut = has_passages(text)
    return relation(
        "corpus/speech/passages",
        sentences=sentences,
        segment=text.tokenizer.segment,
        pieces=Files(text.table("metadata").paths, ragged=True) if is_cut else None,
        documents=text.table("documents") if is_cut else None,
        blank_line=blank_line(text.tokenizer.spaces),
    )


def has_passages(text: CorpusTables) -> bool:
    """Whether some of its documents are the passages of a longer one."""
    import polars as pl

    paths = text.table("metadata").paths if "metadata" in text.corpus.tables else []
    return any({"passage", "passage_of"} <= set(pl.read_parquet_schema(each)) for each in paths)


def speech(text: CorpusTables, span: Span | None = None) -> Relation:
    """One row per token of speech in the corpus, or in a span of it: `sentence` and `position`."""
    # A span of passages may begin or end inside a paragraph.
    wider = (span[0] - _AROUND, span[1] + _AROUND) if span and has_passages(text) else span

    def table(name: str) -> Source:
        return within(text.table(name), None if name == "vocabulary" else wider)

    spoken = table("spoken") if "spoken" in text.corpus.tables else None
    found = _found(text.tokenizer, table, passages(text, wider), spoken)
    return found if wider == span else relation("corpus/derived/within", rows=found, span=span)


def _found(
    tokenizer: Tokenizer, table: Callable[[str], Source], passages: Relation, spoken: Source | None
) -> Relation:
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
