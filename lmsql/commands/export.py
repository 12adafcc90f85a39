"""Writing a text, a model or a tokenizer for other tools."""

import os
from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Annotated

from lmsql.commands.choosing import Where, chosen
from lmsql.commands.declaration import command
from lmsql.commands.shared import AnyName
from lmsql.core.choices import Punctuation, TokenSelection, Unit
from lmsql.core.errors import LmsqlError, UsageError, option, require
from lmsql.core.notices import notice
from lmsql.core.options import PUNCTUATION_HELP, UNIT_HELP
from lmsql.core.outputs import is_stream, output_file
from lmsql.core.parameters import Argument, DataFrame, Keyword, Location, Option, Stored
from lmsql.core.symbols import ESCAPE, LOOKALIKE
from lmsql.corpus.export import conllu_lines, json_lines, token_lines, write_original, write_parquet
from lmsql.corpus.opening import open_text
from lmsql.corpus.texts import Text
from lmsql.engine.session import Session, known_frame
from lmsql.models.kinds import open_model
from lmsql.models.scoring import tokenized_alike
from lmsql.output.destination import print_text
from lmsql.readers.sources.archives import COMPRESSIONS, compressed
from lmsql.storage.entries import Model
from lmsql.storage.folders import require_room
from lmsql.tokenize.tokenizer import Subwords

_FORMATS = ("txt", "conllu", "jsonl", "parquet", "arpa", "json")
_SCRATCH_PER_NGRAM = 25

_AsWritten = Annotated[str | None, Option(UNIT_HELP, choices=Unit, unset="form")]
_WithMarks = Annotated[str | None, Option(PUNCTUATION_HELP, choices=Punctuation, unset="keep")]


@command()
def export(
    session: Session,
    name: AnyName,
    file: Annotated[Location, Argument("Its suffix picks the format. - is standard output.")],
    *,
    unit: _AsWritten = None,
    punctuation: _WithMarks = None,
    like: Annotated[
        str | None,
        Option("Write a text's tokens as this model reads them.", "MODEL", stored=Stored.MODEL),
    ] = None,
    original: Annotated[bool, Option("Write a table's records as they came.")] = False,
    where: Where = None,
    format: Annotated[str | None, Keyword("For standard output: txt, conllu or jsonl.")] = None,
) -> DataFrame:
    """Write a corpus, part or model to a file.

    A .txt file has a sentence a line, with spaces between its tokens, and a .conllu file has
    their lemmas and layers too. A .jsonl or .parquet file has each document's exact text, and its
    metadata as the view documents has it. A model or a mixture goes to .arpa, and the subword
    tokenizer of a corpus or a model to .json. A further .gz, .bz2, .xz or .zst compresses the file.

    Standard output gets a model's ARPA, a text's lines, or with `format` jsonl its documents.

    >>> db.export("frankenstein:train", "train.txt")
    """
    name = os.fspath(name)
    if original:
        require(
            (unit, punctuation, like) == (None, None, None),
            f"{option('original', True)} changes no text. Leave {option('unit')}, "
            f"{option('punctuation')} and {option('like')} out.",
        )
        text = _chosen(Text.of(session, *session.manifest.text(name)), where)
        write_original(text, file, format)
        return _written(text.label, file)
    is_model = isinstance(session.manifest.find(name), Model)
    destination = _destination(session, file, format, is_model)
    require(
        destination.format == "txt" or (unit, punctuation, like) == (None, None, None),
        f"{option('unit')}, {option('punctuation')} and {option('like')} choose the tokens of a "
        "text in a .txt file. Leave them out, or export a text to one.",
    )
    require(
        like is None or (unit, punctuation) == (None, None),
        f"{option('like')} takes {option('unit')} and {option('punctuation')} from the model. "
        "Give it or them, not both.",
    )
    require(
        where is None or destination.format not in ("arpa", "json"),
        f"{option('where')} chooses the documents of a text. Leave it out.",
    )
    if destination.format == "arpa":
        label = _export_model(session, name, destination)
    elif destination.format == "json":
        label = _export_tokenizer(session, name, destination)
    elif is_model:
        raise LmsqlError(f"'{name}' is a model, not text. End the name in .arpa.")
    elif like is None:
        text = _chosen(Text.of(session, *session.manifest.text(name)), where)
        selection = TokenSelection.of(unit or Unit.FORM, punctuation or TokenSelection.punctuation)
        label = _export_text(text, destination, partial(token_lines, selection=selection))
    else:
        model = session.manifest.model(like)
        text = tokenized_alike(model, _chosen(open_text(session, name, {}, model.tokenizer), where))
        lines = partial(token_lines, selection=model.selection, escape=(LOOKALIKE, ESCAPE))
        label = _export_text(text, destination, lines)
    return _written(label, file)


def _chosen(text: Text, where: str | None) -> Text:
    """Some of a test part is still test text."""
    return replace(chosen(text, where), part=text.part)


@dataclass(frozen=True)
class _Destination:
    # None is standard output.
    path: Path | None
    format: str
    compression: str = ""

    def packed(self, block: bytes) -> bytes:
        return compressed(block, self.compression) if self.compression else block

    def require_room(self, size: float, name: str) -> None:
        if self.path and not is_stream(self.path):
            require_room(
                self.path.parent, size / (4 if self.compression else 1), f"Exporting {name}"
            )

    def write(self, blocks: Generator[bytes, None, None]) -> None:
        with closing(blocks):
            if self.path is None:
                print_text(block.decode() for block in blocks)
                return
            with output_file(self.path) as file:
                file.writelines(blocks)


def _written(label: str, file: Location) -> DataFrame:
    written = str(Path(file).expanduser())
    return known_frame({"name": "varchar", "file": "varchar"}, [[label, written]])


def _destination(
    session: Session, file: Location, format: str | None, is_model: bool
) -> _Destination:
    path = Path(file)
    if file == "-":
        require(
            format is None or format in (("arpa",) if is_model else ("txt", "conllu", "jsonl")),
            f"Cannot export that to standard output as {format}. Leave {option('format')} out, "
            f"or give {option('format', 'jsonl')} for a text's documents.",
        )
        return _Destination(session.standard_output(), format or ("arpa" if is_model else "txt"))
    ending = Path(path.name.lower())
    compression = ending.suffix if ending.suffix in COMPRESSIONS else ""
    _, dot, named = ending.name.removesuffix(compression).rpartition(".")
    require(
        bool(dot) and named in _FORMATS,
        f"Cannot export to '{path.name}'. End its name in .txt, .conllu, .jsonl or .parquet for a "
        f"corpus or a part, and in .arpa for a model. {', '.join(COMPRESSIONS)} may follow.",
    )
    require(
        not (compression and named == "parquet"),
        f"Parquet is compressed already. Leave {compression} out of '{path.name}'.",
    )
    require(format in (None, named), f"The format {format} contradicts the name '{path.name}'.")
    return _Destination(session.output(file, "FILE"), named, compression)


def _export_model(session: Session, name: str, destination: _Destination) -> str:
    from lmsql.models.arpa.writing import arpa_blocks

    model = open_model(session, name)
    ngrams = model.entry.ngrams
    session.store.require_room(sum(ngrams) * _SCRATCH_PER_NGRAM, f"Exporting {model.name}")
    destination.require_room(sum(size * (10 + 4 * n) for n, size in enumerate(ngrams, 1)), name)
    destination.write(arpa_blocks(model, destination.packed))
    return model.name


def _export_tokenizer(session: Session, name: str, destination: _Destination) -> str:
    owner = session.manifest.entry(name.partition(":")[0])
    tokenizer = owner.tokenizer
    if not (isinstance(tokenizer, Subwords) and tokenizer.definition):
        raise UsageError(
            f"Cannot export '{name}' to .json, which holds a subword tokenizer: it uses "
            f"{tokenizer.name}. End the name in .txt, .conllu, .jsonl or .parquet for a corpus or "
            "a part, and in .arpa for a model."
        )
    destination.write(destination.packed(block) for block in [tokenizer.definition.content()])
    return owner.name


def _export_text(
    text: Text, destination: _Destination, lines: Callable[[Text], Iterator[bytes]]
) -> str:
    destination.require_room(text.sizes.tokens * 1.5, text.label)
    if destination.format in ("jsonl", "parquet") and "records" in text.corpus.tables:
        notice(
            f"These are lmsql's documents. {option('original', True)} writes the records as they "
            "came."
        )
    if destination.path and destination.format == "parquet":
        with output_file(destination.path) as file:
            write_parquet(text, file)
    else:
        blocks = {"txt": lines, "conllu": conllu_lines, "jsonl": json_lines}[destination.format]
        destination.write(destination.packed(block) for block in blocks(text))
    return text.label
