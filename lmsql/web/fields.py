"""The fields of the workbench's forms, most of which give a parameter of a command.

A field's label also names its parameter in messages. Its choices, bounds and default are those that
the command declares.
"""

from lmsql.commands import COMMANDS
from lmsql.core.errors import as_flag, spell
from lmsql.core.parameters import Parameter

# By parameter, or by command and parameter where commands use the name in senses of their own.
LABELS = {
    "bin": "In bins of",
    "chapters": "A document for each chapter",
    "cql": "Pattern",
    "encoding": "Encoding",
    "group_by": "How to compare",
    "language": "Language",
    "metadata": "A sheet of metadata, a row for each file",
    "segment": "A sentence is",
    "text_column": "A table's column of text",
    "turns": "A document for each turn, with its speaker",
    "unit": "Count as one",
    "add.name": "Join them under one name",
    "concordance.phrase": "Word, phrase or pattern",
    "concordance.sample": "Sample",
    "concordance.sort": "Sort by",
    "concordance.text": "In",
    "keywords.a": "Text",
    "keywords.all": "Include words that are not significant",
    "keywords.b": "Other text",
    "keywords.n": "Keywords of",
    "keywords.stopwords": "No stop words",
    "perplexity.names": "Perplexity on",
    "read.mark": "Mark",
    "read.sentence": "From sentence",
    "read.text": "Text",
    "score.model": "Model",
    "score.text": "A sentence, or the start of one",
    "split.by": "Or split it for a model, by",
    "subset.by": "Keep each",
    "subset.part": "Name of the part",
    "subset.where": "Filter",
    "train.dev": "Fit its parameters on",
    "train.model": "Name",
    "train.order": "Order",
    "train.smoothing": "Smoothing",
    "train.text": "Train on",
    "trends.by": "Trend by",
}


def label(field: str) -> str:
    """Of a field such as "train.order"; empty if no form has it."""
    return LABELS.get(field) or LABELS.get(field.partition(".")[2], "")


def declared(field: str) -> Parameter:
    command, _, name = field.partition(".")
    return parameters(command)[name]


def parameters(command: str) -> dict[str, Parameter]:
    entry = next(each for each in COMMANDS if each.name == command)
    return dict(entry.load().parameters)


def with_labels(message: str, command: str = "") -> str:
    """A parameter that has no field keeps its flag, as in the command line under each panel."""

    def as_label(name: str, value: str) -> str:
        if name == "top" and value:  # As in "--top 0 shows them all."
            return "A download"
        if not (text := label(f"{command}.{name}")):
            return as_flag(name, value)
        return f"“{text}”" + ("" if value in ("", "True") else f" set to {value}")

    return spell(message, as_label)
