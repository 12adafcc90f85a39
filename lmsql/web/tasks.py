"""What a worker does: show a panel, write it as a download, or change the warehouse."""

import logging
from collections.abc import Iterator, Mapping, Sequence
from contextlib import chdir, contextmanager
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import polars as pl

from lmsql.core.errors import LmsqlError, require
from lmsql.core.notices import is_warning, logger, message_of
from lmsql.output.charts.drawing import as_svg
from lmsql.web import downloads
from lmsql.web.calls import Call, warehouse_option
from lmsql.web.rendering import Message, render
from lmsql.web.screens import page_of
from lmsql.web.served import Served
from lmsql.web.views import Panel, View, address


def show(screen: str, given: Mapping[str, str], name: str, db: Served) -> bytes:
    view = View(db, screen, given)
    panel = page_of(view).panel(name)
    with _messages() as messages:
        result, svg = _drawn(panel, db)
    return render(
        f"panels/{panel.template}",
        view=view,
        panel=panel,
        table=_table_of(result),
        svg=svg,
        messages=messages,
        command=panel.call.line(warehouse_option(db)),
        download=lambda suffix: address(f"{screen}/{name}.{suffix}", **given),
        **panel.details(result),
    ).encode()


def download(screen: str, given: Mapping[str, str], name: str, suffix: str, db: Served) -> bytes:
    page = page_of(View(db, screen, given))
    if page.report and (name, suffix) == ("report", "html"):
        return _report(page.report, db)
    panel = page.panel(name)
    require(suffix != "html", "Only a comparison has a report.")
    if suffix == "sql":
        return db.show_sql(panel.call.run).encode()
    if suffix != "svg":
        if panel.rows_in_all:
            downloads.check_size(panel.rows_in_all(panel.call.run(db)))
        return downloads.as_file(_table_of((panel.whole or panel.call).run(db)), suffix)
    if not (svg := _drawn(panel, db)[1]):
        raise LmsqlError("There is nothing to draw.")
    return svg.encode()


def change(calls: Sequence[Call], folder: Path | None, said: Sequence[str], db: Served) -> bytes:
    """Uploads are read from within their `folder`, so that a document's source is a bare name."""
    steps = []
    for call in calls:
        table, error = pl.DataFrame(), None
        with _messages() as messages, chdir(folder or "."):
            try:
                table = call.run(db)
            except LmsqlError as failure:
                error = failure.message
        command = call.line(warehouse_option(db))
        steps.append(
            {"call": call, "table": table, "error": error, "messages": messages, "command": command}
        )
    return render("panels/changed", steps=steps, said=said).encode()


def _report(comparing: Call, db: Served) -> bytes:
    with TemporaryDirectory() as folder:
        file = Path(folder) / "report.html"
        replace(comparing, command="report", arguments=(str(file), *comparing.arguments)).run(db)
        return file.read_bytes()


def _drawn(panel: Panel, db: Served) -> tuple[Any, str]:
    if not panel.draws_itself:
        result = panel.call.run(db)
        chart = panel.chart(result) if panel.chart else None
        return result, as_svg(chart) if chart else ""
    with TemporaryDirectory() as folder:
        file = Path(folder) / "chart.svg"
        return panel.call.with_unlisted(chart=file).run(db), file.read_text("utf-8")


def _table_of(result: pl.DataFrame | Mapping[str, pl.DataFrame]) -> pl.DataFrame:
    """A comparison is asked for one section."""
    return result if isinstance(result, pl.DataFrame) else next(iter(result.values()))


@contextmanager
def _messages() -> Iterator[list[Message]]:
    """A worker does one thing at a time, so all that its threads say is about that."""
    messages: list[Message] = []

    class Keeping(logging.Handler):
        def emit(self, record: logging.LogRecord) -> None:
            messages.append(Message(message_of(record), is_warning(record)))

    logger.setLevel(logging.INFO)
    logger.addHandler(handler := Keeping())
    try:
        yield messages
    finally:
        logger.removeHandler(handler)
