"""What the page's script reads: every word's counts, the quotations and the SQL, compressed."""

import base64
import gzip
import json
from collections.abc import Sequence

import polars as pl

from lmsql.compare.comparison import Comparison
from lmsql.compare.trends.samples import BINS
from lmsql.compare.word_lookup import WordLookup
from lmsql.core.escaping import one_line, printable
from lmsql.report.charts.panels import colour_of
from lmsql.report.page.tables import flowing

# The keywords' uses grow with the square of the number of texts. The more texts, the fewer of each.
_MOST_USES = 3_000
_BETWEEN_STATEMENTS = ";\n\n"


def known_words(comparison: Comparison) -> set[str]:
    """The words and phrases that the page can say something about."""
    counts = comparison.lookup.counts if comparison.lookup else None
    tables = [comparison.get("keyword_contexts"), counts]
    return {one_line(word) for table in tables if table is not None for word in table["word"]}


def packed(comparison: Comparison, sections: Sequence[str]) -> str:
    """JSON, as gzip in Base64. Sections share most of their statements, so each is there once."""
    numbers: dict[str, int] = {}
    scripts = {
        name: [
            numbers.setdefault(statement, len(numbers))
            for statement in printable(comparison.sql.get(name, "")).split(_BETWEEN_STATEMENTS)
        ]
        for name in sections
    }
    data = {
        "texts": [one_line(text) for text in comparison.texts],
        "colours": [colour_of(place) for place in range(len(comparison.texts))],
        "uses": list(_uses(comparison).items()),
        "lookup": comparison.lookup and _lookup(comparison.lookup),
        "statements": list(numbers),
        "between": _BETWEEN_STATEMENTS,
        "scripts": scripts,
    }
    spelt = json.dumps(data, ensure_ascii=False, separators=(",", ":"))
    return base64.b64encode(gzip.compress(spelt.encode(), 6, mtime=0)).decode()


def _lookup(lookup: WordLookup) -> dict[str, object]:
    return {
        "bins": BINS,
        "types": lookup.types,
        "sizes": lookup.sizes.rows(),
        "counts": [(one_line(word), found) for word, *found in lookup.counts.rows()],
        "forms": [tuple(map(one_line, row)) for row in lookup.forms.rows()],
    }


def _uses(comparison: Comparison) -> dict[str, list[tuple[int, int, str, str, str, str]]]:
    """For each word: its text's place and count, where in it, and the words around the match."""
    tables = []
    if (keywords := comparison.get("keyword_contexts")) is not None and keywords.height:
        most = max(_MOST_USES // keywords.n_unique(["text", "word"]), 1)
        tables.append(keywords.filter(pl.int_range(pl.len()).over("text", "word") < most))
    if comparison.lookup:
        common = comparison.lookup.contexts
        tables.append(
            common.join(tables[0], on="word", how="anti", maintain_order="left")
            if tables
            else common
        )
    if not tables:
        return {}
    uses: dict[str, list[tuple[int, int, str, str, str, str]]] = {}
    for row in pl.concat(tables).to_dicts():
        where = filter(None, [row["citation"], f"sentence {row['sentence']}"])
        before, match, after = (flowing(row[part] or "") for part in ("before", "match", "after"))
        place = comparison.texts.index(row["text"])
        use = (place, row["count"], one_line(", ".join(where)), before, match, after)
        uses.setdefault(one_line(row["word"]), []).append(use)
    return uses
