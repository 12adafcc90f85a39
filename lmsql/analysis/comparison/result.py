"""What `compare` returns."""

from collections.abc import Mapping, Sequence

from lmsql.analysis.comparison.word_sections import WordLookup
from lmsql.core.parameters import DataFrame


class Comparison(dict[str, DataFrame]):
    """A table per section, in reading order.

    `texts` are the labels in the tables, and `after` is the history of `next_words`. By section,
    `methods` says how it was worked out, `sql` has a script and `commands` a command line that give
    it, and `skipped` says why it has no rows, if it has none. `warnings` and `notices` are what
    was logged meanwhile. `grouping` names a text whose groups are compared: "papers by author".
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
        commands: Mapping[str, str] | None = None,
        unit: str = "word",
        grouping: str = "",
    ) -> None:
        super().__init__(tables)
        self.texts = list(texts)
        self.after = after
        self.sql = dict(sql or {})
        self.methods = dict(methods or {})
        self.skipped = dict(skipped or {})
        self.commands = dict(commands or {})
        self.unit = unit
        self.grouping = grouping
        self.warnings: list[str] = []
        self.notices: list[str] = []
        # Only a comparison that is made for the report has one.
        self.lookup: WordLookup | None = None
