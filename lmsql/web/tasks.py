"""What a worker does: show a panel or a form's choices, write a download, or make a change."""

import logging
import secrets
from collections.abc import Iterator, Mapping, Sequence
from contextlib import chdir, contextmanager, suppress
from dataclasses import replace
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import polars as pl

from lmsql.core.errors import LmsqlError, require
from lmsql.core.notices import is_warning, logger, message_of
from lmsql.output import writers
from lmsql.output.charts.layout import as_svg
from lmsql.output.formats import SUFFIXES
from lmsql.web.fields import blaming, with_labels
from lmsql.web.rendering import render
from lmsql.web.screens import page_of
from lmsql.web.served import Served
from lmsql.web.views import MOST_BYTES, TOO_MANY, Call, Panel, View, address

MOST_ROWS = TOO_MANY - 1
_MOST_KEPT, _MOST_LOOKS = 10, 10
MEDIA_TYPES = {
    "csv": "text/csv",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "svg": "image/svg+xml",
    "html": "text/html",
    **dict.fromkeys(("sql", "txt", "jsonl", "arpa"), "text/plain"),
}


class Message(NamedTuple):
    text: str
    is_warning: bool


def show(screen: str, given: Mapping[str, str], name: str, db: Served) -> bytes:
    view = View(db, screen, given)
    panel = page_of(view).panel(name)
    with _messages(panel.call, panel.asks) as messages:
        result, svg = _drawn(panel, db)
    kept = _keep(result, db.kept) if panel.keeps and db.kept else None
    return render(
        f"panels/{panel.template}",
        view=view,
        panel=panel,
        table=_table_of(result),
        svg=svg,
        marks=panel.marks(result) if svg else {},
        messages=[*dict.fromkeys(messages)],
        command=panel.call.line(db),
        download=lambda suffix: address(f"{screen}/{name}.{suffix}", **{**given, "kept": kept}),
        **panel.details(result),
    ).encode()


def download(screen: str, given: Mapping[str, str], name: str, suffix: str, db: Served) -> bytes:
    page = page_of(View(db, screen, given))
    if page.report and (name, suffix) == ("report", "html"):
        return _report(page.report, db)
    if exporting := page.exports.get(file := f"{name}.{suffix}"):
        return _exported(exporting, file, db)
    panel = page.panel(name)
    require(suffix != "html", "Only a comparison has a report.")
    require(suffix in ("csv", "xlsx", "svg", "sql"), f"A table is not written as .{suffix}.")
    if suffix == "sql":
        return (panel.sql or db.show_sql(panel.call.run)).encode()
    if panel.keeps and db.kept and (kept := given.get("kept")):
        files = {file.stem: file for file in db.kept.glob("*.arrow")}
        require(
            kept in files, "That result is no longer kept. Reload the page, and download it then."
        )
        return as_file(pl.read_ipc(files[kept].read_bytes()), suffix)
    if suffix != "svg":
        if panel.rows_in_all:
            _check_size(panel.rows_in_all(panel.call.run(db)))
        return as_file(_table_of((panel.whole or panel.call).run(db)), suffix)
    if not (svg := _drawn(panel, db)[1]):
        raise LmsqlError("There is nothing to draw.")
    return svg.encode()


def offer(given: Mapping[str, str], db: Served) -> bytes:
    """The inside of the control that chooses documents."""
    view = View(db, "choose", given)
    text = (view.text() or "").partition("@")[0]
    offers = db.offers(text, view.features(text).columns)
    return render("panels/offers", view=view, side=given.get("side", ""), offers=offers).encode()


def look(calls: Sequence[Call], folder: Path, db: Served) -> bytes:
    """What these calls of `add` would store, as fields that the user can amend."""
    looks, taken = [], {name.lower() for name in db.stored()["name"]}
    for call in calls[:_MOST_LOOKS]:
        with _messages(call, "files") as messages, chdir(folder):
            looks.append((replace(call, command="look").run(db), [*dict.fromkeys(messages)]))
    context = {"more": len(calls) - len(looks), "appends": "append" in calls[0].options}
    return render("panels/look", looks=looks, taken=taken, **context).encode()


def change(calls: Sequence[Call], folder: Path, said: Sequence[str], db: Served) -> bytes:
    """Uploads are read from within their `folder`, so that a document's source is a bare name."""
    steps, errors = [], []
    for call in calls:
        table, error = pl.DataFrame(), None
        try:
            with _messages(call, "files", "save") as messages, chdir(folder):
                table = call.run(db)
        except LmsqlError as failure:
            errors.append(error := failure)
        command = call.line(db)
        steps.append(
            {"call": call, "table": table, "error": error, "messages": messages, "command": command}
        )
    if len(errors) == len(calls):
        raise errors[0]
    return render("panels/steps", steps=steps, said=said).encode()


def _keep(table: pl.DataFrame, folder: Path) -> str | None:
    """Returns its name, unless it is too large to download."""
    if table.height > MOST_ROWS or table.estimated_size() > MOST_BYTES:
        return None
    with suppress(OSError):  # Another worker is doing the same, or on Windows has one open.
        for old in sorted(folder.glob("*.arrow"), key=lambda e: e.stat().st_mtime)[:-_MOST_KEPT]:
            old.unlink()
    table.write_ipc(folder / f"{(name := secrets.token_hex(8))}.arrow")
    return name


def _check_size(rows: int, size: float = 0) -> None:
    require(
        rows <= MOST_ROWS and size <= MOST_BYTES,
        f"A download holds up to {MOST_ROWS:,} rows and {MOST_BYTES // 10**6} MB, and this has "
        "more. Narrow it, or run its command in a terminal, which has no such limit.",
    )


def as_file(table: pl.DataFrame, suffix: str) -> bytes:
    _check_size(table.height, table.estimated_size())
    file = BytesIO()
    writers.write(table, SUFFIXES[f".{suffix}"], file)
    return file.getvalue()


def _report(comparing: Call, db: Served) -> bytes:
    with TemporaryDirectory() as folder:
        file = Path(folder) / "report.html"
        replace(comparing, command="report", arguments=(str(file), *comparing.arguments)).run(db)
        return file.read_bytes()


def _exported(exporting: Call, name: str, db: Served) -> bytes:
    """It is written in the server's own folder, where what a cancel leaves is removed."""
    with TemporaryDirectory(dir=db.kept) as folder, _messages(exporting):
        file = Path(folder) / name
        replace(exporting, arguments=(exporting.arguments[0], str(file))).run(db)
        require(
            file.stat().st_size <= MOST_BYTES,
            f"A download holds up to {MOST_BYTES // 10**6} MB, and this has more. Run its "
            "“Command” in a terminal.",
        )
        return file.read_bytes()


def _drawn(panel: Panel, db: Served) -> tuple[Any, str]:
    if not panel.draws_itself:
        result = panel.call.run(db)
        chart = panel.chart(result) if panel.chart else None
        return result, as_svg(chart) if chart else ""
    with TemporaryDirectory() as folder:
        file = Path(folder) / "chart.svg"
        drawing = panel.call.but(chart=file)
        if panel.size:
            with suppress(LmsqlError):
                return drawing.but(size=panel.size).run(db), file.read_text("utf-8")
        return drawing.run(db), file.read_text("utf-8")


def _table_of(result: pl.DataFrame | Mapping[str, pl.DataFrame]) -> pl.DataFrame:
    """A comparison is asked for one section."""
    return result if isinstance(result, pl.DataFrame) else next(iter(result.values()))


@contextmanager
def _messages(call: Call, *fields: str) -> Iterator[list[Message]]:
    """What the call says, and any error, with the labels of its fields.

    A worker does one thing at a time, so all that its threads say is about that.
    """
    messages: list[Message] = []

    def without_sql(message: str) -> str:
        for name, words in (("where", "chosen documents"), ("against_where", "other documents")):
            message = message.replace(f" where {call.options.get(name)}", f" ({words})")
        return message

    class Keeping(logging.Handler):
        def emit(self, record: logging.LogRecord) -> None:
            text = with_labels(without_sql(message_of(record)), call.command)
            messages.append(Message(text, is_warning(record)))

    logger.setLevel(logging.INFO)
    logger.addHandler(handler := Keeping())
    try:
        with blaming(call.command, *fields):
            yield messages
    except LmsqlError as error:
        error.message = without_sql(error.message)
        raise
    finally:
        logger.removeHandler(handler)
