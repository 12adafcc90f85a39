"""What a pass over all of a table's rows finds, and what its columns are therefore for."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

import polars as pl

from lmsql.core.notices import counted, notice
from lmsql.text.options import Loading
from lmsql.text.sources.decoding import NoTextError
from lmsql.text.tables.kinds import Kind
from lmsql.text.tables.names import column_names, find_column, listed
from lmsql.text.tables.reading import empty_table
from lmsql.text.tables.table import Table, check_width


class NoColumnError(NoTextError):
    """The table lacks a column that was named, or it is not clear which holds the text."""


def has_text(cells: pl.Series, loading: Loading) -> pl.Series:
    return cells.str.contains(f"[^{loading.tokenizer.spaces}]").fill_null(False)


@dataclass
class Survey:
    """Of a table, or of a run of its rows. `texts` counts each column's cells that have any."""

    rows: int = 0
    kinds: dict[str, Kind] = field(default_factory=lambda: defaultdict(Kind))
    texts: Counter[str] = field(default_factory=Counter)

    def learn(self, frame: Table, loading: Loading) -> None:
        self.rows += frame.cells.height
        for cells in frame.cells:
            self.kinds[cells.name].learn(frame, cells.name)
            if cells.dtype == pl.String:
                self.texts[cells.name] += int(has_text(cells, loading).sum())

    def join(self, later: "Survey") -> None:
        self.rows += later.rows
        self.texts += later.texts
        for header, kind in later.kinds.items():
            self.kinds[header].join(kind)


@dataclass(frozen=True)
class Columns:
    """A table's headers by their use. `kinds` is shared by the tables that are read together."""

    text: str
    id: str | None
    title: str | None
    metadata: dict[str, str]  # From header to name in SQL.
    kinds: dict[str, Kind]  # By name in SQL.

    @classmethod
    def of(cls, survey: Survey, name: str, loading: Loading, kinds: dict[str, Kind]) -> "Columns":
        """Widens `kinds` to fit this table too, unless it raises NoTextError."""
        if not survey.rows:
            raise empty_table(name)
        own = survey.kinds
        id_, title = (
            _named(loading.options.get("id_column"), "id", own, name),
            find_column("title", own),
        )
        text = _named(loading.options.get("text_column"), "text", own, name) or _only_prose(
            own, id_, title, name
        )
        if title == text or (title and own[title].is_nested):
            title = None
        if not survey.texts[text]:
            raise NoColumnError(
                f"There is no text in the column '{text}' of {name}. Name another with "
                f"--text-column: it has {listed(own)}."
            )
        if skipped := survey.rows - survey.texts[text]:
            notice(f"Skipped {counted(skipped, 'row')} with no text in {name}.")
        metadata = column_names([header for header in own if header not in (text, id_, title)])
        for header, column in metadata.items():
            kinds.setdefault(column, Kind()).join(own[header])
        check_width(len(kinds), name)
        return cls(text, id_, title, metadata, kinds)


def _named(given: str | None, default: str, kinds: dict[str, Kind], name: str) -> str | None:
    found = find_column(given or default, kinds)
    if given and not found:
        raise NoColumnError(f"There is no column '{given}' in {name}. It has {listed(kinds)}.")
    return found


def _only_prose(kinds: dict[str, Kind], id_: str | None, title: str | None, name: str) -> str:
    prose = [header for header in kinds if kinds[header].may_be_prose and header != id_]
    candidates = [header for header in prose if header != title] or prose
    if not candidates:
        raise NoColumnError(
            f"No column of {name} is named 'text' or holds words. "
            f"Name one with --text-column: {listed(kinds)}."
        )
    if len(candidates) > 1:
        raise NoColumnError(
            f"Cannot tell which column of {name} holds the text. "
            f"Name it with --text-column: {listed(prose)}."
        )
    return candidates[0]
