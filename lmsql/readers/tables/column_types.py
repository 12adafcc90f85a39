"""What a pass over all of a table's rows finds, and what its columns are therefore for."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field, replace

import polars as pl

from lmsql.core.errors import option
from lmsql.readers.options import Loading
from lmsql.readers.sources.decoding import NoTextError
from lmsql.readers.sources.remarks import Remark, Remarks
from lmsql.readers.tables.kinds import Kind
from lmsql.readers.tables.names import column_names, find_column, listed
from lmsql.readers.tables.nested import text_paths, with_column_at
from lmsql.readers.tables.reading import empty_table
from lmsql.readers.tables.table import Table, check_width

_GUESSED = Remark("Guessed the text column of {files}", f"{option('text_column')} names another.")
_GUESSED_WITH_HEADER = Remark(
    _GUESSED.what,
    f"{_GUESSED.option} If that is a text and not a column's name, give {option('header_row', 0)}.",
)
_GUESSED_BESIDE_NESTED = replace(_GUESSED, warns=True)
_NO_TEXT = Remark("Skipped {rows} with no text in {files}")


class NoColumnError(NoTextError):
    """The table lacks a column that was named, or it is not clear which holds the text."""


def has_text(cells: pl.Series, loading: Loading) -> pl.Series:
    return cells.str.contains(f"[^{loading.tokenizer.spaces}]").fill_null(False)


def with_named_columns(frame: Table, loading: Loading) -> Table:
    """The text and the id as columns of their own, where they are nested."""
    frame = with_column_at(frame, loading.options.get("text_column") or "text")
    id_ = loading.options.get("id_column")
    return with_column_at(frame, id_) if id_ and not frame.find(id_) else frame


@dataclass
class Survey:
    """Of a table, or of a run of its rows. `texts` counts each column's cells that have any."""

    rows: int = 0
    kinds: dict[str, Kind] = field(default_factory=lambda: defaultdict(Kind))
    texts: Counter[str] = field(default_factory=Counter)
    # From the first rows: where they have nested text, and whether the header may be a row.
    paths: list[str] = field(default_factory=list)
    assumes_header: bool = False

    def learn(self, frame: Table, loading: Loading) -> None:
        if not self.rows:
            self.paths, self.assumes_header = text_paths(frame), frame.assumes_header
        self.rows += frame.cells.height
        for cells in frame.cells:
            self.kinds[cells.name].learn(frame, cells.name)
            if cells.dtype == pl.String:
                self.texts[cells.name] += int(has_text(cells, loading).sum())

    def join(self, later: "Survey") -> None:
        if not self.rows:
            self.paths, self.assumes_header = later.paths, later.assumes_header
        self.rows += later.rows
        self.texts += later.texts
        for header, kind in later.kinds.items():
            self.kinds[header].join(kind)

    @property
    def choices(self) -> str:
        """What --text-column could name."""
        return listed(dict.fromkeys([*self.kinds, *self.paths]))


@dataclass(frozen=True)
class Columns:
    """A table's headers by their use. `kinds` is shared by the tables that are read together."""

    text: str
    id: str | None
    title: str | None
    metadata: dict[str, str]  # From header to name in SQL.
    kinds: dict[str, Kind]  # By name in SQL.

    @classmethod
    def of(
        cls, survey: Survey, name: str, loading: Loading, kinds: dict[str, Kind], remarks: Remarks
    ) -> "Columns":
        """Widens `kinds` to fit this table too, unless it raises NoTextError."""
        if not survey.rows:
            raise empty_table(name)
        own = survey.kinds
        id_ = _named(loading.options.get("id_column"), "id", survey, name)
        title = find_column("title", own)
        text = _text_column(survey, name, loading, remarks)
        if title == text or (title and own[title].is_nested):
            title = None
        if not survey.texts[text]:
            raise NoColumnError(
                f"There is no text in the column '{text}' of {name}. Name another with "
                f"{option('text_column')}: it has {survey.choices}."
            )
        if skipped := survey.rows - survey.texts[text]:
            remarks.add(_NO_TEXT, name, rows=skipped)
        metadata = column_names([header for header in own if header not in (text, id_, title)])
        for header, column in metadata.items():
            own[header].settle(header, name, remarks)
            kinds.setdefault(column, Kind()).join(own[header])
        check_width(len(kinds), name)
        return cls(text, id_, title, metadata, kinds)


def text_column_of(frame: Table, loading: Loading, remarks: Remarks) -> str:
    """For a reader that cannot wait for all the rows, and judges by these."""
    survey = Survey()
    survey.learn(with_named_columns(frame, loading), loading)
    return _text_column(survey, frame.name, loading, remarks)


def _text_column(survey: Survey, name: str, loading: Loading, remarks: Remarks) -> str:
    text = _named(loading.options.get("text_column"), "text", survey, name)
    if text is None:
        id_ = _named(loading.options.get("id_column"), "id", survey, name)
        text = _only_prose(survey, id_, find_column("title", survey.kinds), name)
        _remark_on_guess(text, survey, name, remarks)
    return text


def _named(given: str | None, default: str, survey: Survey, name: str) -> str | None:
    found = find_column(given or default, survey.kinds)
    if given and not found:
        raise NoColumnError(f"There is no column '{given}' in {name}. It has {survey.choices}.")
    return found


def _only_prose(survey: Survey, id_: str | None, title: str | None, name: str) -> str:
    prose = [header for header, kind in survey.kinds.items() if kind.may_be_prose and header != id_]
    if survey.paths:
        prose = [header for header in prose if not survey.kinds[header].only_stamps]
    candidates = [header for header in prose if header != title] or prose
    no_header = (
        f" If it has no header, give {option('header_row', 0)}." if survey.assumes_header else ""
    )
    if not candidates:
        raise NoColumnError(
            f"No column of {name} is named 'text' or holds words. Name one with "
            f"{option('text_column')}: {survey.choices}.{no_header}"
        )
    if len(candidates) > 1:
        raise NoColumnError(
            f"Cannot tell which column of {name} holds the text. Name it with "
            f"{option('text_column')}: {listed([*prose, *survey.paths])}.{no_header}"
        )
    return candidates[0]


def _remark_on_guess(text: str, survey: Survey, name: str, remarks: Remarks) -> None:
    if survey.paths:
        detail = f"{listed([text])} and not the nested {listed(survey.paths)}"
        remarks.add(_GUESSED_BESIDE_NESTED, name, detail)
    else:
        remarks.add(
            _GUESSED_WITH_HEADER if survey.assumes_header else _GUESSED, name, listed([text])
        )
