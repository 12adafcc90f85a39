"""Questions about a text's words: the commonest, its phrases, those that rise, and those alike."""

from dataclasses import replace

import polars as pl

from lmsql.web.fields import FieldError
from lmsql.web.studies.study import ROWS, Study
from lmsql.web.views import TOO_MANY, Panel, Row

IN_DOCUMENTS = "How many documents have it."


def commonest(study: Study) -> list[Panel]:
    options = study.view.options("ngrams", "n", "after", "unit")
    is_words = options["n"] in (None, 1) and not options["after"]

    def links(row: Row) -> dict[str, str | None]:
        return dict.fromkeys(("ngram", "count"), study.lines(row, row["ngram"], options["unit"]))

    return [
        study.ranked(
            "list",
            "Commonest words" if is_words else "Commonest n-grams",
            study.call("ngrams", **options, stopwords=study.stopwords()),
            note="" if is_words else "An n-gram does not run over punctuation.",
            columns=("ngram", "count", "per_million"),
            headings={"ngram": options["unit"] or "word"} if is_words else {"ngram": "n-gram"},
            links=links,
        )
    ]


def phrases(study: Study) -> list[Panel]:
    def links(row: Row) -> dict[str, str | None]:
        own, other = study.lines(row, row["phrase"]), study.other_lines(row["phrase"])
        return {"phrase": own, "count": own, "count_against": other}

    options = study.view.options("phrases", "min_count") | study.against()
    alone = "How closely its words belong together, times the logarithm of its count."
    apart = "G², the evidence that it is commoner here than in the other text."
    return [
        study.ranked(
            "list",
            "Fixed phrases",
            study.call("phrases", **options),
            subject=f"of {study.both}",
            columns=("phrase", "count", "count_against", "score", "documents"),
            headings={"count_against": "count there"},
            meanings={
                "score": apart if study.other else alone,
                "documents": IN_DOCUMENTS,
                "count_against": "Uses in the other text.",
            },
            links=links,
        )
    ]


def rising(study: Study) -> list[Panel]:
    view = study.view
    by, unit = view.trend_by(study.text), view.value("trends.unit")
    along = {"by": by or view.get("by"), "bin": by and view.value("trends.bin")}
    moving = study.call("trends", **along, unit=unit, stopwords=study.stopwords())

    def links(row: Row) -> dict[str, str | None]:
        # The count leaves out any documents that have no period, so it is no link.
        return {"term": study.lines(row, row["term"], unit, **along)}

    return [
        study.panel(
            "list",
            "Words that rise and fall",
            moving,
            subject=f"in {study.subject}, "
            + (f"by {by}" if by else "from the start to the end of each file or row"),
            whole=moving.but(top=TOO_MANY),
            columns=("term", "count", "tau", "q_value", "significant"),
            headings={"term": "word"},
            meanings={
                "tau": "Kendall's tau: 1 if its rate rises at every step, and -1 if it falls.",
                "significant": "Whether so steady a trend is unlikely by chance.",
            },
            links=links,
            divided=lambda table: {
                "Rising": table.filter(pl.col("tau") >= 0),
                "Falling": table.filter(pl.col("tau") < 0).reverse(),
            },
        )
    ]


def similar(study: Study) -> list[Panel]:
    word, unit = study.view.value("similar.word"), study.view.value("similar.unit")
    if study.other and study.group_by:
        message = "Give a list for each group, or set the text against another, but not both."
        raise FieldError(message, "against", "group_by")

    def links(row: Row) -> dict[str, str | None]:
        own, other = study.lines(row, row["word"], unit), study.other_lines(row["word"], unit)
        return {"word": other if row.get("is_there") else own}

    def a_list_each(table: pl.DataFrame) -> dict[str, pl.DataFrame]:
        there = table.with_columns(
            similarity="similarity_against", similarity_against="similarity", is_there=True
        )
        sides = {f"In {study.subject}": table, f"In {study.other_subject}": there}
        return {
            caption: rows.drop_nulls("similarity")
            .sort("similarity", descending=True)
            .head(study.top("similar", ROWS))
            for caption, rows in sides.items()
        }

    alike = study.ranked(
        "list",
        f"Words used as “{word}” is",
        study.call("similar", word, unit=unit, **study.against()),
        subject=f"in {study.both}",
        asks="similar.word",
        note="Opposites are often used alike. Good lists take about a million words.",
        columns=("word", "similarity", "similarity_against"),
        headings={"similarity_against": "in the other"},
        meanings={
            "similarity": "How alike the words around the two are: a cosine, of at most 1.",
            "similarity_against": "The same in the other text. Blank if it is too rare there.",
        },
        links=links,
    )
    return [replace(alike, divided=a_list_each) if study.other else alike]
