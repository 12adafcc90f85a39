"""Commands that exchange files with other tools."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Context, Option, Typer

from lmsql.cli.completion import model_names
from lmsql.cli.options import AnyName, ModelName, Replace
from lmsql.cli.shared import Command, Common, connected, forwarded, option_group, run
from lmsql.core.choices import ContextUnit
from lmsql.core.errors import require
from lmsql.core.options import PUNCTUATION_HELP, UNIT_HELP
from lmsql.core.settings import Punctuation, Segment, TokenizerName, Unit
from lmsql.text.options import LoadOptions

app = Typer()


@app.command(cls=Command)
def export(
    ctx: Context,
    name: AnyName,
    file: Annotated[
        str, Argument(metavar="FILE", help="Its suffix picks the format. - is standard output.")
    ],
    unit: Annotated[Unit | None, Option(help=f"{UNIT_HELP} [default: form]")] = None,
    punctuation: Annotated[
        Punctuation | None, Option(help=f"{PUNCTUATION_HELP} [default: keep]")
    ] = None,
    like: Annotated[
        str | None,
        Option(
            metavar="MODEL",
            autocompletion=model_names,
            help="Write a text's tokens as this model reads them.",
        ),
    ] = None,
    original: Annotated[
        bool, Option("--original", help="Write a table's records as they came.")
    ] = False,
) -> None:
    """Write a corpus, part or model to a file.

    A .txt file has a sentence a line, with spaces between its tokens, and a .conllu file has
    their lemmas and layers too. A .jsonl or .parquet file has each document's exact text, and its
    metadata as `documents` names and types it. A model or a mixture goes to .arpa, and the subword
    tokenizer of a corpus or a model to .json. A further .gz, .bz2, .xz or .zst compresses the file.

    Standard output gets a model's ARPA, a text's lines, or with --format jsonl its documents.

    Example: lmsql export frankenstein:train train.txt
    """
    common: Common = ctx.obj[Common]
    options = forwarded(ctx)
    options["format"] = common.format if file == "-" else None
    if file == "-" and not common.show_sql:
        require(not common.output, "The export goes to standard output. Leave --output out.")
        connected(ctx).export(name, file, **options)
    else:
        run(ctx, lambda db: db.export(name, file, **options))


class ImportCommand(Command):
    groups = (option_group(LoadOptions, "encoding", "phrases"), *Command.groups)


@app.command("import", cls=ImportCommand)
def import_(
    ctx: Context,
    model: ModelName,
    file: Annotated[
        Path,
        Argument(
            metavar="FILE",
            help="An ARPA file, plain or compressed; or hf:NAME, a neural model's name or folder.",
        ),
    ],
    tokenizer: Annotated[
        TokenizerName | None,
        Option(
            parser=str,
            metavar="NAME",
            help="How the model cuts what it scores: words, whitespace, characters or hf:NAME. "
            "[default: whitespace]",
        ),
    ] = None,
    segment: Annotated[
        Segment | None, Option(help="What counts as a sentence. [default: line for whitespace]")
    ] = None,
    language: Annotated[
        str | None, Option(metavar="CODE", help="The model's language, such as fr. [default: en]")
    ] = None,
    unit: Annotated[Unit | None, Option(help=f"{UNIT_HELP} [default: form]")] = None,
    punctuation: Annotated[
        Punctuation | None, Option(help=f"{PUNCTUATION_HELP} [default: keep]")
    ] = None,
    context: Annotated[
        ContextUnit | None,
        Option(help="Where a neural model starts afresh. [default: sentence]"),
    ] = None,
    window: Annotated[
        int | None,
        Option(metavar="N", help="The most tokens that it reads at once. [default: up to 1,024]"),
    ] = None,
    replace: Replace = False,
) -> None:
    """Store an ARPA file from any toolkit, or a causal neural model.

    A file that lmsql wrote notes its tokenizer and reading options, which are then the defaults.
    A neural model, such as hf:distilbert/distilgpt2, needs the extra `neural`.

    Example: lmsql import kenlm5 model.arpa.gz
    """
    run(ctx, lambda db: db.import_(model, file, **forwarded(ctx)))
