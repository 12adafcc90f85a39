"""A corpus's tokens spelled out, in reading order: the derived table behind the view `tokens`.

DuckDB keeps the order of a scan, and tests a word once for each dictionary of a Parquet file. A
join to the vocabulary does neither. Nothing is worked out here: columns are laid side by side.
"""

from __future__ import annotations

import hashlib
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

from lmsql.corpus.derived.segments import Derivation, within
from lmsql.corpus.texts import Text
from lmsql.engine.relations import Source, relation
from lmsql.storage.entries import DataFile, Span
from lmsql.storage.folders import Folder

if TYPE_CHECKING:
    import polars as pl
    import pyarrow as pa
    from numpy.typing import NDArray

WORDS = "words"
# Each of these takes longer to find than all the rest, so it is added when a query first reads it.
SLOW_COLUMNS = ("lemma", "stem", "is_speech")
LAYER_COLUMNS = ("pos", "tag", "morph", "dep", "head", "entity")
_ROWS_A_GROUP = 1 << 19


@dataclass(frozen=True)
class Words:
    """One row per token. `form`, `lemma` and `stem` are null where they are the same as `word`."""

    text: Text
    slow_columns: tuple[str, ...]

    @classmethod
    def of(cls, text: Text, wanted: Collection[str]) -> Words:
        """With the wanted columns, and those that are stored already."""
        stored = text.corpus.derived.get(WORDS)
        columns = {*wanted, *(stored[0].basis.split() if stored else ())}
        if columns & {"lemma", "stem"}:
            columns |= {"lemma", "stem"}
        if not text.tokenizer.has_plain_forms:
            columns -= {"is_speech"}
        return cls(text, tuple(name for name in SLOW_COLUMNS if name in columns))

    @property
    def derivation(self) -> Derivation:
        layers = "".join(file.sha256 for file in self.text.corpus.tables.get("layers", []))
        digest = [hashlib.sha256(layers.encode()).hexdigest()[:16]] if layers else []
        return Derivation(WORDS, self._build, basis=" ".join([*self.slow_columns, *digest]))

    def _build(self, spans: Sequence[Span], folder: Folder) -> list[list[DataFile]]:
        import pyarrow.parquet as pq

        text = self.text
        speech = text.tokens().speech if "is_speech" in self.slow_columns else None
        _ = self._spellings

        def written(span: Span) -> list[DataFile]:
            path, groups = folder.file(f"{WORDS}-{span[0]}"), self._groups(span, speech)
            first = next(groups)
            by_difference = dict.fromkeys(("sentence", "position"), "DELTA_BINARY_PACKED")
            with pq.ParquetWriter(
                path,
                first.schema,
                use_dictionary=[name for name in first.column_names if name not in by_difference],
                column_encoding=by_difference,
                compression="zstd",
                compression_level=1,
                write_statistics=["document", "sentence"],
                store_schema=False,
            ) as writer:
                writer.write_table(first)
                for group in groups:
                    writer.write_table(group)
            return [folder.seal(path)]

        doing = f"Spelling out the tokens of {text.corpus.name}, once"
        return text.session.duckdb.each(written, spans, doing)

    @cached_property
    def _spellings(self) -> dict[str, pa.Array[Any]]:
        """Each column's value at each token's number."""
        import polars as pl

        forms = _scan(self.text, "vocabulary").select("token", "form", "word", "is_punctuation")
        if "lemma" in self.slow_columns:
            forms = forms.join(_scan(self.text, "lemmas"), on="token")
        found = forms.sort("token").collect()
        others = pl.exclude("token", "word", "is_punctuation")
        found = found.with_columns(pl.when(others != pl.col("word")).then(others))
        from_zero = pl.concat([found[:1], found], rechunk=True).drop("token")
        return {each.name: each.to_arrow() for each in from_zero}

    def _groups(self, span: Span, speech: Source | None) -> Iterator[pa.Table]:
        import numpy as np
        import polars as pl
        import pyarrow as pa

        def read(table: str) -> pl.LazyFrame:
            return _scan(self.text, table).filter(pl.col("sentence").is_between(*span))

        tokens = read("tokens").filter(pl.col("token") != 0).select("token").collect()["token"]
        sentences = read("sentences").select("document", "sentence", "tokens").collect()
        documents, numbers, lengths = (each.to_numpy().astype(np.int64) for each in sentences)
        ends = lengths.cumsum()

        def rows_of(placed: pl.DataFrame) -> NDArray[np.int64]:
            own = placed["sentence"].to_numpy() - span[0]
            return np.asarray((ends - lengths)[own] + placed["position"].to_numpy() - 1)

        is_speech = np.zeros(len(tokens), bool)
        if speech:
            rows = relation("engine/stored", files=within(speech, span))
            is_speech[rows_of(self.text.session.duckdb.frame(rows))] = True

        cuts = np.searchsorted(ends, np.arange(_ROWS_A_GROUP, len(tokens), _ROWS_A_GROUP))
        for own in filter(len, np.split(np.arange(len(ends)), cuts)):
            counts, start, end = lengths[own], ends[own[0]] - lengths[own[0]], ends[own[-1]]
            positions = np.arange(start + 1, end + 1) - (ends[own] - counts).repeat(counts)
            ids = tokens[int(start) : int(end)].to_numpy()
            group = {
                "document": documents[own].repeat(counts),
                "sentence": numbers[own].repeat(counts),
                "position": positions.astype(np.int32),
                **dict(self._spelled(ids)),
                **({"is_speech": is_speech[start:end]} if speech else {}),
            }
            if self.text.corpus.layers:
                is_own = pl.col("sentence").is_between(numbers[own[0]], numbers[own[-1]])
                layers = _scan(self.text, "layers").filter(is_own).collect()
                places = np.full(len(ids), -1)
                places[rows_of(layers) - start] = np.arange(layers.height)
                named = layers.select(*LAYER_COLUMNS, tagged_lemma="lemma").to_arrow()
                taken = named.take(pa.array(places, mask=places < 0))
                group |= dict(zip(taken.column_names, taken.columns, strict=True))
            yield pa.table(group)

    def _spelled(self, ids: NDArray[Any]) -> Iterator[tuple[str, pa.Array[Any]]]:
        """Each dictionary has only the strings that these tokens use."""
        import numpy as np
        import pyarrow as pa

        is_used = np.bincount(ids) > 0
        renumbered = (is_used.cumsum(dtype=np.int32) - 1)[ids]
        for name, values in self._spellings.items():
            used = values.take(np.flatnonzero(is_used))
            if name != "is_punctuation":
                used = used.cast(pa.string()).dictionary_encode()
            yield name, used.take(pa.array(renumbered))


def _scan(text: Text, table: str) -> pl.LazyFrame:
    import polars as pl

    return pl.scan_parquet(list(text.table(table).paths), glob=False, hive_partitioning=False)
