"""References and hypotheses, paired line by line, and their BLEU and edit distance."""

import os
import re
from collections.abc import Iterator

import polars as pl

from lmsql.analysis.metrics import inputs
from lmsql.core.choices import BleuTokenizer, EditUnit
from lmsql.core.errors import LmsqlError, option, require
from lmsql.core.notices import counted, guessed, warn
from lmsql.core.options import TableOptions
from lmsql.core.parameters import DataFrame
from lmsql.engine.relations import Relation, relation
from lmsql.engine.session import Session, known_frame
from lmsql.readers.options import checked
from lmsql.readers.sources.finding import STANDARD_INPUT
from lmsql.readers.tables.reading import SUFFIXES
from lmsql.readers.tables.table import Table, as_text
from lmsql.tokenize.spaces import UNSPACED

BLEU_COLUMNS = {
    "bleu": "double",
    **{f"precision_{n}": "double" for n in range(1, 5)},
    "brevity_penalty": "double",
    "reference_length": "bigint",
    "hypothesis_length": "bigint",
    "signature": "varchar",
}
# sacreBLEU holds the n-grams of all the references that it is given at once.
_BLEU_LINES_AT_ONCE = 2_000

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


def paired(reference: object, hypothesis: object, options: TableOptions) -> pl.DataFrame:
    """A row a segment: `line`, `reference` and `hypothesis`."""
    require(
        not all(isinstance(x, str) and x == STANDARD_INPUT for x in (reference, hypothesis)),
        "Only one side can be standard input. Give the other as a file.",
    )
    checked(options)
    sides = [_side(reference, "reference", options), _side(hypothesis, "hypothesis", options)]
    filled = [side.cells["text"] != "" for side in sides]
    if not filled[0].any():
        raise LmsqlError(f"There is no text in {sides[0].name}. Give a segment a line.")
    # Blank lines at the end count only where the other side has text.
    length = max(each.arg_true()[-1] + 1 for each in filled if each.any())
    short, long = sorted(sides, key=lambda side: side.cells.height)
    if short.cells.height < length:
        raise LmsqlError(
            f"{long.name} has {counted(length, 'line')} and {short.name} has "
            f"{short.cells.height:,}, so {long.place(short.cells.height)} has no partner. "
            "Give both a segment a line, and a blank line for an empty one."
        )
    lopsided = filled[0].head(length) != filled[1].head(length)
    if lopsided.any():
        guessed(
            f"Scored {counted(int(lopsided.sum()), 'line')} with one side empty, "
            f"the first being line {lopsided.arg_true()[0] + 1:,}."
        )
    return pl.DataFrame(
        {
            "line": long.lines.head(length),
            "reference": sides[0].cells["text"].head(length).str.normalize("NFC"),
            "hypothesis": sides[1].cells["text"].head(length).str.normalize("NFC"),
        }
    )


def _side(source: object, role: str, options: TableOptions) -> Table:
    if isinstance(source, list | tuple | pl.Series):
        segments = pl.Series(source, strict=False)
        require(not segments.dtype.is_nested(), f"Give the {role} as one string for each segment.")
        return inputs.numbered(f"the {role}", segments)
    if isinstance(source, str | os.PathLike) and inputs.format_of(source, options) not in SUFFIXES:
        return inputs.open_lines(source, options)
    table = inputs.open_table(source, options)
    is_lone = table.cells.width == 1 and not isinstance(source, str | os.PathLike)
    cells = table.cells[:, 0] if is_lone else table.column(role)
    return inputs.numbered(table.name, as_text(cells))


def _tokenizer_for(references: str) -> BleuTokenizer:
    """sacreBLEU's default takes a whole clause for one word where words have no spaces."""
    sample = references[:: len(references) // 100_000 + 1]
    unspaced = re.findall(f"[{UNSPACED}]", sample)
    if 3 * len(unspaced) <= sum(map(str.isalpha, sample)):
        return BleuTokenizer.STANDARD
    is_chinese = sum("\u4e00" <= each <= "\u9fff" for each in unspaced) > 0.9 * len(unspaced)
    tokenizer = BleuTokenizer.CHINESE if is_chinese else BleuTokenizer.CHARACTER
    guessed(
        "The references have no spaces between words, so BLEU uses "
        f"{option('tokenize', tokenizer)}."
    )
    return tokenizer


def corpus_bleu(
    pairs: DataFrame, tokenizer: BleuTokenizer | None = None, lowercase: bool = False
) -> list[object]:
    """The values of `BLEU_COLUMNS`."""
    from sacrebleu.metrics.bleu import BLEU

    tokenizer = tokenizer or _tokenizer_for(pairs["reference"].str.join().item())
    metric = BLEU(lowercase=lowercase, tokenize=tokenizer.value, force=True)
    batches = [
        metric.corpus_score(batch["hypothesis"].to_list(), [batch["reference"].to_list()])
        for batch in pairs.iter_slices(_BLEU_LINES_AT_ONCE)
    ]
    score = metric.compute_bleu(
        correct=[sum(each) for each in zip(*(batch.counts for batch in batches), strict=True)],
        total=[sum(each) for each in zip(*(batch.totals for batch in batches), strict=True)],
        sys_len=sum(batch.sys_len for batch in batches),
        ref_len=sum(batch.ref_len for batch in batches),
        smooth_method=metric.smooth_method,
    )
    by_spaces = tokenizer in (BleuTokenizer.STANDARD, BleuTokenizer.INTERNATIONAL)
    if by_spaces and pairs["reference"].str.contains(f"[{UNSPACED}]{{8}}").any():
        warn(
            "Some text is written without spaces, so BLEU counts each run of it as one word. "
            f"Use {option('tokenize', 'zh')} or {option('tokenize', 'char')}."
        )
    elif not score.totals[-1]:
        warn("No hypothesis has four tokens, so BLEU is 0. Edit distance suits short segments.")
    lengths, signature = [score.ref_len, score.sys_len], str(metric.get_signature())
    # Rounding in exp() takes a perfect score just past 100.
    return [min(score.score, 100), *score.precisions, score.bp, *lengths, signature]


def _edit_unit_for(pairs: DataFrame) -> EditUnit:
    """Without spaces a line is one word, and a single slip would make all of it wrong."""
    count = pairs["reference"].str.count_matches
    unspaced, letters, gaps = (int(count(x).sum()) for x in (f"[{UNSPACED}]", r"\pL", r"\S\s+\S"))
    if 3 * unspaced <= letters or unspaced <= _LONGEST_MEAN_WORD * gaps:
        return EditUnit.WORD
    guessed("The references have no spaces between words, so the error rate is by character.")
    return EditUnit.CHARACTER


def edit_runs(session: Session, pairs: DataFrame, unit: EditUnit | None = None) -> Relation:
    """One row per run of one operation, in a cheapest alignment of each pair."""
    unit = unit or _edit_unit_for(pairs)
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
    return relation("engine/stored", "edit_runs", files=inputs.scratch_table(session, runs))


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
