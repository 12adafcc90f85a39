"""Each word of a text beside its history: the rows that are counted or scored."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from lmsql.core.settings import Reading
from lmsql.corpus.texts import Text
from lmsql.engine.relations import Files, Relation, Source, relation

TOKENS_PER_SHARD = 600_000
# Each shard is a file at each order, and a line of the manifest.
MOST_SHARDS = 4096
# The streaming shift copies its list of ids for every few thousand tokens. Past this many forms,
# sorting each sentence costs less.
MOST_FORMS_STREAMED = 1_000_000


def shards_for(tokens: int) -> int:
    """A power of two, so that of any two numbers of shards, one divides the other."""
    return min(1 << (max(tokens - 1, 0) // TOKENS_PER_SHARD).bit_length(), MOST_SHARDS)


@dataclass(frozen=True)
class Shift:
    """A text as rows of `n` ids."""

    text: Text
    reading: Reading
    boundaries: bool
    n: int
    token_ids: Source

    @classmethod
    def of(cls, text: Text, reading: Reading, lexicon: Source, n: int, boundaries: bool) -> "Shift":
        token_ids = relation(
            "counts/token_ids",
            spellings=text.spellings(reading.unit),
            lexicon=lexicon,
            punctuation=reading.punctuation,
            boundaries=boundaries,
        )
        return cls(text, reading, boundaries, n, token_ids)

    @property
    def bytes_an_id(self) -> float:
        """Roughly an id's size on disk, where only its significant bits are kept."""
        return self.text.sizes.forms.bit_length() / 8

    def rows(self, tokens: Files | None = None) -> Relation:
        stream = tokens or self.text.tokens(self.reading.unit).stream
        return relation(
            "counts/shifted",
            tokens=stream,
            token_ids=self.token_ids,
            selection=self.text.selection,
            punctuation=self.reading.punctuation,
            boundaries=self.boundaries,
            streaming=self.text.corpus.sizes.forms <= MOST_FORMS_STREAMED
            and isinstance(stream, Files)
            and self.text.session.engine.keeps_row_order,
            n=self.n,
        )

    def shards(self, count: int, *, placed: bool = False) -> Mapping[int | None, Source]:
        """The rows, sharded by their history's last word. `placed` adds sentence and position.

        Rows that need no sharding are returned together, under the key None.
        """
        if self.text.session.engine.pieces(count) == 1 or self.n == 1:
            return {None: self.rows()}
        engine = self.text.session.duckdb
        needed = self.text.sizes.tokens * (self.n + 4 * placed) * self.bytes_an_id
        self.text.session.store.require_room(needed, f"Reading {self.text.label} as {self.n}-grams")
        paths = self.text.tokens(self.reading.unit).files.paths
        workers = min(engine.workers, len(paths))
        assert isinstance(self.token_ids, Relation)
        shift = replace(self, token_ids=engine.stage(self.token_ids))
        pieces = [
            relation(
                "counts/sharded",
                rows=shift.rows(Files(paths[worker::workers])),
                placed=placed,
                n=self.n,
                shards=count,
            )
            for worker in range(workers)
        ]
        shards = engine.scatter(pieces, f"Reading {self.text.label}")
        if not shards:
            return {None: self.rows()}
        return {shard: relation("counts/shard", files=rows) for shard, rows in shards.items()}
