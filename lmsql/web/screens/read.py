"""Read: a place in a text, with a search's matches marked."""

import polars as pl

from lmsql.web.views import Page, Panel, View, call, corpus_of

SENTENCES_A_PAGE = 40
# Sentences before the one that a line of the concordance opens.
LEAD = 6


def page(view: View) -> Page:
    text = view.text() or next(iter(view.texts), None)
    if text is None:
        return Page("Read")
    text, at = corpus_of(text), view.value("read.sentence", "at")
    start = view.value("read.sentence") or (at and max(at - LEAD, 1))
    marking = {name: view.get(name) for name in ("unit", "punctuation")}
    passage = call(
        "read",
        text,
        sentence=start,
        document=view.value("read.document"),
        top=SENTENCES_A_PAGE,
        mark=view.get("q"),
        cql=bool(view.get("cql")),
        **marking,
    )

    def details(table: pl.DataFrame) -> dict[str, object]:
        first, last = table["sentence"][0], table["sentence"][-1]
        end = view.size(text, "sentences")
        return {
            "text": text,
            "at": at,
            "place": f"Sentences {first:,} to {last:,} of {end:,}",
            "earlier": max(first - SENTENCES_A_PAGE, 1) if first > 1 else None,
            "later": last + 1 if last < end else None,
            "documents": [
                document.partition_by("paragraph", maintain_order=True)
                for document in table.partition_by("document", "citation", maintain_order=True)
            ],
        }

    panel = Panel("passage", text, passage, template="passage", details=details)
    return Page(f"Reading {text}", [panel], {"text": text})
