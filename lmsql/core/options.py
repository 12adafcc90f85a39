"""Groups of options that several commands take as `**options`. None means "not given"."""

from typing import Annotated, TypedDict

from lmsql.core.choices import Punctuation, Quoting, Segment, TokenizerName, Unit
from lmsql.core.parameters import Keyword, Location, Option

UNIT_HELP = "What a token counts as: word is lower case, form is as written; pos and tag need tags."
PUNCTUATION_HELP = "Keep punctuation marks as tokens, break n-grams at them, or drop them."


class _RowOptions(TypedDict, total=False):
    encoding: Annotated[str | None, Option("A file's encoding.", "NAME", unset="detected")]
    input_format: Annotated[
        str | None,
        Option(
            "What standard input or a file holds: text, jsonl, csv, warc, nexis and so on.",
            "FORMAT",
            unset="a file's suffix, or text",
        ),
    ]
    header_row: Annotated[
        int | None,
        Option("The row that names a table's columns; 0 if none does.", least=0, unset="found"),
    ]
    quoting: Annotated[
        str | None,
        Option("Whether quotes in CSV and TSV enclose cells, or are text.", choices=Quoting),
    ]


class TableOptions(_RowOptions, total=False):
    """Of a command that reads a table."""

    sheet: Annotated[
        str | int | None, Option("A workbook's sheet, by name or number.", unset="the first")
    ]


class RecordOptions(_RowOptions, total=False):
    """Of a command that passes records through."""

    text_column: Annotated[
        str | None,
        Option("A table's column of text, or a path such as messages.content.", "COLUMN"),
    ]
    keep_entities: Annotated[
        bool | None, Option("Leave HTML's entities, such as &amp;, in a table's text.")
    ]


class LoadOptions(TableOptions, RecordOptions, total=False):
    """Of a command that reads files as a text."""

    id_column: Annotated[str | None, Option("The column of a table that names each row.", "COLUMN")]
    tokenizer: Annotated[
        str | None,
        Option(
            "words, whitespace, characters, bpe:8000 to learn that many subwords, or hf:NAME for "
            "a Hugging Face tokenizer.",
            choices=TokenizerName,
            is_open=True,
            unset="words, or a model's",
        ),
    ]
    segment: Annotated[
        str | None,
        Option("What a sentence is in a file.", choices=Segment, unset="sentence, or a model's"),
    ]
    language: Annotated[
        str | None, Option("A file's language, such as fr.", "CODE", unset="detected, or a model's")
    ]
    metadata: Annotated[
        Location | None, Option("A sheet of metadata, with a row for each file.", "FILE")
    ]
    chapters: Annotated[bool | None, Option("Make a document of each chapter.")]
    turns: Annotated[
        bool | None,
        Option("Make a document of each turn of a play or transcript, with its speaker."),
    ]
    double_spaced: Annotated[
        bool | None, Option("Prose has a blank line after every line: take those out.")
    ]
    phrases: Annotated[
        Location | None, Option("Expressions to keep as one token, one a line.", "FILE")
    ]


class ChartOptions(TypedDict, total=False):
    """Of a command that draws. `Figure.taken_from` reads them."""

    chart: Annotated[
        Location | None, Keyword("A .svg, .png, .pdf, .html or .vl.json file to draw it in.")
    ]
    title: Annotated[str | None, Option("The chart's title; empty for none.", "TEXT")]
    size: Annotated[
        str | None, Option("The whole chart's size as printed: 12x8cm, or in mm, in or px.", "WxH")
    ]


class LoadAndChartOptions(ChartOptions, LoadOptions, total=False):
    """Of a command that reads a text and draws."""


class CountOptions(TypedDict, total=False):
    """What a model counts, whatever its estimator."""

    min_word_count: Annotated[int, Option("Count rarer words as <UNK>.", least=1, default=1)]
    vocabulary_size: Annotated[
        int | None, Option("Keep this many of the commonest words; the rest are <UNK>.", least=1)
    ]
    vocabulary: Annotated[
        Location | None, Option("Keep the words in this file; the rest are <UNK>.", "FILE")
    ]
    closed_vocabulary: Annotated[
        bool, Option("No <UNK>: an unknown word is impossible.", default=False)
    ]
    no_boundaries: Annotated[bool, Option("No <BOS> or <EOS>.", default=False)]
    unknown_token: Annotated[
        str | None, Option("A token of the text that stands for <UNK>.", "TOKEN")
    ]
    unit: Annotated[str, Option(UNIT_HELP, choices=Unit, default=Unit.WORD)]
    punctuation: Annotated[
        str, Option(PUNCTUATION_HELP, choices=Punctuation, default=Punctuation.KEEP)
    ]


class TrainOptions(CountOptions, LoadOptions, total=False):
    """Of a command that trains."""
