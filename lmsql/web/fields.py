"""The fields of the workbench's forms, most of which give a parameter of a command.

A field's label also names its parameter in messages. Its help, choices, bounds and default are
those that the command declares.
"""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from keyword import iskeyword

from lmsql.commands import COMMANDS
from lmsql.core.errors import (
    COMMAND,
    SHELL,
    TERMINAL,
    LmsqlError,
    UsageError,
    invoked,
    marked,
    option,
    parameters_in,
    spell,
)
from lmsql.core.extras import is_own_advice
from lmsql.core.parameters import Argument, Parameter, Stored

# By parameter, or by command and parameter where commands use the name in senses of their own.
LABELS = {
    "against": "Other text",
    "aliases": "Aliases",
    "dictionary": "Dictionary",
    "bin": "In bins of",
    "chapters": "A document for each chapter",
    "cql": "Pattern",
    "encoding": "Encoding",
    "group_by": "How to compare",
    "language": "Language",
    "metadata": "A sheet of metadata, a row for each file",
    "punctuation": "Punctuation",
    "segment": "A sentence is",
    "text_column": "A table's column of text",
    "turns": "A document for each turn, with its speaker",
    "unit": "Count as one",
    "where": "Documents",
    "add.append": "Or add them to",
    "add.name": "Join them under one name",
    "annotate.model": "spaCy pipeline",
    "classify.all_text": "Learn from all, however unequal",
    "classify.label": "Their label",
    "classify.method": "Judge by",
    "classify.train": "Learn from",
    "concordance.across": "Over a sentence's end",
    "concordance.phrase": "Word, phrase or pattern",
    "concordance.sample": "Sample",
    "concordance.sort": "Sort by",
    "concordance.text": "In",
    "curve.by": "Vary",
    "curve.order": "Order",
    "curve.values": "Values to try",
    "dedup.save": "Name of the part",
    "dedup.threshold": "How alike",
    "entities.type": "Type",
    "generate.count": "Sentences",
    "generate.prompt": "Start with",
    "generate.seed": "Seed",
    "generate.temperature": "Temperature",
    "keywords.a": "Text",
    "keywords.all": "Include words that are not significant",
    "keywords.b": "Other text",
    "keywords.n": "Keywords of",
    "keywords.sample_by": "What is independent",
    "similar.sample_by": "What is independent",
    "keywords.stopwords": "No stop words",
    "mix.cache": "Caches of recent words",
    "mix.dev": "Fit the weights on",
    "mix.model": "Name of the mixture",
    "mix.weights": "Weights",
    "ngrams.after": "Starting with",
    "ngrams.n": "Words in a row",
    "overlap.by": "Show",
    "overlap.n": "Fewest words shared",
    "phrases.min_count": "Fewest uses",
    "perplexity.names": "Perplexity on",
    "prune.new": "Name of the copy",
    "prune.size": "N-grams to keep",
    "prune.threshold": "Threshold",
    "read.mark": "Mark",
    "read.sentence": "From sentence",
    "read.text": "Text",
    "score.model": "Model",
    "score.text": "A sentence, or the start of one",
    "similar.all": "Include words that are not significant",
    "similar.word": "Word",
    "split.by": "Shuffle by",
    "split.shares": "Shares",
    "sql.query": "Query",
    "sql.save": "Name",
    "sql.view": "Keep the query, not its rows",
    "subset.by": "Keep each",
    "subset.part": "Name of the part",
    "subset.where": "Filter in SQL",
    "topics.by": "Trend by",
    "topics.count": "Number of topics",
    "topics.passage": "Words in a passage",
    "topics.save": "Name",
    "topics.seed": "Seed",
    "train.dev": "Fit its parameters on",
    "train.discount": "Discount",
    "train.lambda_": "Lambda",
    "train.min_word_count": "Fewest uses of a word",
    "train.weights": "Weights",
    "train.model": "Name",
    "train.order": "Order",
    "train.smoothing": "Smoothing",
    "train.text": "Train on",
    "trends.by": "Trend by",
    "trends.group_by": "A line for each",
    "tune.discount": "Discount",
    "tune.lambda_": "Lambda",
    "tune.model": "Name of the best",
    "tune.order": "Order",
    **{f"{e}.dev": "Dev text" for e in ("curve", "tune")},
    **{f"{e}.smoothing": "Estimator" for e in ("curve", "tune")},
    **{f"{e}.text": "Training text" for e in ("curve", "tune")},
    **{
        f"{e}.group_by": "For each" for e in ("entities", "measure", "ngrams", "phrases", "similar")
    },
    **{f"{e}.stopwords": "No stop words" for e in ("ngrams", "trends")},
    **{f"{e}.top": "Rows" for e in ("entities", "ngrams", "overlap", "phrases", "similar")},
}
# Where the workbench does a command, by the words on its page.
_PLACES = {
    "add": "“Add texts”",
    "annotate": "“Tag it” on the text's page",
    "check": "“Check the warehouse” under Texts",
    "cluster": "“Likeness in style” under Compare",
    "compare": "Compare",
    "concordance": "Search",
    "count": "Search",
    "drop": "“Remove”",
    "keywords": "Compare",
    "list": "the page Texts",
    "mix": "“Mix it with other models”",
    "prune": "“Make it smaller”",
    "score": "“Score” under Models",
    "split": "“Split it” on the text's page",
    "subset": "“Make a part” on the text's page",
    "dedup": "“Copies” under Explore",
    "entities": "“Names” under Explore",
    "measure": "“Measures” under Explore",
    "overlap": "“Echoes” under Explore",
    "phrases": "“Phrases” under Explore",
    "topics": "“Topics” under Explore",
    "train": "“Train a model”",
    "tune": "“Find the best settings”",
}
_OTHER_DOCUMENTS = {"against_where", "train_where"}
# A command line parts settings with a space, where a sentence needs a comma.
_BEFORE_ANOTHER = re.compile(f"\ufdd0(?!{SHELL})\\w+=[^\ufdd1]+\ufdd1(?= \ufdd0(?!{SHELL}))")
_OF_DUCKDB = re.compile(r"\b(?:Binder|Parser|Catalog|Conversion|Invalid Input|Permission) Error: ")


class FieldError(UsageError):
    """A refusal that marks `fields`: each as declared ("train.order"), or by its name in a form."""

    def __init__(self, message: str, *fields: str) -> None:
        super().__init__(message)
        self.fields = fields


def label(field: str) -> str:
    """Of a field such as "train.order"; empty if no form has it."""
    return LABELS.get(field) or LABELS.get(field.partition(".")[2], "")


def _field(command: str, parameter: str) -> str:
    return f"{command}.{parameter}" + "_" * iskeyword(parameter)


def declared(field: str) -> Parameter:
    command, _, name = field.partition(".")
    return parameters(command)[name]


def parameters(command: str) -> dict[str, Parameter]:
    entry = next(each for each in COMMANDS if each.name == command)
    return dict(entry.load().parameters)


def control(field: str) -> str:
    """What a form shows for it: a switch, a choice, a number, words, or a list of names."""
    parameter = declared(field)
    stored, types = parameter.declared.stored, parameter.types
    kinds = {
        "switch": bool in types,
        "text": Stored.TEXT in stored,
        "model": Stored.MODEL in stored,
        "choice": bool(parameter.declared.choices),
        "number": str not in types and (int in types or float in types),
    }
    return next((kind for kind, fits in kinds.items() if fits), "words")


def help_of(field: str) -> str:
    """The declared help. That of an argument only says how to name a text, which a list shows."""
    command, about = field.partition(".")[0], declared(field).declared
    if isinstance(about, Argument):
        return ""
    return with_labels(re.sub(r"`(\w+)`", lambda name: option(name[1]), about.help), command)


def with_labels(message: str, command: str = "") -> str:
    """What has no field or form here is said to be the command line's."""

    def as_label(name: str, value: str) -> str:
        if name == SHELL:
            return ""
        if name == TERMINAL:  # For `commands_apart`.
            return marked(name, value)
        if name == COMMAND:
            wanted, _, options = invoked(value)
            is_here = wanted in _PLACES and all(label(f"{wanted}.{each}") for each in options)
            names = (label(f"{wanted}.{e}") if is_here else e.replace("_", " ") for e in options)
            place = _PLACES[wanted] if is_here else f"the command line's “{wanted}”"
            return place + "".join(f" with “{each}”" for each in names)
        if name == "top" and value:  # As in "top=0 shows them all."
            return "a download"
        text = label(_field(command, name))
        if not text and command and name not in parameters(command):  # It is another command's.
            text = next((each for key, each in LABELS.items() if key.endswith(f".{name}")), "")
        if text == LABELS["where"]:  # Its value is SQL that the user never saw.
            return f"the choice of “{text}”"
        if name in _OTHER_DOCUMENTS:
            return "the choice of the other text's documents"
        text = f"“{text}”" if text else f"the command line's “{name.replace('_', ' ').strip()}”"
        return text + ("" if value in ("", "True") else " set to " + value.strip('"'))

    opened = re.sub(r"(^|[.?] )(?=\ufdd0)", "\\1\0", message)
    listed = _BEFORE_ANOTHER.sub(r"\g<0>,", opened)
    capitals = re.sub("\0(.)", lambda found: found[1].upper(), spell(listed, as_label))
    return _OF_DUCKDB.sub("", capitals)


def commands_apart(message: str) -> tuple[str, list[str]]:
    """The message for the page, and the commands in it that need a terminal."""
    commands = []

    def taken_out(_: str, command: str) -> str:
        if not is_own_advice(command.strip("`")):
            return command
        commands.append(command.strip("`"))
        return "the command below"

    return spell(with_labels(message), taken_out), commands


@contextmanager
def blaming(command: str, *otherwise: str) -> Iterator[None]:
    """Word a refusal for the page. It marks the command's fields that it names, or else these."""
    try:
        yield
    except FieldError:
        raise
    except LmsqlError as error:
        named = (_field(command, name) for name in parameters_in(error.message))
        fields = [*filter(label, named)] or otherwise
        if not _OTHER_DOCUMENTS.isdisjoint(parameters_in(error.message)):
            fields = [*fields, "b.where"]
        fields = ["where" if label(each) == LABELS["where"] else each for each in fields]
        raise FieldError(with_labels(error.message, command), *fields) from error
