"""The `metrics edit-distance` command."""

from collections.abc import Iterator

from lmsql.core.choices import EditUnit
from lmsql.core.errors import LmsqlError
from lmsql.core.notices import guessed
from lmsql.core.parameters import DataFrame
from lmsql.engine.relations import Relation, relation
from lmsql.engine.session import Session, known_frame

# Aligning two lines takes time in proportion to the product of their lengths.
MAX_UNITS = 200_000

_OPERATIONS = {
    "equal": "match",
    "replace": "substitution",
    "insert": "insertion",
    "delete": "deletion",
}
_RUNS = {
    "line": "bigint",
    "run": "bigint",
    "operation": "varchar",
    "length": "bigint",
    "reference": "varchar",
    "hypothesis": "varchar",
}
_LINES_AT_ONCE = 10_000
# Chinese or Thai that has been split into words has fewer characters than this for each space.
_LONGEST_MEAN_WORD = 8


def _suited_to(pairs: DataFrame) -> EditUnit:
    """Without spaces a line is one word, and a single slip would make all of it wrong."""
    from lmsql.text.tokenize.spaces import UNSPACED

    count = pairs["reference"].str.count_matches
    unspaced, letters, gaps = (int(count(x).sum()) for x in (f"[{UNSPACED}]", r"\pL", r"\S\s+\S"))
    if 3 * unspaced <= letters or unspaced <= _LONGEST_MEAN_WORD * gaps:
        return EditUnit.WORD
    guessed("The references have no spaces between words, so the error rate is by character.")
    return EditUnit.CHARACTER


def edit_runs(session: Session, pairs: DataFrame, unit: EditUnit | None = None) -> Relation:
    """One row per run of one operation, in a cheapest alignment of each pair."""
    import polars as pl

    from lmsql.evaluation.metrics.inputs import scratch_table

    unit = unit or _suited_to(pairs)
    sides = pl.col("reference", "hypothesis").str
    size = sides.count_matches(r"\S+") if unit is EditUnit.WORD else sides.len_chars()
    if long := pairs.filter(pl.max_horizontal(size) > MAX_UNITS)["line"].to_list():
        raise LmsqlError(
            f"Line {long[0]:,} has more than {MAX_UNITS:,} {unit}s, which is too long to align. "
            "Divide both sides into shorter lines."
        )
    runs = pl.concat(
        known_frame(_RUNS, list(_runs(batch, unit))) for batch in pairs.iter_slices(_LINES_AT_ONCE)
    )
    return relation("common/stored", "edit_runs", files=scratch_table(session, runs))


def _runs(pairs: DataFrame, unit: EditUnit) -> Iterator[tuple[object, ...]]:
    from rapidfuzz.distance import Levenshtein

    by_word = unit is EditUnit.WORD
    join = (" " if by_word else "").join
    for line, *sides in pairs.select("line", "reference", "hypothesis").iter_rows():
        reference, hypothesis = (side.split() if by_word else side for side in sides)
        for number, run in enumerate(Levenshtein.opcodes(reference, hypothesis)):
            old = reference[run.src_start : run.src_end]
            new = hypothesis[run.dest_start : run.dest_end]
            yield line, number, _OPERATIONS[run.tag], max(len(old), len(new)), join(old), join(new)
