"""The tree has the shape that docs/reference/architecture.md describes."""

import re
import tomllib
from graphlib import TopologicalSorter
from importlib.metadata import packages_distributions
from pathlib import Path

import grimp
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[1]


def test_no_files_import_each_other_in_a_circle():
    graph = grimp.build_graph("lmsql", cache_dir=None)
    imports = {each: graph.find_modules_directly_imported_by(each) for each in graph.modules}
    assert len([*TopologicalSorter(imports).static_order()]) > 200


def test_every_library_that_is_imported_is_declared():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    extras = [each for name, each in project["optional-dependencies"].items() if name != "dev"]
    declared = {
        Requirement(line).name for each in [project["dependencies"], *extras] for line in each
    }
    declared = {*map(canonicalize_name, declared)}
    graph = grimp.build_graph("lmsql", include_external_packages=True, cache_dir=None)
    imported = {each for each in graph.modules if not each.startswith("lmsql")}
    installed = packages_distributions()
    undeclared = [
        each
        for each in imported & installed.keys()
        if declared.isdisjoint(map(canonicalize_name, installed[each]))
    ]
    assert ("duckdb" in imported, undeclared) == (True, [])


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
