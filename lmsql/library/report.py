"""A comparison, written as a page."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from lmsql.compare.compare import compare
from lmsql.compare.comparison import Comparison
from lmsql.core.errors import require
from lmsql.core.options import Location
from lmsql.core.outputs import check_inputs
from lmsql.corpus.load.opening import Input
from lmsql.engine.session import Session
from lmsql.report.formats import PAGE_SUFFIXES


def report(
    session: Session, /, file: Location, *texts: Input | Sequence[Input], **options: Any
) -> Comparison:
    """Write what `compare` finds as one HTML file that needs no network, and return its tables.

    `options` are the keywords of `compare`, less `section`.
    """
    from lmsql.report.page.writing import write_page

    require(
        Path(file).suffix.lower() in PAGE_SUFFIXES,
        f"The report is a page, so its name must end in .html, unlike '{os.fspath(file)}'. "
        "Give the file first, then the texts.",
    )
    require("section" not in options, "The page holds every section. Leave `section` out.")
    path = session.output(file, "FILE")
    check_inputs(texts)
    comparison = compare(session, *texts, **{"lookup": True, **options})
    write_page(comparison, path)
    return comparison
