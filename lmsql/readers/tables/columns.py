"""Which of a table's columns hold its text, id, title and metadata.

That is settled by a survey of all the rows. Text inside lists and objects is named by a path, such
as `messages.content`.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any

import polars as pl

from lmsql.core.errors import option
from lmsql.readers.options import Loading
from lmsql.readers.sources.decoding import NoTextError
from lmsql.readers.sources.remarks import Remark, Remarks
from lmsql.readers.tables.column_types import ColumnType
from lmsql.readers.tables.entities import DECODED, decoded
from lmsql.readers.tables.names import column_names, find_column, find_path, headers_of, listed
from lmsql.readers.tables.table import Table, as_text, check_width, empty_table

# Each text of a list is a paragraph.
_BETWEEN = "\n\n"
# Paths are suggested from this many rows and items of a list, down to this depth.
_SAMPLED = 8
# Beside a column this many times as long, one of so few bytes a cell holds names or labels.
_DWARFS, _LONGEST_LABEL = 10, 40

_GUESSED = Remark("Guessed the text column of {files}", f"{option('text_column')} names another.")
_GUESSED_WITH_HEADER = Remark(
    _GUESSED.what,
    f"{_GUESSED.option} If that is a text and not a column's name, give {option('header_row', 0)}.",
)
_GUESSED_BESIDE_NESTED = replace(_GUESSED, warns=True)
_NO_TEXT = Remark("Skipped {rows} with no text in {files}")


def with_column_at(frame: Table, path: str) -> Table:
    """The frame with a column of the texts at this path, if it leads into a nested column."""
    if not (found := find_path(path, frame.cells.columns)):
        return frame
    header, keys = found
    values = _values(frame, header)
    if values is None:
        is_bytes = not keys and frame.cells[header].dtype == pl.Binary
        return _with(frame, as_text(frame.cells[header])) if is_bytes else frame
    texts = [text_at(value, keys) for value in values]
    if keys and not any(texts):
        return frame
    column = pl.Series(headers_of([path])[0] if keys else header, texts, pl.String)
    return replace(_with(frame, column), values={**frame.values, header: values})


def text_at(value: Any, keys: list[str]) -> str | None:
    return _BETWEEN.join(_texts(value, keys)) or None


def _text_paths(frame: Table) -> list[str]:
    """Paths that lead to text in the first rows."""
    paths = (
        path
        for header in frame.cells.columns
        for path in _paths(_values(frame, header, _SAMPLED), header, _SAMPLED)
    )
    return list(dict.fromkeys(paths))


def _with(frame: Table, column: pl.Series) -> Table:
    return replace(
        frame,
        cells=frame.cells.with_columns(column),
        textual=frame.textual | {column.name},
        nested=frame.nested - {column.name},
    )


def _values(frame: Table, header: str, rows: int | None = None) -> list[Any] | None:
    """A nested column as Python's lists and dicts."""
    if header in frame.values:
        return frame.values[header][:rows]
    cells = frame.cells[header]
    return cells[:rows].to_list() if cells.dtype.is_nested() else None


def _texts(value: Any, keys: list[str]) -> Iterator[str]:
    """A list gives each of its items, or the one that a number names, counting from 0."""
    pending = [(value, 0)]
    while pending:
        value, depth = pending.pop()
        key = keys[depth] if depth < len(keys) else None
        if isinstance(value, list) and key and key.isdecimal():
            pending += [(item, depth + 1) for item in value[int(key) :][:1]]
        elif isinstance(value, list):
            pending += [(item, depth) for item in reversed(value)]
        elif isinstance(value, dict):
            # Chat formats wrap a text as {"type": "text", "text": …}.
            pending.append((_field(value, key or "text"), depth + 1))
        elif key is None and value is not None and value != "":
            yield str(value)


def _field(fields: dict[str, Any], key: str) -> Any:
    if key in fields:
        return fields[key]
    return next((fields[each] for each in fields if each.casefold() == key.casefold()), None)


def _paths(value: Any, path: str, depth: int) -> Iterator[str]:
    if isinstance(value, str):
        yield path
    elif depth and isinstance(value, list):
        for item in value[:_SAMPLED]:
            yield from _paths(item, path, depth - 1)
    elif depth and isinstance(value, dict):
        for key, item in value.items():
            yield from _paths(item, f"{path}.{key}", depth - 1)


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
    kinds: dict[str, ColumnType] = field(default_factory=lambda: defaultdict(ColumnType))
    texts: Counter[str] = field(default_factory=Counter)
    sizes: Counter[str] = field(default_factory=Counter)  # In bytes.
    escaped: Counter[str] = field(default_factory=Counter)  # Those with HTML's entities.
    # From the first rows: where they have nested text, and whether the header may be a row.
    paths: list[str] = field(default_factory=list)
    assumes_header: bool = False

    def learn(self, frame: Table, loading: Loading) -> None:
        if not self.rows:
            self.paths, self.assumes_header = _text_paths(frame), frame.assumes_header
        self.rows += frame.cells.height
        for cells in frame.cells:
            self.kinds[cells.name].learn(frame, cells.name)
            if cells.dtype == pl.String:
                self.texts[cells.name] += int(has_text(cells, loading).sum())
                self.sizes[cells.name] += int(cells.str.len_bytes().cast(pl.Int64).sum())
                self.escaped[cells.name] += decoded(cells, loading)[1]

    def join(self, later: "Survey") -> None:
        if not self.rows:
            self.paths, self.assumes_header = later.paths, later.assumes_header
        self.rows += later.rows
        self.texts += later.texts
        self.sizes += later.sizes
        self.escaped += later.escaped
        for header, kind in later.kinds.items():
            self.kinds[header].join(kind)

    @property
    def choices(self) -> str:
        """What `text_column` could name."""
        return listed(dict.fromkeys([*self.kinds, *self.paths]))


@dataclass(frozen=True)
class Columns:
    """A table's headers by their use. `kinds` is shared by the tables that are read together."""

    text: str
    id: str | None
    title: str | None
    metadata: dict[str, str]  # From header to name in SQL.
    kinds: dict[str, ColumnType]  # By name in SQL.

    @classmethod
    def of(
        cls,
        survey: Survey,
        name: str,
        loading: Loading,
        kinds: dict[str, ColumnType],
        remarks: Remarks,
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
        if survey.escaped[text]:
            remarks.add(DECODED, name, rows=survey.escaped[text])
        metadata = column_names([header for header in own if header not in (text, id_, title)])
        for header, column in metadata.items():
            own[header].settle(header, name, remarks)
            kinds.setdefault(column, ColumnType()).join(own[header])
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
    longest, *others = sorted(candidates, key=lambda header: -survey.sizes[header])
    if not all(_is_label(survey, each, beside=longest) for each in others):
        raise NoColumnError(
            f"Cannot tell which column of {name} holds the text. Name it with "
            f"{option('text_column')}: {listed([*prose, *survey.paths])}.{no_header}"
        )
    return longest


def _is_label(survey: Survey, header: str, beside: str) -> bool:
    size = survey.sizes[header]
    is_short = size <= _LONGEST_LABEL * survey.texts[header]
    return is_short and _DWARFS * size < survey.sizes[beside] and not survey.paths


def _remark_on_guess(text: str, survey: Survey, name: str, remarks: Remarks) -> None:
    if survey.paths:
        detail = f"{listed([text])} and not the nested {listed(survey.paths)}"
        remarks.add(_GUESSED_BESIDE_NESTED, name, detail)
    else:
        remarks.add(
            _GUESSED_WITH_HEADER if survey.assumes_header else _GUESSED, name, listed([text])
        )
