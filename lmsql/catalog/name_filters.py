"""Which corpora, models and columns a user's query reads, by DuckDB's parse tree."""

import re
from collections.abc import Collection, Iterator

import duckdb

from lmsql.core.errors import require, suggest
from lmsql.core.notices import warn
from lmsql.engine.render import literal
from lmsql.engine.user_sql import Node, Parameters, parse_tree
from lmsql.storage.manifest import Manifest, nearest_name

# In the others, such as a positional join, which rows meet depends on rows that are filtered out.
_PLAIN_JOINS = ("REGULAR", "CROSS", "NATURAL")
# A statement that only holds a query, which DuckDB gives no parse tree for.
_HOLDING_A_QUERY = re.compile(
    r"(?is)\s*(?:(?:create\s.*?\sas|explain(?:\s+analyze)?|insert\s+into\s+\S+)\b(.*)"
    r"|copy\s*(\(.*\))\s*to\s.*)"
)
_MOST_ROWS_OF_A_LOOK = 100_000
_UNCLEAR = (
    "The condition reads other corpora, and it is unclear in which of its views. "
    "Give each view a `where corpus = …` in its own select."
)


class NameFilters:
    def __init__(
        self,
        connection: duckdb.DuckDBPyConnection,
        query: str,
        parameters: Parameters,
        as_written: str | None = None,
    ) -> None:
        self._query, self._parameters = query, parameters or {}
        self._nodes = parse_tree(connection, query)
        if not self._nodes and (held := _HOLDING_A_QUERY.fullmatch(query)):
            as_written = held[1] or held[2]
        # The tree that says which columns it reads.
        self._reading = parse_tree(connection, as_written) if as_written else self._nodes

    @property
    def only_describes(self) -> bool:
        """Whether it asks for the names and types of columns, and for no row."""
        return bool(self._nodes and re.match(r"(?i)\s*desc(ribe)?\s", self._query))

    def rows_read(self, view: str) -> int | None:
        """How many of a view's first rows it reads, if it is a plain look, as `limit 5` gives."""
        selects = [node for node in self._nodes if str(node.get("type")).endswith("_NODE")]
        if len(selects) != 1 or _table(source := selects[0].get("from_table", {})) != view:
            return None
        (select,), where = selects, selects[0]["where_clause"]
        is_plain = (
            [each.get("limit_type") for each in select["modifiers"]] == ["ROW_COUNT"]
            and all(each["class"] in ("STAR", "COLUMN_REF") for each in select["select_list"])
            and not any(node.get("class") in ("FUNCTION", "WINDOW") for node in self._nodes)
            and not any(select[key] for key in ("group_sets", "having", "qualify", "sample"))
            and select["aggregate_handling"] == "STANDARD_HANDLING"
            and not (source["sample"] or source["column_name_alias"])
            and (not where or any(len(names) == 1 for _, names in self._test(where, "corpus")))
        )
        if not (is_plain and (modifier := select["modifiers"][0])["limit"]):
            return None
        numbers = [modifier[key].get("literal", {}) for key in ("limit", "offset") if modifier[key]]
        if not all(str(each.get("text")).isdecimal() for each in numbers):
            return None
        rows = sum(int(each["text"]) for each in numbers)
        return max(rows, 1) if rows <= _MOST_ROWS_OF_A_LOOK else None

    def columns_read(self, view: str, columns: Collection[str]) -> set[str]:
        """Those of a view's columns that it may read: by name, by a star, or as a whole row."""
        if self.only_describes or not columns:
            return set()
        nodes = self._reading
        uses = [node for node in nodes if _table(node) == view]
        names = {(use["alias"] or view).lower() for use in uses}
        if not uses or any(map(_reads_by_place, nodes)):
            return set(columns)
        read = {name.lower() for node in nodes for name in node.get("using_columns", ())}
        for node in nodes:
            *qualifiers, name = map(str.lower, node.get("column_names", [""]))
            if name in names:
                return set(columns)
            if not qualifiers or names.intersection(qualifiers):
                read.add(name)
            read.add(node.get("schema", "").lower())  # As in lemma.upper().
            if any(each in uses for each in _within(node.get("from_table"))):
                for star in _within(list(node.values())):
                    if star.get("class") == "STAR" and star["relation_name"].lower() in {
                        "",
                        *names,
                    }:
                        read.update(each for each in columns if each not in star["exclude_list"])
        return read.intersection(columns)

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
        uses = [id(node) for node in self._nodes if _table(node) == view]
        if not uses or not all(use in limits for use in uses):
            return None
        return {name for use in uses for name in limits[use]}

    def narrowed(self, views: Collection[str], corpus: str) -> str:
        """The query, with these views limited to a corpus in each `select` that picks no other."""
        encoded = self._query.encode()
        uses = self._unpicked(views, corpus)
        for use in sorted(uses, key=lambda use: -use["query_location"]):
            name, start = use["table_name"], use["query_location"]
            rest = re.sub(rf"""(?is)^.*?{name}["']?""", "", encoded[start:].decode())
            alias = "" if use["alias"] else f" as {name}"
            rows = f"(from {name} where corpus = {literal(corpus)}){alias}"
            encoded = encoded[:start] + (rows + rest).encode()
        return encoded.decode()

    def _unpicked(self, views: Collection[str], corpus: str) -> list[Node]:
        hidden = {id(use) for node in self._nodes for use in _uses_of_ctes(node)}
        unpicked: list[Node] = []
        picks, is_linked = False, False
        for select in (node for node in self._nodes if node.get("type") == "SELECT_NODE"):
            sources = list(_within(select["from_table"]))
            uses = [x for x in sources if _table(x) in views and id(x) not in hidden]
            own = [
                condition
                for condition in _conjuncts(select["where_clause"])
                if any(names == [corpus] for _, names in self._test(condition, "corpus"))
            ]
            clauses = [select[key] for key in ("where_clause", "having", "qualify")]
            tests = [node for node in (*sources, *_within(clauses)) if _corpus_operands(node)]
            links = [
                x for x in tests if x.get("type") == "COMPARE_EQUAL" and _corpus_operands(x) == 2
            ]
            if all(test in own or test in links for test in tests):
                unpicked += uses if len(uses) > len(own) else []
                is_linked |= bool(links) and not own
            else:
                shared = sum(
                    "corpus" in map(str.lower, x.get("using_columns", ())) for x in sources
                )
                require(len(uses) <= len(tests) + shared, _UNCLEAR)
                picks, is_linked = True, is_linked or not uses
        # A condition on the corpus may be meant for a view in another `select`.
        require(not (picks and is_linked and unpicked), _UNCLEAR)
        return unpicked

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


def warn_of_unknown_models(manifest: Manifest, names: set[str]) -> None:
    stored = [model.name for model in manifest.models]
    for name in sorted(names.difference(stored)):
        warn(f"No model is named '{name}'.{nearest_name(name, stored)}")


def _reads_by_place(node: Node) -> bool:
    """Whether it may read a column without its name, and without a star of its own `select`."""
    is_renamed = node.get("type") in ("BASE_TABLE", "JOIN") and node.get("column_name_alias")
    kinds = {node.get("type"), node.get("ref_type")} if isinstance(node.get("type"), str) else set()
    return bool(is_renamed or kinds & {"POSITIONAL_REFERENCE", "PIVOT", "NATURAL"})


def _table(node: Node) -> str:
    return str(node.get("table_name")).lower()


def _uses_of_ctes(query: Node) -> Iterator[Node]:
    """The tables that name one of a query's common table expressions, after its definition."""
    ctes = query.get("cte_map", {}).get("map", [])
    body = [value for key, value in query.items() if key != "cte_map"]
    for index, cte in enumerate(ctes):
        later = _within([ctes[index + 1 :], body], subqueries=True)
        yield from (x for x in later if _table(x) == cte["key"].lower() and not x["schema_name"])


def _within(tree: object, subqueries: bool = False) -> Iterator[Node]:
    if isinstance(tree, dict) and (subqueries or not str(tree.get("type")).endswith("_NODE")):
        yield tree
        tree = list(tree.values())
    for branch in tree if isinstance(tree, list) else []:
        yield from _within(branch, subqueries)


def _corpus_operands(node: Node) -> int:
    operands = [x for each in node.values() for x in (each if isinstance(each, list) else [each])]
    return sum(
        isinstance(each, dict) and each.get("column_names", [""])[-1].lower() == "corpus"
        for each in operands
    )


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
        return nearest_name(name, stored)
    return (
        f"{'' if corpus in stored else suggest(corpus, stored)} The views hold whole corpora. For "
        f"a part's n-grams use ngrams({literal(name)}, 2); for its sentences or tokens, join "
        f"`parts` using (corpus, sentence) where part = {literal(part)}."
    )
