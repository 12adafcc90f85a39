"""Models: surprise, a word's arithmetic, next words, perplexity, writing and learning curves."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import polars as pl

from lmsql.core.choices import Axis, Punctuation, Smoothing, Unit
from lmsql.engine.render import literal
from lmsql.output.surprise import SHADE_NAMES, pieces, shade_of
from lmsql.storage.entries import Model
from lmsql.web.fields import FieldError
from lmsql.web.views import TOO_MANY, Page, Panel, Row, View, address, call, corpus_of, search_for

LONGEST_TYPED = 2000
_SENTENCES, _MOST_SENTENCES = 5, 100
_BOS = "<BOS>"
_SMOOTHINGS = {
    Smoothing.MLE: "No smoothing: plain shares of the counts. What was never seen is impossible.",
    Smoothing.ADD_LAMBDA: "Adds “Lambda” to every count. Left at 1, it is add-one, or Laplace.",
    Smoothing.INTERPOLATION: "Mixes the estimates of all orders, with weights that you give.",
    Smoothing.JELINEK_MERCER: "The same mixture, with weights that are fitted on held-out text.",
    Smoothing.BACKOFF: "Uses the longest history that was seen, without any discount.",
    Smoothing.STUPID_BACKOFF: "Falls back to a shorter history at a fixed cost. It ranks words, "
    "but gives no probabilities and so no perplexity.",
    Smoothing.DISCOUNTED_BACKOFF: "Takes a “Discount” off each count, and gives it to the unseen "
    "words by a shorter history.",
    Smoothing.KATZ: "Backs off likewise, with Good-Turing's discounts on small counts.",
    Smoothing.GOOD_TURING: "Revises each count by how many n-grams were seen once more often.",
    Smoothing.WITTEN_BELL: "Trusts a history less, the more different words have followed it.",
    Smoothing.ABSOLUTE: "Takes a “Discount” off each count, and always mixes in a shorter history.",
    Smoothing.KNESER_NEY: "As absolute, but a shorter history counts the different words that "
    "came before an n-gram, and not its uses.",
    Smoothing.MODIFIED_KNESER_NEY: "Kneser-Ney with three discounts, for counts of 1, 2 and more. "
    "It usually predicts best.",
}

_MEANINGS = {
    "n": "The order: how many words are looked at, with this one. 0 treats all words alike.",
    "ngram": "The word, after the history that this order sees.",
    "count": "How many times it follows that history in training.",
    "adjusted": "Kneser-Ney's count: how many different words come before it.",
    "history_adjusted": "The sum of the adjusted counts of all that follows the history.",
    "probability": "The word's probability, by this order and those below it.",
    "arithmetic": "Its own share, and what the history hands down to the order below.",
    "low": "The lower end of a 95% interval on the perplexity.",
    "is_oov": "Whether the model never saw it in training.",
    "mean_bits": "The surprise of one use. A bit more is half as likely.",
    "share": "Its part of the whole text's surprise.",
}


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
    to_train_on = view.text("train") or next((e for e in view.texts if e.endswith(":train")), None)
    context: dict[str, object] = {
        "model": model,
        "to_train_on": to_train_on,
        "to_judge_on": _dev_beside(view, to_train_on),
        "smoothings": _SMOOTHINGS,
        "smoothing_names": {e: e for e in Smoothing}
        | {Smoothing.ADD_LAMBDA: "add-lambda (add-one)"},
    }
    curves = [_curve(view, to_train_on)] if to_train_on and view.get("held_out") else []
    if model is None:
        return Page("Models", curves, context)
    typed, panels = view.get("sentence") or "", []
    if len(typed) > LONGEST_TYPED:
        advice = "For more, add the text and score that."
        raise FieldError(f"Type up to {LONGEST_TYPED:,} characters here. {advice}", "sentence")
    stored = view.stored.filter(name=model).row(0, named=True)
    entry = view.db.manifest().model(model)
    trained_on = stored["source"] if stored["source"] in view.texts else None
    facts = (
        stored["n"] and f"order {stored['n']}",
        stored["smoothing"],
        f"from {stored['source']}",
    )
    rivals = [each for each in view.several("rival", view.models, "model") if each != model]
    dev = _dev_beside(view, trained_on)
    text = view.text() or (dev if rivals and not typed else None)
    context |= {
        "about": ", ".join(filter(None, facts)),
        "text": text,
        "dev": dev,
        "ngrams": sum(entry.ngrams),
        "is_mixture": bool(entry.components),
        "sentences": _SENTENCES,
        "most_sentences": _MOST_SENTENCES,
    }
    if typed:
        panels += [_surprise(view, [model, *rivals], k, typed) for k in range(len(rivals) + 1)]
    if word := view.given.get("word"):
        panels.append(_arithmetic(view, model, word, trained_on))
    panels.append(_next_words(view, model, typed, trained_on))
    if text:
        panels += _on_a_text(view, model, rivals, text)
    if view.get("write"):
        panels.append(_written(view, model))
    exports = {"model.arpa": call("export", model, f"{model}.arpa")}
    return Page(model, [*panels, *curves], context, exports=exports)


def _dev_beside(view: View, text: str | None) -> str | None:
    """The dev part of the split that made this train part. Any other text may overlap it."""
    dev = text and text.endswith("train") and f"{text.removesuffix('train')}dev"
    return dev if dev and dev in view.texts else None


def _curve(view: View, text: str) -> Panel:
    options = view.options("curve", "by", "smoothing", "order", "values")
    dev = view.value("curve.dev", "held_out")
    return Panel(
        "curve",
        "Curve",
        call("curve", text, dev=dev, **options),
        subject=f"of {text} against {dev}",
        asks="held_out",
        reads={"train": text, "held_out": dev, **{e: view.get(e) or "" for e in options}},
        template="chart",
        headings={"value": options["by"] or "order"},
        rounds=options["by"] != Axis.LAMBDA,
        draws_itself=True,
        size=view.on_a_phone(),
    )


def _surprise(view: View, models: list[str], k: int, typed: str) -> Panel:
    """Of one of the models that are compared. A click on its words puts it first."""
    model, others = models[k], models[:k] + models[k + 1 :]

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
                    view.but(
                        model=model, rival=others, word=text, after=after, p=f"{probability:.6g}"
                    ),
                    shade_of(probability),
                    factor["is_oov"],
                    (view.given.get("word"), view.given.get("after"), k) == (text, after, 0),
                    f"{probability:.3g}, or {bits:.1f} bits",
                )
            after += text

    score = call("score", model, text=typed)
    return Panel(
        f"surprise-{k}" if k else "surprise",
        "Surprise",
        score.but(factors=LONGEST_TYPED),
        whole=score.but(by="token"),
        subject=f"of {model}",
        asks="sentence",
        sql=f"select * from score_text({literal(model)}, {literal(typed)});",
        template="surprise",
        columns=("sentence", "predictions", "oov", "log10_probability", "perplexity"),
        details=lambda table: {
            "sentences": [list(shaded(row)) for row in table.iter_rows(named=True)],
            "shades": SHADE_NAMES,
        },
    )


def _as_counted(entry: Model) -> dict[str, Any]:
    """For a search that reads tokens as the model does."""
    unit, marks = entry.selection.unit, entry.selection.punctuation
    return {
        "unit": None if unit is Unit.WORD else unit,
        "punctuation": marks if marks is Punctuation.DROP else None,
    }


def _arithmetic(view: View, model: str, word: str, trained_on: str | None) -> Panel:
    after, entry = view.given.get("after", ""), view.db.manifest().model(model)
    # The counts are of the text as it was then.
    is_as_trained = trained_on and view.size(trained_on, "tokens") == entry.source.get("tokens")

    def links(row: Row) -> dict[str, str | None]:
        ngram = row.get("ngram") or "<"
        if not (is_as_trained and row.get("count") and "<" not in ngram):
            return {}
        return {"count": search_for(str(trained_on), ngram, **_as_counted(entry))}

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
        subject=f"in {model}",
        note="The last row gives the model's answer.",
        meanings=_MEANINGS,
        defines_columns=True,
        links=links,
        divided=shown,
        details=details,
    )


def _next_words(view: View, model: str, typed: str, trained_on: str | None) -> Panel:
    """After the words before the chosen one, or else after the last sentence that was typed."""
    after = view.given.get("after") or f"{_BOS} {typed and view.db.last_sentence(model, typed)}"
    begun = after.removeprefix(_BOS).strip()

    def links(row: Row) -> dict[str, str | None]:
        is_word = not row["word"].startswith("<")
        return {
            "word": search_for(trained_on, row["word"]) if trained_on and is_word else None,
            "probability": view.but(model=model, word=row["word"], after=after, p=None),
        }

    def details(table: pl.DataFrame) -> dict[str, object]:
        never = f"{model} never saw this history in training, so it gives no word a chance."
        return {} if table["probability"].sum() else {"caveat": f"{never} Smoothing mends that."}

    predict = call("predict", model, after=after)
    return Panel(
        "next",
        "Next words",
        predict,
        whole=predict.but(top=TOO_MANY),
        note=f"After “{begun}”." if begun else "At the start of a sentence.",
        subject=f"by {model}",
        template="next_words",
        divided=lambda table: {"": table.filter(pl.col("probability") > 0)},
        details=details,
        links=links,
    )


def _on_a_text(view: View, model: str, rivals: list[str], text: str) -> list[Panel]:
    where, subject, chosen = view.where(text), view.subject(text), view.chosen()
    manifest = view.db.manifest()
    entry, corpus = manifest.model(model), manifest.corpus(corpus_of(text))
    # Else the model counts tokens of its own, which no search finds.
    is_read_alike = set(entry.tokenizer.differences(corpus.tokenizer)) <= {"segment"}

    def links(row: Row) -> dict[str, str | None]:
        is_word = is_read_alike and not row["word"].startswith("<")
        lines = view.lines(text, row["word"], **_as_counted(entry)) if is_word else None
        return dict.fromkeys(("word", "count"), lines)

    scores = ("perplexity", "perplexity_known", "predictions", "oov", "zeros")
    perplexity = Panel(
        "perplexity",
        "Perplexity",
        call("perplexity", model, *rivals, text, interval=bool(rivals), where=where),
        subject=f"of {', '.join([model, *rivals])} on {subject}",
        note="Lower is better." * bool(rivals),
        asks="text",
        # Each run on a test part is recorded as one more use of it.
        reads={"model": model, "text": text, "rival": view.given.get("rival", ""), **chosen},
        keeps=True,
        meanings=_MEANINGS,
        columns=("model", scores[0], "low", "high", *scores[1:]) if rivals else scores,
        defines_columns=True,
        links=lambda row: {"model": address("models", model=row["model"], text=text, **chosen)},
    )
    words = call("score", model, text, by="type", top=10, where=where)
    costliest = Panel(
        "costliest",
        "The words that cost most",
        words,
        words.but(top=TOO_MANY),
        subject=f"for {model} on {subject}",
        reads={"model": model, "text": text, **chosen},
        headings={"is_oov": "unknown"},
        meanings={**_MEANINGS, "count": "How many times it is used in this text."},
        defines_columns=True,
        links=links,
    )
    return [perplexity, costliest]


def _written(view: View, model: str) -> Panel:
    options = view.options("generate", "prompt", "count", "temperature", "seed")
    options["count"] = options["count"] or _SENTENCES
    if options["count"] > _MOST_SENTENCES:
        raise FieldError(f"A page has up to {_MOST_SENTENCES} sentences.", "generate.count")
    return Panel(
        "written",
        "Sentences",
        call("generate", model, **options),
        subject=f"by {model}",
        asks="generate.prompt",
        template="written",
        details=lambda _: {"again": view.but(seed=(options["seed"] or 0) + 1)},
    )
