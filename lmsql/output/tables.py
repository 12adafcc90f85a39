"""Tables as the report and the workbench show them: rounded, with plain headings and a glossary."""

import math
from collections.abc import Collection
from dataclasses import dataclass

import polars as pl

from lmsql.analysis.comparison.keyword_sections import BLOCKS
from lmsql.analysis.trends.periods import BINS
from lmsql.core.escaping import one_line
from lmsql.output.cells import show_spaces, to_text

_HEADINGS = {
    "g2": "G²",
    **dict.fromkeys(["mean_sentence_words_margin", "diversity_margin", "share_margin"], "±"),
    "count_a": "count here",
    "count_b": "count elsewhere",
    "dispersion_a": "dispersion here",
    "dispersion_b": "dispersion elsewhere",
    "jensen_shannon": "Jensen-Shannon",
    "burrows_delta": "Burrows's Delta",
    "oov": "unknown words",
    "blocks": "uses in each block",
    "period": "part",
    "citation": "place",
}
# By column, or by section and column where a section uses the name in a sense of its own.
_MEANINGS = {
    "rank": "The place in this text's list, from 1.",
    "count": "How many times it is used.",
    "per_million": "Uses per million words, which compares texts of any length.",
    "count_a": "Uses in this text or group.",
    "count_b": "Uses in the other, or in all the others together.",
    "g2": "The evidence that the two rates differ. It grows with the counts and with the gap.",
    "log_ratio": "How much commoner it is here, or in the first, in doublings: 3 is eight times.",
    "log_odds_z": (
        "The difference in standard errors, with rare words pulled toward no difference (Monroe's "
        "weighted log odds). Past 2 is unlikely by chance, if uses do not come in bursts."
    ),
    "dispersion_a": "0 if its uses are spread evenly through this text, near 1 for one burst.",
    "dispersion_b": "The same in the other texts. Blank if they never use it.",
    "q_value": "The share of false finds to expect among the words with this value or less.",
    "significant": "Whether the difference holds from sample to sample: a q-value under 0.05.",
    **dict.fromkeys(
        ["mean_sentence_words_margin", "diversity_margin", "share_margin"],
        "Half the width of a 95% interval, from how much the samples vary.",
    ),
    "blocks": f"The count in each of {BLOCKS} equal blocks, from the start of the text to its end.",
    "documents": "How many documents.",
    "summary.documents": "Files, rows of a table, or chapters if the text was divided into them.",
    "sentences": "How many sentences the text has.",
    "tokens": "Words and punctuation marks.",
    "words": "Tokens that are not punctuation.",
    "types": "Distinct words, with capitals ignored.",
    "forms": "Distinct words as they are written.",
    "mean_sentence_words": "The average length of a sentence, in words.",
    "median_sentence_words": "Half the sentences have no more words than this.",
    "diversity": "The share of a window's words that are distinct, averaged over the windows.",
    "diversity_window": "The words in a window, which is the same for every text.",
    "sentence_lengths.words": "The shortest and the longest sentence that the bin takes.",
    "sentence_lengths.share": "The part of the text's sentences that are in the bin.",
    "vocabulary_growth.words": "Words read so far, from the start.",
    "vocabulary_growth.types": "Distinct words among them.",
    "theme": "The words that weigh most in it.",
    "themes.share": "The part of this text's passages that the theme takes up.",
    "share_elsewhere": "The same in the other texts together.",
    "stability": "The share of its first words that come back together in half of the passages.",
    "next_words.count": "How many times it comes next.",
    "next_words.share": "Its part of all the words that come next.",
    "trained_on": "The text that the model learnt from.",
    "tested_on": "The text whose held-out sentences it was tried on.",
    "top_1_accuracy": "How often the next token was the model's first guess.",
    "top_5_accuracy": "How often it was among the first five.",
    "top_1_accuracy_after": "The first guess, only where the chosen history comes before.",
    "top_5_accuracy_after": "The first five, in the same places.",
    "predictions": "The tokens tested, with the end of each sentence as one more.",
    "predictions_after": "Those of them that follow the chosen history.",
    "perplexity": "How many equally likely tokens the model is in effect choosing among.",
    "perplexity_known": "The same, without the unknown words.",
    "oov": "Tokens that the model never saw in training.",
    "cross_perplexity.oov": "Tokens tested that no model's training sample has.",
    "training_tokens": "The size of the sample that the model learnt from.",
    "perplexity_gap.count": "Uses in the held-out sentences.",
    "bits": "The surprise of all its uses together.",
    "perplexity_gap.bits": "What those uses cost this model, beyond what they cost the text's own.",
    "perplexity_gap.share": "The word's part of the whole gap between the two models.",
    "bits_per_token": "Those bits over the number of tokens tested, which compares across texts.",
    "jensen_shannon": "0 bits if all words have the same rates, and 1 if no word is in both.",
    "burrows_delta": "The distance in style, by the commonest words. Lower is closer.",
    "kind": "Whether the sentence is among the most or the least typical of its text.",
    "citation": "The heading of its chapter, or the name of its document.",
    "sentence": "Its number, counting from the start.",
    "score": "How much commoner its words are here than in the other texts, in doublings.",
    "speech_words": "Words in quotation marks, or after a dash of dialogue.",
    "speech.share": "The part of the text's words that are speech.",
    "pos": "The universal part of speech.",
    "parts_of_speech.share": "The part of the text's words that have it.",
    "period": "Where in the text, from its start at 0% to its end at 100%.",
    "trends.documents": "The documents that have some of this part.",
    "low": "The lower end of a 95% interval on the rate.",
    "high": "Its upper end.",
    "log_dice": "How much of the two words' uses they share, up to 14. One less is half as much.",
    "history_count": "How many times the words before it occur in training.",
    "zeros": "Predictions that got no probability at all.",
    "cross_entropy": "Bits per prediction: the perplexity's logarithm.",
    "distance": "Cosine Delta on the commonest words. Lower is closer.",
}

MOST_ROWS = 600
# Sections whose rows grow with the number of texts, and mean little in part.
_MOST_ROWS_OF = {"keyword_positions": 3_000, "perplexity_gap": 3_000}
_DECIMALS = {"jensen_shannon": 3, "bits_per_token": 4}
_ORDINALS = {"sentence", "block"}


@dataclass(frozen=True)
class Cell:
    """`order` is the unrounded number that the cell sorts by."""

    text: str
    order: float | None = None
    is_keyword: bool = False
    link: str | None = None


@dataclass(frozen=True)
class Column:
    """One that explains itself, such as `word`, has no `meaning`."""

    heading: str
    is_number: bool
    meaning: str = ""

    @classmethod
    def of(cls, column: pl.Series, section: str = "", heading: str | None = None) -> "Column":
        name = column.name
        meaning = _MEANINGS.get(f"{section}.{name}") or _MEANINGS.get(name, "")
        heading = heading or _HEADINGS.get(name, name.replace("_", " "))
        return cls(heading, column.dtype.is_numeric(), meaning)


@dataclass(frozen=True)
class Table:
    columns: list[Column]
    rows: list[tuple[Cell, ...]]
    caption: str = ""
    left_out: int = 0


def section_tables(table: pl.DataFrame, keywords: Collection[str], section: str) -> list[Table]:
    """A table for each text, where a text has several rows. `keywords` become buttons."""
    if table.is_empty():
        return []
    if section == "keyword_positions":
        table = _a_row_per_word(table)
    most = _MOST_ROWS_OF.get(section, MOST_ROWS)
    # These would push the summary off the page, which says elsewhere what the samples were.
    table = table.drop(
        name for name in table.columns if name.endswith("_error") or "sample" in name
    )
    beside = {name: name.removesuffix("_margin") for name in table.columns}
    table = table.select(sorted(beside, key=lambda name: table.columns.index(beside[name])))
    if "quote" in table.columns:
        table = table.select("text", "kind", "quote", "citation", "sentence", "score")
    if "text" not in table.columns or (table["text"].is_unique().all() and "word" not in table):
        return [_table("", table, keywords, most, section)]
    parts = table.partition_by("text", maintain_order=True)
    most = max(most // len(parts), 1)
    return [_table(part["text"][0], part.drop("text"), keywords, most, section) for part in parts]


def _a_row_per_word(positions: pl.DataFrame) -> pl.DataFrame:
    rows = []
    for own in positions.partition_by("text", "word", maintain_order=True):
        counts = dict(own["block", "count"].rows())
        blocks = " ".join(str(counts.get(block, 0)) for block in range(1, BLOCKS + 1))
        rows.append((own["text"][0], own["word"][0], own["count"].sum(), blocks))
    return pl.DataFrame(rows, schema=["text", "word", "count", "blocks"], orient="row")


def _table(
    caption: str, table: pl.DataFrame, keywords: Collection[str], most: int, section: str
) -> Table:
    shown = [column for column in table.head(most) if column.null_count() < len(column)]
    columns = [Column.of(each, section) for each in shown]
    rows = list(zip(*(_cells(column, keywords, section) for column in shown), strict=True))
    return Table(columns, rows, one_line(caption), table.height - len(rows))


def _cells(column: pl.Series, keywords: Collection[str], section: str) -> list[Cell]:
    if (section, column.name) == ("sentence_lengths", "words"):
        return [Cell(f"{max(edge, 1)}–{edge + 4}", edge) for edge in column]
    if (section, column.name) == ("trends", "period"):
        return [Cell(f"{100 * (k - 1) // BINS}–{100 * k // BINS}%", k) for k in column]
    if column.dtype.is_numeric():
        return [figure(column, each) for each in column]
    if column.name == "significant":
        return [Cell("yes" if each else "no") for each in column]
    texts = [to_text(each) for each in column]
    if column.name in ("quote", "blocks"):
        return [Cell(flowing(text)) for text in texts]
    words = [one_line(text) for text in texts]
    return [
        Cell(show_spaces(word), is_keyword=column.name == "word" and word in keywords)
        for word in words
    ]


def flowing(text: str) -> str:
    """A quotation without the line breaks of its file."""
    return one_line(text.replace("\r", "").replace("\n", " ").replace("\t", " "))


def figure(column: pl.Series, value: float | None) -> Cell:
    name = column.name.removesuffix("_margin")
    if value is None or math.isnan(value):
        return Cell("")
    if math.isinf(value):
        return Cell("∞" if value > 0 else "-∞", math.copysign(1e308, value))
    if column.dtype.is_integer():
        return Cell(str(value) if name in _ORDINALS else f"{value:,}", value)
    if name in ("share_elsewhere", "diversity") or name.endswith("share") or "accuracy" in name:
        return Cell(f"{value:.1%}", value)
    if name == "q_value":
        return Cell("< 0.001" if value < 0.001 else f"{value:.3f}", value)
    if name in ("g2", "bits", "per_million", "low", "high") or name.startswith(
        ("perplexity", "mean", "median")
    ):
        return Cell(f"{value:z,.1f}", value)
    return Cell(f"{value:z,.{_DECIMALS.get(name, 2)}f}", value)
