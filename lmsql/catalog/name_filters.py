"""What a user's query says of the columns `corpus` and `model`, read from DuckDB's parse tree."""

import json
from collections.abc import Iterator
from typing import Any

import duckdb

from lmsql.core.errors import suggest
from lmsql.core.notices import warn
from lmsql.engine.render import literal
from lmsql.engine.user_sql import Parameters
from lmsql.storage.manifest import Manifest

Node = dict[str, Any]

# In the others, such as a positional join, which rows meet depends on rows that are filtered out.
_PLAIN_JOINS = ("REGULAR", "CROSS", "NATURAL")


class NameFilters:
    def __init__(
        self, connection: duckdb.DuckDBPyConnection, query: str, parameters: Parameters
    ) -> None:
        self._parameters = parameters or {}
        self._nodes = _nodes(connection, query)

    def warn_of_unknown(self, manifest: Manifest) -> None:
        """A filter on a name that no corpus has gives no rows, and no error."""
        stored = [corpus.name for corpus in manifest.corpora]
        tests = (test for node in self._nodes for test in self._test(node, "corpus"))
        for name in sorted({name for _, names in tests for name in names}.difference(stored)):
            warn(f"No corpus is named '{name}'.{_remedy(name, stored)}")

    def names_read(self, view: str, column: str) -> set[str] | None:
        """The only values of the column whose rows of a view can matter; None if any may."""
        limits: dict[int, list[str]] = {}
        for node in self._nodes:
            if node.get("type") == "SELECT_NODE" and not node.get("sample"):
                for condition in _conjuncts(node.get("where_clause")):
                    for qualifiers, names in self._test(condition, column):
                        tables = _limited(node["from_table"], qualifiers, column)
                        limits.update(dict.fromkeys(map(id, tables), names))
        uses = [id(node) for node in self._nodes if str(node.get("table_name")).lower() == view]
        if not uses or not all(use in limits for use in uses):
            return None
        return {name for use in uses for name in limits[use]}

    def _test(self, node: Node, column: str) -> Iterator[tuple[list[str], list[str]]]:
        """For `column = …` or `column in (…)`: the column's qualifiers, and the names."""
        if node.get("type") == "COMPARE_EQUAL" and "left" in node:
            operands = sorted([node["left"], node["right"]], key=lambda x: "column_names" not in x)
        elif node.get("type") == "COMPARE_IN":
            operands = node["children"]
        else:
            return
        *qualifiers, tested = (name.lower() for name in operands[0].get("column_names", [""]))
        names = [name for each in operands[1:] if isinstance(name := self._constant(each), str)]
        if tested == column and len(names) == len(operands) - 1:
            yield qualifiers, names

    def _constant(self, node: Node) -> object:
        if node["class"] == "PARAMETER":
            return self._parameters.get(node["identifier"])
        constant = node.get("literal", {})
        return constant["text"] if constant.get("kind") == "STRING" else None


def _nodes(connection: duckdb.DuckDBPyConnection, query: str) -> list[Node]:
    """Every node of the tree. DuckDB gives one only for a `select`."""
    nodes: list[Node] = []

    def noted(node: Node) -> Node:
        nodes.append(node)
        return node

    try:
        tree = connection.execute("select json_serialize_sql(?)", [query]).fetchall()[0][0]
        json.loads(tree, object_hook=noted)
    except (duckdb.Error, RecursionError):  # If the query is at fault, running it will say why.
        return []
    return nodes


def _conjuncts(condition: Node | None) -> list[Node]:
    if condition and condition["type"] == "CONJUNCTION_AND":
        return [each for child in condition["children"] for each in _conjuncts(child)]
    return [condition] if condition else []


def _limited(source: Node, qualifiers: list[str], column: str) -> Iterator[Node]:
    """The tables of a `from` clause that a condition on the column surely limits."""
    if source.get("sample") or source.get("column_name_alias"):
        return
    if source["type"] == "BASE_TABLE":
        if qualifiers in ([], [(source["alias"] or source["table_name"]).lower()]):
            yield source
    elif source.get("join_type") in ("INNER", "LEFT") and source["ref_type"] in _PLAIN_JOINS:
        left, right = source["left"], source["right"]
        is_shared = column in map(str.lower, source["using_columns"])
        tables = [side for side in (left, right) if side["type"] == "BASE_TABLE"]
        if is_shared and any(any(_limited(table, qualifiers, column)) for table in tables):
            qualifiers = []
        for side, other in ((left, right), (right, left)):
            # A bare name may be the column that a join on the other side uses.
            if qualifiers or is_shared or other["type"] != "JOIN":
                yield from _limited(side, qualifiers, column)


def _remedy(name: str, stored: list[str]) -> str:
    corpus, colon, part = name.partition(":")
    if not colon:
        return suggest(name, stored) or " `lmsql list` shows what is stored."
    return (
        f"{'' if corpus in stored else suggest(corpus, stored)} The views hold whole corpora. For "
        f"a part's n-grams use ngrams({literal(name)}, 2); for its sentences or tokens, join "
        f"`parts` using (corpus, sentence) where part = {literal(part)}."
    )
