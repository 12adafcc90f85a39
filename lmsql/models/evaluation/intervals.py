"""Intervals for perplexities. They rest on samples, since sentences are not independent."""

from collections.abc import Callable, Container, Sequence
from dataclasses import dataclass

from lmsql.core.errors import option
from lmsql.core.notices import warn
from lmsql.corpus import samples
from lmsql.corpus.texts import Text
from lmsql.engine.relations import Relation, Source, relation, stacked, values
from lmsql.models.interface import LanguageModel

_FEWEST_SENTENCES = 10


@dataclass(frozen=True)
class SampledRows:
    """Some rows of a result, which are all of the same sentences and so have the same samples."""

    places: Sequence[int]
    # The place of the first model's row for that text, which the others are paired with.
    first: int
    # One row per sentence, with its sample as `unit`.
    units: Source


def sampled_rows(
    pairs: list[tuple[LanguageModel, Text]], texts: int, sample_by: str | None
) -> list[SampledRows]:
    """Rows are paired only if their models divide the text into the same sentences."""
    groups: dict[tuple[int, str], list[int]] = {}
    for place, (_, text) in enumerate(pairs):
        groups.setdefault((place % texts, text.corpus.id), []).append(place)
    return [
        SampledRows(places, first, units)
        for (first, _), places in groups.items()
        if (units := _units(pairs[places[0]][1], sample_by))
    ]


def with_intervals(
    rows: Relation, groups: list[SampledRows], scores: list[Source], texts: int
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


def _units(text: Text, sample_by: str | None) -> Source | None:
    """None if the text has too few samples."""
    sampled = samples.Samples([text], sample_by, smallest_block=1)
    (side,), sentences = sampled.found, text.sizes.sentences
    if side["kind"] == "block" and sentences < _FEWEST_SENTENCES:
        warn(f"An interval needs {_FEWEST_SENTENCES} sentences, and {text.label} has {sentences}.")
        return None
    if side["samples"] < 2:
        warn(f"An interval needs two values of {option('sample_by')}, and {text.label} has one.")
        return None
    sampled.mention([text.label])
    units = relation("models/evaluation/units", placed=sampled.of_sentences())
    return text.session.kept(units, lambda: units)


def margins(
    groups: Sequence[SampledRows], wanted: Container[int], costs: Callable[[int, Source], Relation]
) -> Relation:
    """Half-widths for the rows at the `wanted` places, and for their differences from the first.

    `costs` takes a place and the units, and gives what each unit costs in that row.
    """
    keys = {"place": "bigint", "known": "boolean", "paired": "boolean"}
    found = [
        values("no_deviations", keys | {"unit": "integer", "size": "double", "total": "double"}, [])
    ]
    for group in groups:
        if places := [place for place in group.places if place in wanted]:
            every = stacked("all_costs", [costs(place, group.units) for place in places])
            paired = places[1:] if places[0] == group.first else []
            found.append(
                relation(
                    "models/evaluation/deviations", costs=every, first=group.first, paired=paired
                )
            )
    return samples.margins(stacked("all_deviations", found), ", ".join(keys))
