"""Tables of n-grams that a command works out a shard at a time, so that memory stays bounded."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from lmsql.engine.relations import Files, Relation, Source, relation, stacked
from lmsql.engine.session import Session
from lmsql.models.ngram.estimates import Estimates

# A table, with an item for each shard.
Sharded = list[Source]


def together(parts: Sequence[Source]) -> Source:
    if len(parts) == 1:
        return parts[0]
    files = [part for part in parts if isinstance(part, Files)]
    if len(files) == len(parts):
        return Files([path for each in files for path in each.paths])
    return stacked("together", parts)


@dataclass(frozen=True)
class Shards:
    """Keeps each step's rows in scratch files. `activity` names the work on a progress bar."""

    session: Session
    count: int
    activity: str

    def of_model(self, estimates: Estimates) -> Sequence[int | None]:
        """The pieces in which to read a model, which may have another number of shards."""
        return range(estimates.shards)

    def written(self, pieces: Sequence[Relation]) -> Sharded:
        return [Files([path]) for path in self.session.duckdb.gather(pieces, self.activity).paths]

    def dealt(
        self, parts: Sequence[Source], rows: Callable[[Source], Source] = lambda part: part
    ) -> Sharded:
        """The `rows` of the parts, each moved to the shard of its history's last word."""
        if self.count == 1:
            return [rows(together(parts))]
        return self.scattered(
            parts, lambda part: relation("counts/with_shard", rows=rows(part), shards=self.count)
        )

    def scattered(self, parts: Sequence[Source], rows: Callable[[Source], Relation]) -> Sharded:
        """The `rows` of the parts, each moved to the shard that its column `shard` names."""
        engine = self.session.duckdb
        workers = min(engine.workers, len(parts))
        pieces = [rows(together(parts[first::workers])) for first in range(workers)]
        filled = engine.scatter(pieces, self.activity)
        nothing = relation("common/no_rows", rows=relation("common/unsharded", rows=pieces[0]))
        return [filled.get(shard, nothing) for shard in range(self.count)]

    def size(self, table: Sharded) -> int:
        counted = relation("common/row_count", rows=together(table))
        return int(self.session.duckdb.row(counted)["row_count"])


class OneQuery(Shards):
    """Runs nothing and writes nothing, for SQL that must stand alone. It has one shard."""

    def of_model(self, estimates: Estimates) -> Sequence[int | None]:
        return [None]

    def written(self, pieces: Sequence[Relation]) -> Sharded:
        return list(pieces)

    def scattered(self, parts: Sequence[Source], rows: Callable[[Source], Relation]) -> Sharded:
        return [together(parts)]


@dataclass(frozen=True)
class WorkedOut(Estimates):
    """A model whose tables are not in the warehouse. They hold counts unless `filled_in`."""

    orders_given: Mapping[int, Sharded] = field(default_factory=dict)
    filled_in: bool = True

    @property
    def is_filled_in(self) -> bool:
        return self.filled_in

    @property
    def shards(self) -> int:
        return len(self.orders_given[self.model.order])

    def stored(self, n: int, shard: int | None = None) -> Source:
        table = self.orders_given[n]
        return together(table) if shard is None else table[shard % len(table)]
