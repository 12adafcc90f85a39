"""Texts: what is stored; and for one text, its documents and commonest words."""

from itertools import compress

import polars as pl

from lmsql.commands.stored import DAMAGED, damage_in
from lmsql.core.notices import counted
from lmsql.engine.relations import identifier
from lmsql.engine.render import literal
from lmsql.storage.entries import Part
from lmsql.web import changes, uploads
from lmsql.web.fields import with_labels
from lmsql.web.views import (
    TOO_MANY,
    Call,
    Page,
    Panel,
    Row,
    View,
    address,
    call,
    rows_of,
    search_for,
)

DOCUMENTS_A_PAGE = 25
# No column of metadata has a space in its name.
_CITATION = "its citation"


def page(view: View) -> Page:
    if (text := view.text()) is None:
        stored = Panel("stored", "What is stored", call("list"), links=_opening)
        context = {"text": None, "most_bytes": uploads.MOST_BYTES, "too_large": uploads.TOO_LARGE}
        panels = [stored, _checked()] if view.get("check") else [stored]
        return Page("Texts", [] if view.stored.is_empty() else panels, context)
    text = text.partition("@")[0]
    sizes = [counted(view.size(text, f"{of}s"), of) for of in ("document", "sentence", "token")]
    corpus, part = view.db.manifest().text(text)
    about = {
        "text": text,
        "sizes": sizes,
        "features": view.features(text),
        "pipelines": changes.pipelines(),
        "origin": part and _origin(part),
        "its_parts": {
            f"{text}:{each.name}": (counted(each.sizes.tokens, "token"), _origin(each))
            for each in ([] if part else corpus.parts)
        },
    }
    exports = _exports(text, view.where(text), has_records="records" in corpus.tables)
    return Page(text, [_documents(view, text), _words(view, text)], about, exports=exports)


def _exports(text: str, where: str | None, *, has_records: bool) -> dict[str, Call]:
    """Records are not offered as CSV, in which a spreadsheet would run a cell as it came."""
    name = text.replace(":", "-") + "-chosen" * bool(where)
    exports = {
        "sentences.txt": call("export", text, f"{name}.txt", where=where),
        "documents.jsonl": call("export", text, f"{name}.jsonl", where=where),
    }
    records = call("export", text, f"{name}-records.jsonl", original=True, where=where)
    return exports | ({"records.jsonl": records} if has_records else {})


def _checked() -> Panel:
    def details(table: pl.DataFrame) -> dict[str, object]:
        if damage := damage_in(table):
            return {"caveat": with_labels(damage)}
        return {"remark": "Nothing is damaged: every file matches its checksum."}

    return Panel(
        "checked",
        "Check of the warehouse",
        call("check"),
        divided=lambda table: {"": table.filter(status=DAMAGED)},
        details=details,
    )


def _origin(part: Part) -> str:
    made = part.options
    if "condition" in made:
        return f"The {made['subset_by']}s of {made['source']} where {made['condition']}"
    if "split_by" in made:
        return f"From a split of {made['source']} by {made['split_by']}, as {made['shares']}"
    return "Made with " + ", ".join(f"{key} {value}" for key, value in made.items())


def _opening(row: Row) -> dict[str, str | None]:
    if row["kind"] == "model":
        return {"name": address("models", model=row["name"])}
    if row["kind"] in ("table", "view"):
        return {"name": rows_of(row["name"])}
    own = address("texts", text=row["name"])
    return {"name": own, "documents": own, "sentences": address("read", text=row["name"])}


def _documents(view: View, text: str) -> Panel:
    corpus, _, part = text.partition(":")
    skip, total = view.value("concordance.skip") or 0, view.size(text, "documents")
    columns = ", ".join(
        name if name.isascii() and name.isidentifier() else identifier(name)
        for name in view.features(text).columns
    )
    own = f"corpus = {literal(corpus)}"
    if part:
        sentences = f"select sentence from parts where {own} and part = {literal(part)}"
        documents = f"select document from sentences where {own} and sentence in ({sentences})"
        own += f" and document in ({documents})"
    if where := view.where(text):
        own += f" and {where}"
        total = view.db.sql(f"select count(*) from documents where {own}").item()
    query = f"select {columns} from documents where {own} order by document"

    def throughout(table: pl.DataFrame) -> dict[str, object]:
        """What is alike on this page may differ on the next."""
        same = _alike(table)
        if not same or table.height == total:
            return same
        tests = (f"min({e}) = max({e}) and count({e}) = count(*)" for e in map(identifier, same))
        holds = view.db.sql(f"select {', '.join(tests)} from documents where {own}").row(0)
        return dict(compress(same.items(), holds))

    def cited(table: pl.DataFrame) -> dict[str, pl.DataFrame]:
        names = dict(view.db.citations(corpus, table["document"].to_list()).rows())
        places = pl.Series(_CITATION, map(names.get, table["document"]))
        return {"": table.drop(*throughout(table)).with_columns(places)}

    def details(table: pl.DataFrame) -> dict[str, object]:
        same = throughout(table.drop(unasked))
        alike = "; ".join(f"{name} “{value}”" for name, value in same.items())
        remark = f"All have the same {alike}." if alike else ""
        return {"pager": (skip, table.height, total, DOCUMENTS_A_PAGE), "remark": remark}

    # Saved measures are many, and Explore shows them.
    unasked = {*view.features(text).measures} - {each.column for each in view.choices()}
    shown = [name for name in view.features(text).columns if name not in unasked]
    if view.size(corpus, "documents") > 1:
        # A book's ids hold our count of its chapters too.
        hidden = ("document", "chapter", *(("id", "heading") if "heading" in shown else ()))
        shown = [_CITATION, *(name for name in shown if name not in hidden)]
    return Panel(
        "documents",
        "Documents and their metadata",
        call("sql", f"{query} limit {DOCUMENTS_A_PAGE} offset {skip}"),
        whole=call("sql", query, most_rows=TOO_MANY),
        subject=f"of {view.subject(text)}" if where else "",
        columns=shown,
        headings={_CITATION: "place"},
        divided=cited,
        links=lambda row: dict.fromkeys(
            (_CITATION, "document", "title"),
            address("read", text=text, document=row["document"], **view.chosen()),
        ),
        details=details,
    )


def _alike(table: pl.DataFrame) -> dict[str, object]:
    """The columns that have one value in every row, which is then said once."""
    same = (each for each in table if table.height > 1 and each.n_unique() == 1)
    return {each.name: each[0] for each in same if each.count()}


def _words(view: View, text: str) -> Panel:
    stopwords = view.stopwords(text)
    words = call("ngrams", text, top=15, stopwords=stopwords, where=view.where(text))
    return Panel(
        "words",
        "Commonest words",
        words,
        whole=words.but(top=TOO_MANY),
        note="Without stop words." if stopwords else "",
        headings={"ngram": "word"},
        links=lambda row: dict.fromkeys(
            ("ngram", "count"), search_for(text, row["ngram"], **view.chosen())
        ),
    )
