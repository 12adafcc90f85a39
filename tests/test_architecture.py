"""The tree has the shape that docs/reference/architecture.md describes."""

import re
from graphlib import TopologicalSorter
from pathlib import Path

import grimp

ROOT = Path(__file__).parents[1]


def test_no_files_import_each_other_in_a_circle():
    graph = grimp.build_graph("lmsql", cache_dir=None)
    imports = {each: graph.find_modules_directly_imported_by(each) for each in graph.modules}
    assert len([*TopologicalSorter(imports).static_order()]) > 200


def test_the_folders_of_sql_are_those_of_the_package():
    folders = {path.relative_to(ROOT / "sql").parts[0] for path in ROOT.glob("sql/*/**/*.sql")}
    assert {each for each in folders if (ROOT / "lmsql" / each).is_dir()} == folders != set()


def test_every_file_that_the_docs_name_exists():
    pages = [*ROOT.glob("docs/**/*.md"), ROOT / "README.md", ROOT / "warehouse" / "README.md"]
    named = {
        path
        for page in pages
        for path in re.findall(r"`((?:[a-z_]+/)+[a-z_-]+\.(?:py|sql))`", page.read_text("utf-8"))
    }
    missing = [e for e in named if not any((ROOT / top / e).exists() for top in ("", "lmsql"))]
    assert (bool(named), missing) == (True, [])
