"""Storing a model that another tool made."""

import os
from pathlib import Path
from typing import Annotated, TypedDict, Unpack, cast

from lmsql.commands.declaration import command
from lmsql.commands.shared import ModelName, Replace
from lmsql.core.choices import ContextUnit, Punctuation, Segment, TokenizerName, Unit
from lmsql.core.errors import option, require
from lmsql.core.hub import PREFIX, is_on_disk
from lmsql.core.options import PUNCTUATION_HELP, UNIT_HELP, LoadOptions
from lmsql.core.outputs import check_inputs
from lmsql.core.parameters import Argument, DataFrame, Location, Option
from lmsql.engine.session import Session

_AsWritten = Annotated[str | None, Option(UNIT_HELP, choices=Unit, unset="form")]
_WithMarks = Annotated[str | None, Option(PUNCTUATION_HELP, choices=Punctuation, unset="keep")]


class _ModelFileOptions(TypedDict, total=False):
    tokenizer: Annotated[
        str | None,
        Option(
            "How the model tokenizes what it scores: words, whitespace, characters or hf:NAME.",
            choices=TokenizerName,
            is_open=True,
            unset="whitespace",
        ),
    ]
    segment: Annotated[
        str | None, Option("What a sentence is.", choices=Segment, unset="line for whitespace")
    ]
    language: Annotated[str | None, Option("The model's language, such as fr.", "CODE", unset="en")]
    phrases: Annotated[
        Location | None, Option("Expressions that the model has as one token.", "FILE")
    ]
    encoding: Annotated[str | None, Option("The file's encoding.", unset="detected")]


@command()
def import_(
    session: Session,
    model: ModelName,
    file: Annotated[
        Location,
        Argument("An ARPA file, plain or compressed; or hf:NAME, a neural model's name or folder."),
    ],
    *,
    unit: _AsWritten = None,
    punctuation: _WithMarks = None,
    context: Annotated[
        str | None,
        Option("Where a neural model starts afresh.", choices=ContextUnit, unset="sentence"),
    ] = None,
    window: Annotated[
        int | None,
        Option("The most tokens that a neural model reads at once.", least=2, unset="up to 1,024"),
    ] = None,
    replace: Replace = False,
    **options: Unpack[_ModelFileOptions],
) -> DataFrame:
    """Store an ARPA file from any toolkit, or a causal neural model.

    A file that lmsql wrote notes its tokenizer, `unit` and `punctuation`, which are then the
    defaults. A neural model, such as hf:distilbert/distilgpt2, needs the extra "neural".

    >>> db.import_("kenlm5", "model.arpa.gz")
    """
    name, loading = os.fspath(file), cast(LoadOptions, options)
    if not name.startswith(PREFIX) or is_on_disk(name):
        from lmsql.models.arpa.importing import import_arpa

        require(
            context is None and window is None,
            f"{option('context')} and {option('window')} are for a neural model, hf:NAME. Leave "
            "them out for a file.",
        )
        check_inputs([Path(file).expanduser()])
        return import_arpa(session, model, file, unit, punctuation, replace, loading)
    from lmsql.models.neural.importing import import_neural

    require(
        unit in (None, Unit.FORM) and punctuation in (None, Punctuation.KEEP),
        f"A neural model reads text as it is written. Leave {option('unit')} and "
        f"{option('punctuation')} out.",
    )
    if is_on_disk(folder := name.removeprefix(PREFIX)):
        check_inputs(Path(folder).expanduser().glob("*"))
    return import_neural(session, model, name, context, window, replace, loading)
