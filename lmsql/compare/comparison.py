"""What `compare` returns."""

from collections.abc import Mapping, Sequence

from lmsql.core.frames import DataFrame


class Comparison(dict[str, DataFrame]):
    """A table per section, in reading order.

    `texts` are the labels in the tables, and `after` is the history of `next_words`. By section,
    `methods` says how it was worked out, `sql` has its statements, and `skipped` says why it has
    no rows, if it has none.
    """

    def __init__(
        self,
        tables: Mapping[str, DataFrame],
        *,
        texts: Sequence[str] = (),
        after: str = "",
        sql: Mapping[str, str] | None = None,
        methods: Mapping[str, str] | None = None,
        skipped: Mapping[str, str] | None = None,
    ) -> None:
        super().__init__(tables)
        self.texts = list(texts)
        self.after = after
        self.sql = dict(sql or {})
        self.methods = dict(methods or {})
        self.skipped = dict(skipped or {})
