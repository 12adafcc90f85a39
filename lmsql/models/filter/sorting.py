"""Sends each scored record to the kept or the rejected, and tells the user what became of them."""

from dataclasses import dataclass

import polars as pl

from lmsql.core.notices import counted, notice, warn
from lmsql.models.filter.rules import PERPLEXITY, Rules
from lmsql.models.filter.scoring import Scored
from lmsql.readers.records.writing import RecordWriter

_FAULTS_NAMED = 10


@dataclass
class Sorter:
    rules: Rules
    kept_to: RecordWriter
    rejected_to: RecordWriter | None
    records: int = 0
    kept: int = 0
    broken: int = 0
    empty: int = 0
    impossible: int = 0

    def take(self, scored: Scored) -> None:
        perplexities, passes = scored.scores[PERPLEXITY], self.rules.passes(scored.scores)
        self.records += len(passes) + len(scored.batch.broken)
        self.kept += int(passes.sum())
        self.empty += perplexities.null_count()
        self.impossible += int(perplexities.is_infinite().sum())
        self._write(self.kept_to, scored, passes.arg_true())
        if self.rejected_to is None:
            return
        failed, start = (~passes).arg_true(), 0
        for broken in scored.batch.broken:
            end = failed.search_sorted(broken.before)
            if end > start:
                self._write(self.rejected_to, scored, failed[start:end])
            self.rejected_to.write_broken(broken.text)
            start, self.broken = end, self.broken + 1
            if self.broken <= _FAULTS_NAMED:
                warn(f"{broken.fault}, so it was rejected.")
        self._write(self.rejected_to, scored, failed[start:])

    def tell(self, model: str, remedy_for_zeros: str) -> None:
        if self.impossible:
            warn(
                f"'{model}' gives probability 0 to {counted(self.impossible, 'record')}, so their "
                f"perplexity is infinite, which JSON writes as null. {remedy_for_zeros}"
            )
        empty = f" {self.empty:,} had no text, and so no perplexity." * bool(self.empty)
        broken = f" {self.broken:,} could not be read." * bool(self.broken)
        notice(f"Kept {self.kept:,} of {counted(self.records, 'record')}.{empty}{broken}")

    def _write(self, writer: RecordWriter, scored: Scored, rows: pl.Series) -> None:
        scores = scored.scores[rows]
        fields = pl.DataFrame({new: scores[name] for new, name in self.rules.added.items()})
        writer.write(scored.batch.records.take(rows.to_list()), scored.batch.source, fields)
