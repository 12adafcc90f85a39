"""The chart of each section of a comparison, drawn from that section's table."""

from collections.abc import Callable, Sequence
from functools import partial

import polars as pl

from lmsql.analysis.comparison.keyword_sections import BLOCKS
from lmsql.analysis.comparison.result import Comparison
from lmsql.analysis.trends.periods import BINS
from lmsql.core.errors import LmsqlError, UsageError
from lmsql.core.escaping import one_line
from lmsql.output.charts import panels
from lmsql.output.charts.drawing import Chart, layer, quantity
from lmsql.output.charts.labels import fitted
from lmsql.output.charts.panels import bars, colour_of, heading, lines, matrix, number
from lmsql.output.charts.scatter import scatters
from lmsql.output.charts.trends import MOST_PANELS, Axis, lines_with_bands

Drawing = Callable[[pl.DataFrame, Sequence[str]], list[Chart]]

_WIDE = 800
_BARS = 20
_NAME_WIDTH = 180
_SYMBOLS = {"<EOS>": "(sentence end)"}
_OF_TEXTS = ("text", "text_a", "text_b", "trained_on", "tested_on")


def section_chart(comparison: Comparison, name: str, *, narrow: bool = False) -> Chart:
    """All the panels of a section as one chart."""
    if name not in _DRAWINGS and name != "frequencies":
        charted = ", ".join(sorted([*_DRAWINGS, "frequencies"]))
        raise UsageError(f"The section {name} has no chart. These have one: {charted}.")
    drawn = section_panels(comparison, name, narrow=narrow)
    if not drawn:
        reason = comparison.skipped.get(name, "Compare longer texts.")
        raise LmsqlError(f"The section {name} has nothing to draw. {reason}")
    if len(drawn) == 1:
        return drawn[0]
    return {"concat": drawn, "columns": 1 if narrow else 2, "spacing": 32, "resolve": panels.APART}


def section_panels(comparison: Comparison, name: str, *, narrow: bool = False) -> list[Chart]:
    """No panel for a section that is empty or has no chart. Only the scatter is ever wide."""
    table = _drawable(comparison[name])
    if table.is_empty():
        return []
    # Two names may share a title.
    names = fitted([one_line(text) for text in comparison.texts], _NAME_WIDTH)
    table = table.with_columns(pl.col(each).replace(names) for each in _OF_TEXTS if each in table)
    if name == "frequencies":
        keywords = list(comparison["keywords"]["word"]) if "keywords" in comparison else []
        width = panels.WIDTH if narrow or len(comparison.texts) > 2 else _WIDE
        return scatters(table, [one_line(word) for word in keywords], width)
    return _DRAWINGS[name](table, list(names.values())) if name in _DRAWINGS else []


def _drawable(table: pl.DataFrame) -> pl.DataFrame:
    """Control characters are not XML, and infinity is not JSON."""
    strings = [
        column.replace({each: one_line(each) for each in column.drop_nulls().unique()})
        for column in table.select(pl.col(pl.String))
    ]
    floats = pl.col(pl.Float64)
    return table.with_columns(*strings, pl.when(floats.is_finite()).then(floats))


def _lines(title: Chart, x: Chart, y: Chart, table: pl.DataFrame, _: Sequence[str]) -> list[Chart]:
    return [lines(table, title, x, y)]


def _sentence_lengths(table: pl.DataFrame, _: Sequence[str]) -> list[Chart]:
    """Each point stands in the middle of its bin."""
    title = heading("Sentences by their length", "In bins of 1–4 words, 5–9, 10–14 and so on")
    x, y = number("words", "words in the sentence"), number("share", "share of sentences", ".0%")
    return [lines(table.with_columns(pl.col("words") + 2), title, x, y)]


def _ranked(
    value: str, subtitle: str, number_format: str, table: pl.DataFrame, texts: Sequence[str]
) -> list[Chart]:
    """A panel of bars for each text, all on one scale."""
    table = table.drop_nulls(value)
    panels = []
    for place, text in enumerate(texts):
        if (part := table.filter(text=text).head(_BARS)).height:
            title, most = heading(text, subtitle + _doubt(part)), max(table[value])
            panels.append(bars(part["word", value], title, colour_of(place), most, number_format))
    return panels


def _doubt(rows: pl.DataFrame) -> str:
    """Significant rows come first."""
    if "significant" not in rows or rows["significant"].all():
        return ""
    passed = int(rows["significant"].sum())
    return f"; significant: only the first {passed}" if passed else "; none is significant"


def _summary(table: pl.DataFrame, _: Sequence[str]) -> list[Chart]:
    measures = [
        ("words", heading("Length", "Words"), ",d"),
        ("diversity", heading("Lexical diversity", "Distinct words in equal windows"), ".1%"),
    ]
    return [
        bars(rows, title, "#5b6b79", max(rows[column]), number_format)
        for column, title, number_format in measures
        if (rows := table.select("text", column).drop_nulls()).height
    ]


def _positions(table: pl.DataFrame, texts: Sequence[str]) -> list[Chart]:
    """Two texts show the same keywords. With more, each shows those most its own."""
    rate = pl.col("per_thousand_tokens")
    table = table.with_columns(
        owned=rate.sum().over("text", "word") / rate.sum().over("word"),
        shade=rate / rate.max().over("word"),
    )
    table = table.sort(pl.col("text") != texts[0], "owned", "word", descending=[False, True, False])
    drawn = []
    for place, text in enumerate(texts):
        own = table.filter(text=text)
        listed = table if len(texts) == 2 else own
        words = listed["word"].unique(maintain_order=True).head(2 * _BARS if len(texts) == 2 else 6)
        rows = own.join(words.to_frame().with_row_index("row"), on="word").select(
            "row", "shade", start=(pl.col("block") - 1) / BLOCKS, end=pl.col("block") / BLOCKS
        )
        shade = quantity("shade", legend=None)
        strip = layer(
            rows.sort("row", "start").to_dicts(),
            {"type": "bar", "color": colour_of(place), "height": {"band": 0.76}, "aria": False},
            x={**number("start", "from start to end", ".0%"), "scale": {"domain": [0, 1]}},
            x2={"field": "end"},
            opacity={**shade, "scale": {"domain": [0, 1], "range": [0.08, 1]}},
        )
        title = heading(text, "Uses per token; a word has one scale in every text")
        if words.len():
            drawn.append(panels.in_rows(title, [strip, panels.row_labels(words.to_list())]))
    return drawn


def _crossed(
    value: str, title: Chart, number_format: str, table: pl.DataFrame, _: Sequence[str]
) -> list[Chart]:
    cells = table.select("trained_on", "tested_on", value).drop_nulls()
    return (
        [matrix(cells, title, ("trained on", "tested on"), number_format)] if cells.height else []
    )


def _gaps(table: pl.DataFrame, texts: Sequence[str]) -> list[Chart]:
    """For each text, its costliest words under the model that predicts it worst."""
    table = table.drop_nulls("bits_per_token").with_columns(
        pl.col("word").replace(_SYMBOLS), bits=pl.col("bits_per_token")
    )
    worst = {
        text: max(models, key=lambda rows: rows["bits"].sum()).head(_BARS)
        for text in texts
        if (models := table.filter(tested_on=text).partition_by("trained_on"))
    }
    largest = max((max(rows["bits"]) for rows in worst.values()), default=0)
    drawn = []
    for place, text in enumerate(texts):
        if (rows := worst.get(text)) is not None:
            title = heading(text, f"Extra bits per token; model of {rows['trained_on'][0]}")
            drawn.append(bars(rows["word", "bits"], title, colour_of(place), largest, ".3f"))
    return drawn


def _distances(table: pl.DataFrame, _: Sequence[str]) -> list[Chart]:
    titles = {
        "jensen_shannon": heading("Jensen-Shannon divergence", "Bits; 0 is the same word use"),
        "burrows_delta": heading("Burrows's Delta", "Lower is closer in style"),
    }
    drawn = []
    for column, title in titles.items():
        cells = table.select("text_a", "text_b", column).drop_nulls()
        mirrored = cells.select(text_a="text_b", text_b="text_a", **{column: column})
        if cells.height:
            both = cells.vstack(mirrored).unique(["text_a", "text_b"], maintain_order=True)
            drawn.append(matrix(both, title, ("", ""), ".2f"))
    return drawn


def _speech(table: pl.DataFrame, _: Sequence[str]) -> list[Chart]:
    rows = table.select("text", "share").drop_nulls()
    return [bars(rows, heading("Speech", "Share of the words"), "#5b6b79", 0.82, ".1%")]


def _parts_of_speech(table: pl.DataFrame, texts: Sequence[str]) -> list[Chart]:
    return _ranked("share", "Share of the words", ".1%", table.rename({"pos": "word"}), texts)


def _trends(table: pl.DataFrame, texts: Sequence[str]) -> list[Chart]:
    """A panel for each term, with a line for each text."""
    axis = Axis.of(None, BINS)
    table = panels.with_short_names(table, ["text"], panels.WIDTH // 3)
    return [
        {
            "title": heading(own["term"][0], "With 95% intervals"),
            **lines_with_bands(own.with_columns(term="text"), axis, panels.WIDTH, 200),
        }
        for own in table.partition_by("term", maintain_order=True)[:MOST_PANELS]
    ]


_DRAWINGS: dict[str, Drawing] = {
    "summary": _summary,
    "sentence_lengths": _sentence_lengths,
    "rank_frequency": partial(
        _lines,
        heading("Rank against frequency", "Zipf's law is a straight line"),
        number("rank", "rank of the word", log=True),
        number("per_million", "per million words", log=True),
    ),
    "vocabulary_growth": partial(
        _lines,
        heading("Distinct words so far", "Compare the lines at the same length"),
        number("words", "words read"),
        number("types", "distinct words"),
    ),
    "keywords": partial(_ranked, "g2", "Keywords, by G²", ",.0f"),
    "key_phrases": partial(_ranked, "g2", "Key phrases, by G²", ",.0f"),
    "phrases": partial(_ranked, "g2", "Terms and expressions, by G²", ",.0f"),
    "keyword_positions": _positions,
    "next_words": partial(_ranked, "share", "Share of the next words", ".1%"),
    "next_word_accuracy": partial(
        _crossed, "top_1_accuracy", heading("First guess right", "Higher is better"), ".1%"
    ),
    "cross_perplexity": partial(
        _crossed,
        "perplexity",
        heading("Perplexity of each model on each text", "Lower is less surprised"),
        ",.0f",
    ),
    "perplexity_gap": _gaps,
    "distances": _distances,
    "speech": _speech,
    "parts_of_speech": _parts_of_speech,
    "trends": _trends,
}
