"""The course's notebook runs in a kernel of its own, and prints what it shows.

To refresh its outputs, set LMSQL_REWRITE_DOCS=1.
"""

import os
from pathlib import Path

import pytest

COURSE = Path(__file__).parents[1] / "examples" / "course.ipynb"
BOOKS = {84: "frankenstein.txt", 1184: "monte-cristo.txt"}
# A cell so tagged runs a network, whose arithmetic differs a little between processors.
VARIES = "varies"


def printed(cell):
    """Its output as plain text, without standard error, where libraries draw their progress."""
    shown = (each for each in cell.outputs if each.get("name") != "stderr")
    return "".join(each.get("text") or each.data.get("text/plain", "") for each in shown)


@pytest.mark.slow
@pytest.mark.xdist_group("neural")
def test_the_course_prints_what_it_shows(data, pipeline, tmp_path):
    import nbclient
    import nbformat

    cache = Path(os.environ["LMSQL_CACHE"], "gutenberg")
    cache.mkdir(parents=True)
    for number, name in BOOKS.items():
        (cache / f"pg{number}.txt").symlink_to(data / "books" / name)
    if Path(pipeline).is_dir():
        (tmp_path / "en_core_web_sm").symlink_to(Path(pipeline).resolve())

    shown, ran = (nbformat.read(COURSE, as_version=4) for _ in range(2))
    nbformat.validate(shown)
    nbclient.execute(ran, cwd=str(tmp_path), timeout=600)
    cells = [pair for pair in zip(shown.cells, ran.cells, strict=True) if "outputs" in pair[0]]

    if os.environ.get("LMSQL_REWRITE_DOCS"):
        for cell, actual in cells:
            texts = filter(None, [printed(actual)])
            cell.outputs = [nbformat.v4.new_output("stream", text=text) for text in texts]
            cell.execution_count = actual.execution_count
        nbformat.write(shown, COURSE)
    for cell, actual in cells:
        if VARIES in cell.metadata.get("tags", []):
            assert printed(actual).count("\n") == printed(cell).count("\n"), cell.source
        else:
            assert printed(actual) == printed(cell), cell.source
