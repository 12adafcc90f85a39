"""Questions about two texts, or two choices of one: changed words, echoes, copies and labels."""

import re
from collections.abc import Callable, Mapping

import polars as pl

from lmsql.web.fields import FieldError
from lmsql.web.studies.study import MOST_ROWS, Study, place_of, reading
from lmsql.web.views import TOO_MANY, Call, Panel, Row

ECHOES = 20
_WORD = re.compile(r"(\w+)")


def changes(study: Study) -> list[Panel]:
    options = study.view.options("similar", "unit", "all") | study.against()
    options["sample_by"] = study.view.column("sample_by", study.text)

    def links(row: Row) -> dict[str, str | None]:
        return {"word": study.view.but(ask="similar", word=row["word"], all=None, sample_by=None)}

    return [
        study.ranked(
            "list",
            "Words whose use differs",
            study.call("similar", **options),
            subject=f"in {study.both}",
            note="A word opens its longer list of neighbours, in both texts.",
            columns=("word", "change", "neighbours", "neighbours_against", "q_value"),
            headings={"neighbours": "used here as", "neighbours_against": "used there as"},
            meanings={
                "change": "From 0 to 1: how far the words around it differ, beyond chance.",
                "neighbours": "The words that are used most as it is, in the first text.",
                "neighbours_against": "The same in the other text.",
            },
            links=links,
        )
    ]


def echoes(study: Study) -> list[Panel]:
    assert study.other is not None
    other, by = study.other, study.view.value("overlap.by") or "passage"
    options = study.view.options("overlap", "n") | study.against(may_be_itself=True)
    shared = study.call("overlap", **options, by=by)
    if by != "passage":
        return [_overlap(study, other, shared)]
    return [
        study.panel(
            "list",
            "Echoes",
            shared.but(top=study.top("overlap", ECHOES)),
            whole=shared.but(top=TOO_MANY),
            subject=f"in {study.both}",
            note="Those with the rarest words come first. A word that only one has is marked.",
            template="echoes",
            links=lambda row: {
                "text": reading(study.text, at=row["sentence"]),
                "against_text": reading(other, at=row["against_sentence"]),
            },
            details=lambda _: {"differing": _differing, "texts": (study.text, other)},
        )
    ]


def _differing(passage: str, other: str) -> list[tuple[str, bool]]:
    """The passage in pieces, each with whether it is a word that the other lacks."""
    known = set(_WORD.findall(other.casefold()))
    pieces = enumerate(_WORD.split(passage))
    return [(piece, k % 2 == 1 and piece.casefold() not in known) for k, piece in pieces]


def _overlap(study: Study, other: str, shared: Call) -> Panel:
    texts = {"document": study.text, "against_document": other}
    own, theirs = map(place_of, texts)
    is_whole = shared.options["by"] == "text"
    if not is_whole and shared.options["by"] != "document":
        raise FieldError("Choose one of the ways to show it.", "overlap.by")

    def links(row: Row) -> dict[str, str | None]:
        at = reading(study.text, at=row["sentence"]), reading(other, at=row["against_sentence"])
        return dict(zip((own, theirs), at, strict=True))

    listing = {"links": links, **_documents(study, texts, "word_share")}
    return study.panel(
        "list",
        "Overlap",
        shared,
        subject=f"of {study.both}",
        columns=(own, "sentences", "duplicates", "word_share", "ngram_share", theirs),
        headings={own: "document", theirs: "shares most with"},
        meanings={
            "sentences": "How many sentences it has.",
            "duplicates": "Those of them that the other text has too.",
            "word_share": "The part of its words that are in such a sentence, or in a shared run.",
            "ngram_share": "The part of its runs of that many words that the other text has.",
        },
        **({} if is_whole else listing),
    )


def finding_copies(study: Study) -> Call:
    options = study.view.options("dedup", "threshold")
    return study.call("dedup", **options, **study.against(may_be_itself=True))


def copies(study: Study) -> list[Panel]:
    texts = {"document": study.text, "duplicate_of": study.other or study.text}
    own, theirs = map(place_of, texts)
    return [
        study.panel(
            "list",
            "Copies",
            finding_copies(study),
            subject=f"in {study.both}",
            columns=(own, theirs, "similarity"),
            headings={own: "document", theirs: "repeats"},
            meanings={"similarity": "The part of their runs of five words that both have."},
            links=_to_documents(texts),
            **_documents(study, texts),
        )
    ]


def labels(study: Study) -> list[Panel]:
    assert study.other is not None
    view, texts = study.view, {"document": study.text}
    label, known = view.column("label", study.other), study.against()["against_where"]
    teacher = study.other_subject
    # The documents in doubt would else be judged by what was learnt from themselves.
    if study.other == study.text and not known:
        known, teacher = f"({view.where(study.text)}) is not true", "its other documents"
    options = {"train": study.other, "train_where": known, "label": label}
    return [
        study.panel(
            "list",
            f"The likeliest {label}",
            study.call("classify", **options, **view.options("classify", "method", "all_text")),
            subject=f"in {study.subject}, learnt from {teacher}",
            note="The likeliest is always one of those that it learnt, even if none of them fits.",
            columns=(
                *(place_of("document"), "predicted", "runner_up", "log10_odds", "distance"),
                *("margin", "actual", "deciding_words"),
            ),
            headings={
                place_of("document"): "document",
                "predicted": "likeliest",
                "actual": "given",
            },
            meanings={
                "log10_odds": "Its lead over the runner-up, in powers of ten. Words come in "
                "bursts, so this overstates how sure it is.",
                "margin": "How much further away the runner-up is.",
                "actual": f"The {label} that the document has.",
                "deciding_words": "The words that did most for the likeliest.",
            },
            links=_to_documents(texts),
            **_documents(study, texts),
        )
    ]


def _to_documents(texts: Mapping[str, str]) -> Callable[[Row], dict[str, str | None]]:
    return lambda row: {place_of(e): reading(text, document=row[e]) for e, text in texts.items()}


def _documents(study: Study, texts: Mapping[str, str], largest: str = "") -> dict[str, object]:
    """For a panel that has a row for each document: as many as a page holds, and cited."""

    def divided(table: pl.DataFrame) -> dict[str, pl.DataFrame]:
        table = table.sort(largest, descending=True, maintain_order=True) if largest else table
        return {"": study.cited(table.head(MOST_ROWS), texts)}

    def details(table: pl.DataFrame) -> dict[str, object]:
        cut = f"These are the first {MOST_ROWS} of {table.height:,}. A download has all."
        return {"remark": cut * (table.height > MOST_ROWS)}

    return {"divided": divided, "details": details}
