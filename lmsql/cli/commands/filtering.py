"""The command that scores records as they pass."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Context, Option, Typer

from lmsql.cli.completion import model_names
from lmsql.cli.options import ModelName
from lmsql.cli.shared import (
    Command,
    Common,
    connected,
    forwarded,
    on_either_engine,
    option_group,
    run,
)
from lmsql.text.options import LoadOptions

app = Typer()


class FilterCommand(Command):
    groups = (
        option_group(
            LoadOptions, "text_column", "input_format", "encoding", "header_row", "quoting"
        ),
        *Command.groups,
    )


@app.command("filter", cls=on_either_engine(FilterCommand))
def filter_(
    ctx: Context,
    model: ModelName,
    sources: Annotated[
        list[str],
        Argument(
            metavar="SOURCE...",
            help="Files or folders of JSON Lines, Parquet, CSV or lines; - is standard input.",
        ),
    ],
    max_perplexity: Annotated[
        float | None, Option(metavar="X", help="Keep the records whose perplexity is at most this.")
    ] = None,
    min_perplexity: Annotated[
        float | None,
        Option(metavar="X", help="And at least this: a page that repeats itself may score best."),
    ] = None,
    buckets: Annotated[
        bool,
        Option("--buckets", help="Add `bucket`: the best third is head, then middle and tail."),
    ] = False,
    keep: Annotated[
        str | None, Option(metavar="BUCKETS", help="Keep these buckets, such as head,middle.")
    ] = None,
    against: Annotated[
        str | None,
        Option(
            metavar="MODEL",
            autocompletion=model_names,
            help="Add the cross-entropy difference from this one; buckets go by it.",
        ),
    ] = None,
    max_difference: Annotated[
        float | None, Option(metavar="BITS", help="Keep those whose difference is at most this.")
    ] = None,
    rejected: Annotated[
        Path | None,
        Option(metavar="FILE", help="Write the rest here, and broken records, which else stop it."),
    ] = None,
    prefix: Annotated[
        str, Option(metavar="WORD", help="Start the added fields' names with this, such as wiki_.")
    ] = "",
    replace: Annotated[
        bool, Option("--replace", help="Overwrite fields that have the added ones' names.")
    ] = False,
    unchanged: Annotated[bool, Option("--unchanged", help="Add no field; only select.")] = False,
) -> None:
    """Score records as they pass, and keep those that read well.

    They go to standard output or --output, in their own format, with `perplexity` added. A line of
    text gets it after a tab.

    Example: lmsql filter kn5 crawl.jsonl --max-perplexity 500 --output clean.jsonl
    """
    common: Common = ctx.obj[Common]
    options = forwarded(ctx)
    if common.show_sql:
        run(ctx, lambda db: db.filter(model, *sources, **options))
    else:
        connected(ctx).filter(
            model, *sources, output=common.output, format=common.format, **options
        )
