"""Each word of a text beside its history: the rows that are counted or scored."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from lmsql.core.choices import TokenSelection
from lmsql.core.files import delete_if_free
from lmsql.corpus.derived.segments import within
from lmsql.corpus.texts import Text
from lmsql.engine.relations import Files, Relation, Source, relation
from lmsql.storage.entries import Span
from lmsql.storage.folders import read_stored

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

TOKENS_PER_SHARD = 600_000
# Each shard is a file at each order, and a line of the manifest.
MOST_SHARDS = 4096
# More shards than this are made in two rounds, or the files would be many and tiny.
MOST_IN_ONE_ROUND = 256
# The streaming shift copies its list of ids for every few thousand tokens. Past this many forms,
# the ids are written beside the tokens first, or else each sentence is sorted.
MOST_FORMS_STREAMED = 1_000_000
# Streaming reads the whole corpus. A part under this share of it is picked out first, and sorted.
SPARSE = 0.05


def shards_for(tokens: int) -> int:
    """A power of two, so that of any two numbers of shards, one divides the other."""
    return min(1 << (max(tokens - 1, 0) // TOKENS_PER_SHARD).bit_length(), MOST_SHARDS)


@dataclass(frozen=True)
class Shift:
    """A text as rows of `n` ids."""

    text: Text
    selection: TokenSelection
    boundaries: bool
    n: int
    token_ids: Source
    # With these, only their documents' rows are kept, and each gets its `label_number`.
    labels: Source | None = None
    # Some runs of the text's tokens, to read in place of them all.
    runs: Source | None = None

    @classmethod
    def of(
        cls, text: Text, selection: TokenSelection, lexicon: Source, n: int, boundaries: bool
    ) -> Shift:
        token_ids = relation(
            "corpus/counts/token_ids",
            spellings=text.spellings(selection.unit),
            lexicon=lexicon,
            punctuation=selection.punctuation,
            boundaries=boundaries,
        )
        return cls(text, selection, boundaries, n, token_ids)

    @property
    def bytes_an_id(self) -> float:
        """Roughly an id's size on disk, where only its significant bits are kept."""
        return self.text.sizes.forms.bit_length() / 8

    def rows(self, span: Span | None = None) -> Relation:
        if self.runs:
            return self._shifted(self.runs, self.token_ids, False)
        stream = self.text.tokens(self.selection.unit).stream
        keeps_order = isinstance(stream, Files) and self.text.session.engine.keeps_row_order
        keeps_order &= self.text.sizes.tokens >= SPARSE * self.text.corpus.sizes.tokens
        return self._shifted(
            within(stream, span), self.token_ids, keeps_order and self._has_few_forms
        )

    def ids(self) -> NDArray[np.int64]:
        """At each token's number, the id that it counts as, or -1."""
        import numpy as np

        listed = self.text.session.engine.frame(relation("engine/stored", files=self.token_ids))
        ids = np.full(listed.height, -1)
        ids[listed["token"].to_numpy()] = listed["id"].fill_null(-1).to_numpy()
        return ids

    def shards(self, count: int, *, placed: bool = False) -> Mapping[int | None, Source]:
        """The rows, sharded by their history's last word. `placed` adds sentence and position.

        Rows that need no sharding are returned together, under the key None.
        """
        if self.text.session.engine.pieces(count) == 1 or self.n == 1:
            return {None: self.rows()}
        engine = self.text.session.duckdb
        needed = self.text.sizes.tokens * (self.n + 4 * placed) * self.bytes_an_id
        self.text.session.store.require_room(needed, f"Reading {self.text.label} as {self.n}-grams")
        paths = self.text.tokens(self.selection.unit).files.paths
        assert isinstance(self.token_ids, Relation)
        token_ids = engine.stage(self.token_ids) if self._has_few_forms else None
        paths = paths if token_ids else self._with_ids(paths)
        workers = min(engine.workers, len(paths))
        # Two rounds share the work evenly if the first takes about the square root.
        first_round = count if count <= MOST_IN_ONE_ROUND else 1 << count.bit_length() // 2

        def marked(rows: Source, shards: int) -> Relation:
            return relation(
                "corpus/counts/sharded",
                rows=rows,
                placed=placed,
                labelled=bool(self.labels),
                n=self.n,
                shards=shards,
            )

        pieces = [self._shifted(Files(paths[k::workers]), token_ids, True) for k in range(workers)]
        description = f"Reading {self.text.label}"
        shards = engine.scatter([marked(rows, first_round) for rows in pieces], description)
        if not token_ids:
            _remove(paths)
        if count > first_round:

            def repartition(files: Files) -> dict[int, Files]:
                finer = engine.scatter([marked(files, count)], description)
                _remove(files.paths)
                return finer

            rounds = engine.each(repartition, list(shards.values()), description)
            shards = {shard: files for each in rounds for shard, files in each.items()}
        if not shards:
            return {None: self.rows()}
        return {
            shard: relation("corpus/counts/shard", files=shards[shard]) for shard in sorted(shards)
        }

    @property
    def _has_few_forms(self) -> bool:
        return self.text.corpus.sizes.forms <= MOST_FORMS_STREAMED

    def _shifted(self, tokens: Source, token_ids: Source | None, streaming: bool) -> Relation:
        rows = relation(
            "corpus/counts/shifted",
            tokens=tokens,
            token_ids=token_ids,
            subset=self.text.subset,
            punctuation=self.selection.punctuation,
            boundaries=self.boundaries,
            streaming=streaming,
            n=self.n,
        )
        if not self.labels:
            return rows
        sentences = self.text.table("sentences")
        return relation(
            "corpus/counts/labelled", rows=rows, sentences=sentences, labels=self.labels
        )

    def _with_ids(self, paths: Sequence[Path]) -> list[Path]:
        """Scratch copies of files of tokens, with each token's id as `word`."""
        import polars as pl

        session, ids = self.text.session, pl.Series("word", self.ids(), pl.Int32).replace(-1, None)
        folder = session.store.scratch()

        def copied(number: int) -> Path:
            rows = read_stored(paths[number])
            return Path(folder.write(rows.with_columns(ids[rows["token"]]), "ids", number).path)

        return session.duckdb.each(copied, range(len(paths)), f"Reading {self.text.label}")


def _remove(paths: Iterable[Path]) -> None:
    """Scratch files as large as the text should not wait for the command's end."""
    for path in paths:
        delete_if_free(path)
