"""Bootstrap intervals for perplexities. Neighbouring sentences are not independent, so whole
documents or blocks are resampled.
"""

from collections.abc import Callable, Container, Sequence
from dataclasses import dataclass

from lmsql.core.notices import counted, notice, warn
from lmsql.corpus.texts import Text
from lmsql.engine.relations import Relation, Source, relation, stacked, values
from lmsql.models.interface import LanguageModel

RESAMPLES = 1999
# With fewer documents than this their variance is unreliable, so blocks are resampled.
_FEWEST_DOCUMENTS = 20
_BLOCKS = 40
_FEWEST_BLOCKS = 10
# More units than this are joined into runs, which changes the interval little and bounds the work.
_MOST_UNITS = 200


@dataclass(frozen=True)
class Resampling:
    """How some rows of a result, which are all of the same sentences, are resampled together."""

    places: Sequence[int]
    # The place of the first model's row for that text, which the others are paired with.
    first: int
    # One row per sentence, with the unit that it is drawn in.
    units: Relation
    count: int
    seed: int


def resampled_groups(
    pairs: list[tuple[LanguageModel, Text]], texts: int, seed: int
) -> list[Resampling]:
    """Rows are paired only if their models divide the text into the same sentences."""
    groups: dict[tuple[int, str], list[int]] = {}
    for place, (_, text) in enumerate(pairs):
        groups.setdefault((place % texts, text.corpus.id), []).append(place)
    found = [
        _resampling(pairs[places[0]][1], places, first, seed)
        for (first, _), places in groups.items()
    ]
    return list(filter(None, found))


def with_intervals(
    rows: Relation, groups: list[Resampling], scores: list[Source], texts: int
) -> Relation:
    """The rows of `perplexity`, with 95% bounds and their differences from the first model."""

    def costs(place: int, units: Source) -> Relation:
        return relation(
            "models/evaluation/unit_costs", scored=scores[place], units=units, place=place
        )

    return relation(
        "models/evaluation/with_intervals",
        rows=rows,
        margins=margins(groups, range(len(scores)), costs),
        several=len(scores) > texts,
        texts=texts,
    )


def _resampling(text: Text, places: Sequence[int], first: int, seed: int) -> Resampling | None:
    """None if the text is too short."""
    sizes = text.sizes
    if sizes.documents >= _FEWEST_DOCUMENTS:
        by, total, count = "document", sizes.documents, min(sizes.documents, _MOST_UNITS)
        notice(f"The 95% intervals resample the {total:,} documents of {text.label}.")
    elif sizes.sentences >= _FEWEST_BLOCKS:
        by, total, count = "sentence", sizes.sentences, min(sizes.sentences, _BLOCKS)
        notice(
            f"{text.label} has {counted(sizes.documents, 'document')}, so the 95% intervals "
            f"resample {count} blocks of its sentences. They do not reach to other documents."
        )
    else:
        warn(
            f"An interval needs {_FEWEST_BLOCKS} sentences, and {text.label} has {sizes.sentences}."
        )
        return None
    units = relation(
        "models/evaluation/resampled_units",
        sentences=text.sentences,
        numbered=text.units(by),
        by=by,
        units=count,
        total=total,
    )
    return Resampling(places, first, units, count, seed)


def margins(
    groups: Sequence[Resampling], wanted: Container[int], costs: Callable[[int, Source], Relation]
) -> Relation:
    """Half-widths for the rows at the `wanted` places, and for their differences from the first.

    `costs` takes a place and the units, and gives what each unit costs in that row.
    """
    columns = {"place": "bigint", "known": "boolean", "paired": "boolean", "margin": "double"}
    found = [values("no_margins", columns, [])]
    for group in groups:
        if places := [place for place in group.places if place in wanted]:
            every = stacked("all_costs", [costs(place, group.units) for place in places])
            paired = places[1:] if places[0] == group.first else []
            found.append(bootstrap(every, group.count, group.seed, group.first, paired))
    return stacked("margins", found)


def bootstrap(
    costs: Source, units: int, seed: int, first: int = 0, paired: Sequence[int] = ()
) -> Relation:
    deviations = relation("models/evaluation/deviations", costs=costs, first=first, paired=paired)
    return relation(
        "models/evaluation/bootstrap",
        deviations=deviations,
        units=units,
        resamples=RESAMPLES,
        seed=str(seed),
    )
