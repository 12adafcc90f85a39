"""A text in which people take turns: its spoken sentences, and a document for each turn."""

from bisect import bisect_right
from collections.abc import Generator, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, groupby, pairwise
from operator import attrgetter

from lmsql.core.errors import option
from lmsql.readers.documents.plays import is_play, staged
from lmsql.readers.documents.stream import Ending, Piece, pieces
from lmsql.readers.formats.annotated import annotated_pieces
from lmsql.readers.formats.content import Content, Turn, whole
from lmsql.readers.formats.detection import TRANSCRIPT
from lmsql.readers.formats.transcripts import seems_script, seems_transcript, stretches_of
from lmsql.readers.formats.turns import content_of
from lmsql.readers.options import Loading
from lmsql.readers.sources import decoding
from lmsql.readers.sources.finding import Source
from lmsql.readers.sources.remarks import Remark
from lmsql.tokenize.tokenizer import Tokenizer

_SPEAKERS = Remark("Left out descriptions in brackets, and took labels for speakers, in {files}")
_LABELLED = Remark(
    "Counted what look like the labels of a transcript's speakers as words in {files}",
    f"Give {option('input_format', 'transcript')} to leave them out, or {option('turns', True)} "
    "for a document of each turn.",
    warns=True,
)
_STAGED = Remark("Found acts or scenes, and left out what look like stage directions, in {files}")
_UNSPOKEN = Remark("Left out the text that is in no one's turn, such as a title, in {files}")
_SHOWN = 8


def as_transcript(
    content: Content, blocks: Iterator[str], source: Source, loading: Loading
) -> tuple[Content, Iterator[str]]:
    """Prose and its text, as turns if that was asked for. Labels alone are too weak a sign."""
    first = next(blocks, "")
    blocks, given = chain([first], blocks), loading.options.get("input_format")
    if given != TRANSCRIPT and source.suffix != TRANSCRIPT:
        is_wanted = loading.options.get("turns")
        if not is_wanted and (given or loading.tokenizer.is_verbatim):
            return content, blocks
        if not (seems_transcript(first) or seems_script(first, 4 if is_wanted else 30)):
            return content, blocks
        if not is_wanted:
            source.remarks.add(_LABELLED, source.name)
            return content, blocks
    stretches = stretches_of(whole(blocks, source.name), source.name)
    if is_play(stretches):
        stretches = list(staged(stretches))
        source.remarks.add(_STAGED, source.name)
    read = content_of(stretches)
    if names := list(dict.fromkeys(str(turn.fields["speaker"]) for turn in read.turns)):
        more = f" and {len(names) - _SHOWN:,} more" * (len(names) > _SHOWN)
        source.remarks.add(_SPEAKERS, source.name, ", ".join(names[:_SHOWN]) + more)
    content = replace(content, paragraphs=read.paragraphs, chapters=(), turns=read.turns)
    return content, iter([content.text])


def spoken_pieces(
    text: str, first: int, content: Content, tokenizer: Tokenizer
) -> Generator[Piece, None, str]:
    """As `pieces`, for the part of the content that starts at offset `first`.

    Those that lie in a turn are spoken.
    """
    if content.annotation:
        found: Iterable[Piece] = annotated_pieces(text, first, content.annotation, tokenizer)
    else:
        found = _between_turns(text, first, content.turns, tokenizer)
    end = 0
    for piece in found:
        start = piece.offset + len(piece.gap)
        turn = _turn_at(first + start, content.turns)
        yield replace(piece, is_spoken=True, turn=turn.fields) if turn else piece
        end = start + len(piece.text)
    return text[end:]


def turn_documents(
    content: Content, ending: Ending, source: Source, tokenizer: Tokenizer
) -> Iterator[Piece | Ending]:
    """Each has the fields of its turn, and then those of the whole, whose `ending` this is."""

    def turn_of(piece: Piece) -> Turn | None:
        return _turn_at(piece.offset + len(piece.gap), content.turns)

    number, has_unspoken = 0, False
    for turn, own in groupby(spoken_pieces(content.text, 0, content, tokenizer), turn_of):
        if turn is None:
            has_unspoken = True
            continue
        opening = next(own)
        start, number = opening.offset + len(opening.gap), number + 1
        yield replace(opening, offset=0, gap="")
        yield from (replace(piece, offset=piece.offset - start) for piece in own)  # noqa: B031
        given = {name: value for name, value in turn.fields.items() if value not in (None, "")}
        yield replace(
            ending, id=f"{ending.id}#{number}", metadata=given | {**ending.metadata, **given}
        )
    if has_unspoken:
        source.remarks.add(_UNSPOKEN, source.name)


def _turn_at(offset: int, turns: Sequence[Turn]) -> Turn | None:
    at = bisect_right(turns, offset, key=attrgetter("start")) - 1
    return turns[at] if at >= 0 and offset < turns[at].end else None


def _between_turns(
    text: str, first: int, turns: Sequence[Turn], tokenizer: Tokenizer
) -> Iterator[Piece]:
    """No piece crosses the edge of a turn."""
    edges = (edge - first for turn in turns for edge in turn[:2])
    size, end = decoding.BLOCK_BYTES, 0
    for start, stop in pairwise([0, *(at for at in edges if 0 < at < len(text)), len(text)]):
        if not text[start:stop].strip(tokenizer.spaces):
            continue
        blocks = (text[at : min(at + size, stop)] for at in range(start, stop, size))
        for piece in pieces(blocks, "", tokenizer):
            opens = start + piece.offset + len(piece.gap)
            yield Piece(end, text[end:opens], piece.text)
            end = opens + len(piece.text)
