"""Bootstrap intervals for perplexities. Neighbouring sentences are not independent, so whole
documents or blocks are resampled.
"""

from collections.abc import Mapping, Sequence

from lmsql.core.notices import counted, notice, warn
from lmsql.corpus.texts import Text
from lmsql.engine.relations import Relation, Source, relation, stacked

RESAMPLES = 1999
# With fewer documents than this their variance is unreliable, so blocks are resampled.
FEWEST_DOCUMENTS = 20
BLOCKS = 40
FEWEST_BLOCKS = 10
# More units than this are joined into runs, which changes the interval little and bounds the work.
MOST_UNITS = 200


def margins(text: Text, scores: Mapping[int, Source], first: int, seed: int) -> Relation | None:
    """Half-widths for each model, and for its difference from `first`; None if too short."""
    sizes = text.sizes
    if sizes.documents >= FEWEST_DOCUMENTS:
        by, total, count = "document", sizes.documents, min(sizes.documents, MOST_UNITS)
        notice(f"The 95% intervals resample the {total:,} documents of {text.label}.")
    elif sizes.sentences >= FEWEST_BLOCKS:
        by, total, count = "sentence", sizes.sentences, min(sizes.sentences, BLOCKS)
        notice(
            f"{text.label} has {counted(sizes.documents, 'document')}, so the 95% intervals "
            f"resample {count} blocks of its sentences. They do not reach to other documents."
        )
    else:
        warn(
            f"An interval needs {FEWEST_BLOCKS} sentences, and {text.label} has {sizes.sentences}."
        )
        return None
    units = relation(
        "evaluation/resampled_units",
        sentences=text.sentences,
        numbered=text.units(by),
        by=by,
        units=count,
        total=total,
    )
    costs = [
        relation("evaluation/unit_costs", scored=scored, units=units, place=place)
        for place, scored in scores.items()
    ]
    paired = [place for place in scores if place != first and first in scores]
    return bootstrap(stacked("all_costs", costs), count, seed, first, paired)


def bootstrap(
    costs: Source, units: int, seed: int, first: int = 0, paired: Sequence[int] = ()
) -> Relation:
    deviations = relation("evaluation/deviations", costs=costs, first=first, paired=paired)
    return relation(
        "evaluation/bootstrap",
        deviations=deviations,
        units=units,
        resamples=RESAMPLES,
        seed=str(seed),
    )
