"""Writing the orders of a model, whose rows are stored by shard."""

from collections.abc import Callable

from lmsql.engine.relations import Files, Relation, relation
from lmsql.engine.session import Session
from lmsql.storage.entries import DataFile
from lmsql.storage.folders import Folder

# Stores rows as a table, or as one shard of it, and returns them as stored.
WriteShard = Callable[[Relation, str], Files]


def write_sharded(
    session: Session,
    folder: Folder,
    count: int,
    work: Callable[[int | None, WriteShard], None],
    description: str,
) -> dict[str, list[DataFile]]:
    """The tables that `work` writes. It is given each shard in turn, or None for all at once."""

    def written(shard: int | None) -> dict[str, list[DataFile]]:
        tables = {}

        def write(rows: Relation, table: str) -> Files:
            if shard is None and count > 1:
                marked = relation("counts/with_shard", rows=rows, shards=count)
                tables[table] = session.spark.store_shards(marked, folder, table, count)
            else:
                tables[table] = session.write(rows, folder, table, shard or 0)
            return session.files(table, tables[table])

        work(shard, write)
        return tables

    if count == 1 or session.is_distributed:
        return written(None)
    shards = session.duckdb.each(written, range(count), description)
    return {table: [file for each in shards for file in each[table]] for table in shards[0]}
