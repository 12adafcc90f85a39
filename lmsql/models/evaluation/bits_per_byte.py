"""`perplexity --bits-per-byte`: a text's cost over its length, which no tokenizer changes."""

from collections.abc import Mapping, Sequence

from lmsql.core.notices import warn
from lmsql.corpus.texts import Text
from lmsql.engine.relations import Relation, Source, relation, stacked, values
from lmsql.models.evaluation.intervals import Resampling, margins
from lmsql.models.interface import LanguageModel
from lmsql.tokenize.spaces import LINE_BREAK

Pairs = Sequence[tuple[LanguageModel, Text]]


def with_bits_per_byte(
    rows: Relation,
    pairs: Pairs,
    scores: Sequence[Source],
    texts: int,
    groups: Sequence[Resampling] | None,
) -> Relation:
    """The rows of `perplexity` with the measure, and with its bounds if they are resampled."""
    sizes: dict[int, Relation] = {}
    for place, (model, text) in enumerate(pairs):
        if loss := model.what_it_loses(text, scores[place]):
            warn(f"'{model.name}' has no bits per byte on {text.label}: {loss}")
        else:
            sizes[place] = relation(
                "models/bytes/sentence_bytes", sentences=text.sentences, line_break=LINE_BREAK
            )
    lengths = {
        place: relation("models/bytes/text_bytes", sentence_bytes=each, place=place)
        for place, each in sizes.items()
    }
    _warn_if_lengths_differ(pairs, lengths, texts)
    none = values("no_lengths", {"place": "bigint", "bytes": "bigint"}, [])
    rows = relation(
        "models/bytes/bits_per_byte",
        rows=rows,
        lengths=stacked("lengths", [none, *lengths.values()]),
    )
    if groups is None:
        return rows

    def costs(place: int, units: Source) -> Relation:
        return relation(
            "models/bytes/unit_byte_costs",
            scored=scores[place],
            sentence_bytes=sizes[place],
            units=units,
            place=place,
        )

    return relation(
        "models/bytes/with_byte_intervals",
        rows=rows,
        margins=margins(groups, sizes, costs),
        several=len(pairs) > texts,
        texts=texts,
    )


def _warn_if_lengths_differ(pairs: Pairs, lengths: Mapping[int, Relation], texts: int) -> None:
    """Models that find other sentences in a file may also leave out other parts of it."""
    for first in range(texts):
        selections = {pairs[at][1].corpus.id: at for at in lengths if at % texts == first}
        if len(selections) < 2:
            continue
        text = pairs[first][1]
        named = {
            text.session.engine.row(lengths[at])["bytes"]: pairs[at][0].name
            for at in selections.values()
        }
        if len(named) > 1:
            listing = " and ".join(f"{size:,} bytes to '{name}'" for size, name in named.items())
            warn(
                f"{text.label} is {listing}, which divide it into other sentences. To give them "
                "the same, `lmsql add` it and score the corpus."
            )
