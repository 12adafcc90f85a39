"""Models: a sentence shaded by surprise, a word's arithmetic, next words and perplexity."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import polars as pl

from lmsql.core.errors import require
from lmsql.output.surprise import SHADE_NAMES, pieces, shade_of
from lmsql.web.views import TOO_MANY, Page, Panel, Row, View, call, search_for

LONGEST_TYPED = 2000
_BOS = "<BOS>"


@dataclass(frozen=True)
class Shaded:
    """A piece of a sentence. One that the model predicted has a `link` to its arithmetic."""

    text: str
    link: str = ""
    shade: int = 0
    is_unknown: bool = False
    is_chosen: bool = False
    tip: str = ""


def page(view: View) -> Page:
    model = view.model() or next(iter(view.models), None)
    to_train_on = next((name for name in view.texts if name.endswith(":train")), None)
    context = {"model": model, "to_train_on": to_train_on}
    if model is None:
        return Page("Models", context=context)
    typed, panels = view.get("sentence") or "", []
    require(
        len(typed) <= LONGEST_TYPED,
        f"Type up to {LONGEST_TYPED:,} characters here. For more, add the text and score that.",
    )
    source = view.stored.filter(name=model)["source"][0]
    trained_on = source if source in view.texts else None
    if typed:
        panels.append(_surprise(view, model, typed))
    if word := view.given.get("word"):
        panels.append(_arithmetic(view, model, word, trained_on))
    panels.append(_next_words(view, model, typed, trained_on))
    if text := view.text():
        panels += _on_a_text(model, text)
    return Page(model, panels, context)


def _surprise(view: View, model: str, typed: str) -> Panel:
    def shaded(row: Row) -> Iterator[Shaded]:
        after = f"{_BOS} "
        for text, factor in pieces(row["text"], row["factors"] or []):
            if factor is None:
                yield Shaded(text)
            else:
                probability = factor["probability"]
                after = after.rstrip() if factor["form"] is None else after
                bits = -math.log2(probability) if probability else math.inf
                yield Shaded(
                    text,
                    view.but(model=model, word=text, after=after, p=f"{probability:.6g}"),
                    shade_of(probability),
                    factor["is_oov"],
                    (view.given.get("word"), view.given.get("after")) == (text, after),
                    f"{probability:.3g}, or {bits:.1f} bits",
                )
            after += text

    score = call("score", model, text=typed)
    return Panel(
        "surprise",
        "Surprise",
        score.but(factors=LONGEST_TYPED),
        whole=score.but(by="token"),
        template="surprise",
        columns=("sentence", "predictions", "oov", "log10_probability", "perplexity"),
        details=lambda table: {
            "sentences": [list(shaded(row)) for row in table.iter_rows(named=True)],
            "shades": SHADE_NAMES,
        },
    )


def _arithmetic(view: View, model: str, word: str, trained_on: str | None) -> Panel:
    after = view.given.get("after", "")

    def links(row: Row) -> dict[str, str | None]:
        ngram = row.get("ngram") or "<"
        is_in_the_text = trained_on and row.get("count") and "<" not in ngram
        return {"count": search_for(str(trained_on), ngram) if is_in_the_text else None}

    def shown(table: pl.DataFrame) -> dict[str, pl.DataFrame]:
        return {"": table.drop("word", "share", "handed_down", "lower", strict=False)}

    def details(table: pl.DataFrame) -> dict[str, object]:
        """`p` is the word's probability in the sentence that it was clicked in."""
        there = view.get("p")
        if there in (None, f"{table['probability'][-1]:.6g}"):
            return {}
        return {"caveat": f"In the sentence it has {there}, since its context is read otherwise."}

    return Panel(
        "arithmetic",
        f"The arithmetic of “{word}”",
        call("prob", model, word, after=after, explain=True),
        note="The last row gives the model's answer.",
        links=links,
        divided=shown,
        details=details,
    )


def _next_words(view: View, model: str, typed: str, trained_on: str | None) -> Panel:
    """After the words before the chosen one, or else after all that was typed."""
    after = view.given.get("after") or f"{_BOS} {typed}"
    begun = after.removeprefix(_BOS).strip()

    def links(row: Row) -> dict[str, str | None]:
        is_word = not row["word"].startswith("<")
        return {
            "word": search_for(trained_on, row["word"]) if trained_on and is_word else None,
            "probability": view.but(model=model, word=row["word"], after=after, p=None),
        }

    predict = call("predict", model, after=after)
    return Panel(
        "next",
        "Next words",
        predict,
        whole=predict.but(top=TOO_MANY),
        note=f"After “{begun}”." if begun else "At the start of a sentence.",
        links=links,
    )


def _on_a_text(model: str, text: str) -> list[Panel]:
    def links(row: Row) -> dict[str, str | None]:
        is_word = not row["word"].startswith("<")
        return dict.fromkeys(("word", "count"), search_for(text, row["word"]) if is_word else None)

    scores = ("text", "predictions", "oov", "zeros", "perplexity", "perplexity_known")
    whole, words = call("perplexity", model, text), call("score", model, text, by="type", top=10)
    return [
        Panel("perplexity", "Perplexity", whole, columns=scores, defines_columns=True),
        Panel("costliest", "The words that cost most", words, words.but(top=TOO_MANY), links=links),
    ]
