"""A comparison as one HTML file that needs no network."""

import base64
import gzip
import hashlib
import json
from collections.abc import Collection, Sequence
from importlib.resources import files
from pathlib import Path

import jinja2
import polars as pl

from lmsql.analysis.comparison.findings import none_typical
from lmsql.analysis.comparison.lookup import WordLookup
from lmsql.analysis.comparison.result import SECTIONS, Comparison
from lmsql.analysis.trends.periods import BINS
from lmsql.core.escaping import one_line, printable
from lmsql.core.outputs import output_file
from lmsql.output.charts.comparison import section_panels
from lmsql.output.charts.layout import as_svg
from lmsql.output.charts.panels import colour_of
from lmsql.output.tables import flowing, section_tables

# The keywords' uses grow with the square of the number of texts. The more texts, the fewer of each.
_MOST_USES = 3_000
_BETWEEN_STATEMENTS = ";\n\n"

_UNITS = {
    "word": "Words are counted in lower case.",
    "form": "Words are counted as they are written, so “The” is not “the”.",
    "lemma": "Every “word” here is a lemma: “went” and “goes” count as “go”.",
    "stem": "Every “word” here is a stem: “loved” and “loving” count as “love”.",
    "pos": "Every “word” here is a universal part of speech, such as NOUN.",
    "tag": "Every “word” here is one of the tagger's own tags.",
}
_END = "<EOS> is the end of a sentence, which a model must predict just as it must a word."


def write_page(comparison: Comparison, path: Path) -> None:
    style, script = _asset("page.css"), _asset("page.js")
    words = _known_words(comparison)
    names = [name for name, notes in SECTIONS.items() if notes.title and name in comparison]
    findings = list(comparison["findings"]["finding"]) if "findings" in comparison else []
    jinja = jinja2.Environment(
        autoescape=True, trim_blocks=True, lstrip_blocks=True, undefined=jinja2.StrictUndefined
    )
    page = jinja.from_string(_asset("page.html")).render(
        title=_title(comparison),
        unit=_UNITS[comparison.unit],
        settings=[one_line(each) for each in comparison.settings],
        warnings=list(dict.fromkeys(comparison.warnings)),
        notices=[
            each
            for each in dict.fromkeys(comparison.notices)
            if each not in comparison.skipped.values()
        ],
        has_lookup=comparison.lookup is not None,
        texts=[one_line(text) for text in comparison.texts],
        findings=[one_line(finding) for finding in findings],
        sections=[_section(comparison, name, words) for name in names],
        data=_packed(comparison, names),
        style=style,
        script=script,
        style_hash=_hash(style),
        script_hash=_hash(script),
    )
    with output_file(path) as file:
        file.write(page.encode())


def _section(comparison: Comparison, name: str, keywords: Collection[str]) -> dict[str, object]:
    """`phone_chart` replaces `charts` on a narrow screen."""
    table, notes = comparison[name], SECTIONS[name]
    # A single distance has nothing to be drawn against.
    drawn = [] if name == "distances" and table.height == 1 else section_panels(comparison, name)
    charts = [as_svg(panel) for panel in drawn]
    phone_chart = ""
    if name == "frequencies" and len(charts) == 1:
        phone_chart = as_svg(section_panels(comparison, name, narrow=True)[0])
    tables = section_tables(table, keywords, name)
    columns = [column for each in tables for column in each.columns]
    return {
        "name": name,
        "title": notes.title.format(after=one_line(comparison.after)),
        "charts": charts,
        "phone_chart": phone_chart,
        "tables": tables,
        "folded": bool(charts) and (notes.is_folded or len(comparison.texts) > 3),
        "has_words": notes.has_words,
        "remarks": _remarks(comparison, name),
        "meanings": {column.heading: column.meaning for column in columns if column.meaning},
        "method": notes.method,
        "command": one_line(comparison.commands.get(name, "")),
        "has_sql": bool(comparison.sql.get(name)),
    }


def _remarks(comparison: Comparison, name: str) -> list[str]:
    """What a reader could not tell from the section's chart and table."""
    table = comparison[name]
    if table.is_empty():
        return [printable(comparison.skipped.get(name, "Nothing was found for this section."))]
    remarks = [_END] if "word" in table and "<EOS>" in table["word"] else []
    if name in ("keywords", "key_phrases"):
        noun = "word" if name == "keywords" else "phrase"
        remarks += map(one_line, none_typical(table, comparison.texts, noun))
    return remarks


def _title(comparison: Comparison) -> str:
    *first, last = comparison.texts
    listed = f"{', '.join(first)} and {last}" if len(first) < 4 else f"{len(first) + 1} texts"
    return one_line(comparison.grouping or listed)


def _known_words(comparison: Comparison) -> set[str]:
    """The words and phrases that the page can say something about."""
    counts = comparison.lookup.counts if comparison.lookup else None
    tables = [comparison.get("keyword_contexts"), counts]
    return {one_line(word) for table in tables if table is not None for word in table["word"]}


def _packed(comparison: Comparison, sections: Sequence[str]) -> str:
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
        "isCased": comparison.unit == "form",
        "uses": list(_uses(comparison).items()),
        "lookup": comparison.lookup and _lookup(comparison.lookup),
        "statements": list(numbers),
        "between": _BETWEEN_STATEMENTS,
        "scripts": scripts,
    }
    text = json.dumps(data, ensure_ascii=False, separators=(",", ":"))
    return base64.b64encode(gzip.compress(text.encode(), 6, mtime=0)).decode()


def _lookup(lookup: WordLookup) -> dict[str, object]:
    return {
        "bins": BINS,
        "types": lookup.types,
        "sizes": lookup.sizes.rows(),
        "counts": [(one_line(word), found) for word, *found in lookup.counts.rows()],
        "compounds": [(one_line(word), found) for word, *found in lookup.compounds.rows()],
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


def _asset(name: str) -> str:
    return (files("lmsql.output.page") / "assets" / name).read_text(encoding="utf-8")


def _hash(source: str) -> str:
    """The Content-Security-Policy lets only these exact bytes run."""
    return base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()
