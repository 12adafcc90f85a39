"""Head, middle and tail: thirds by score, as in CCNet (Wenzek and others, 2020)."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryFile, gettempdir

import polars as pl

from lmsql.core.errors import LmsqlError, option
from lmsql.core.notices import notice
from lmsql.engine.relations import Files, relation
from lmsql.engine.session import Session
from lmsql.models.filter.rules import BUCKET, Bucket
from lmsql.models.filter.scoring import Scored, spool, spooled
from lmsql.storage.folders import write_scratch


def with_buckets(session: Session, batches: Iterable[Scored], score: str) -> Iterator[Scored]:
    """The thirds depend on every record, so all wait in a temporary file."""
    folder = session.store.scratch()
    paths: list[Path] = []

    def noted(scored: Scored) -> Scored:
        scores = scored.scores.select(score=score)
        paths.append(write_scratch(scores, folder.file("scores", len(paths))))
        return scored

    with TemporaryFile(prefix="lmsql-") as file:
        try:
            spool(map(noted, batches), file)
            file.flush()
        except OSError as error:
            raise LmsqlError(
                f"Cannot hold the records in {gettempdir()}: {error.strerror or error}. "
                f"{option('buckets', True)} needs room for all of them there; set TMPDIR to "
                "another folder."
            ) from error
        thirds = (
            session.duckdb.rows(relation("filter/buckets", scores=Files(paths))) if paths else []
        )
        limits = {name.value: row["highest"] for name, row in zip(Bucket, thirds, strict=False)}
        if limits:
            listed = ", ".join(f"{name} up to {highest:,.6g}" for name, highest in limits.items())
            notice(f"Buckets by {score}: {listed}.")
        within = [pl.when(pl.col(score) <= top).then(pl.lit(name)) for name, top in limits.items()]
        bucket = pl.coalesce(*within, pl.lit(None, pl.String)).alias(BUCKET)
        for scored in spooled(file):
            yield replace(scored, scores=scored.scores.with_columns(bucket))
