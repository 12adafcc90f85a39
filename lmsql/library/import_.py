"""The `import` command."""

import os
from pathlib import Path
from typing import Unpack

from lmsql.core.errors import require
from lmsql.core.frames import DataFrame
from lmsql.core.options import Location
from lmsql.core.outputs import check_inputs
from lmsql.core.settings import Punctuation, Unit
from lmsql.engine.session import Session
from lmsql.models.arpa.import_ import import_arpa
from lmsql.text.options import LoadOptions
from lmsql.text.sources.hub import PREFIX, is_on_disk


def import_(
    session: Session,
    model: str,
    file: Location,
    *,
    unit: str | None = None,
    punctuation: str | None = None,
    context: str | None = None,
    window: int | None = None,
    replace: bool = False,
    **options: Unpack[LoadOptions],
) -> DataFrame:
    """Store an ARPA file, plain or compressed, or the causal neural model `hf:NAME`.

    For a file, options that are not given are those that lmsql noted in it, else `whitespace` and
    `form`, and the result has a row per order. A neural model starts afresh at each `context`,
    which is sentence or document, and reads `window` tokens at once.
    """
    name = os.fspath(file)
    if not name.startswith(PREFIX) or is_on_disk(name):
        require(
            context is None and window is None,
            "--context and --window are for a neural model, hf:NAME. Leave them out for a file.",
        )
        check_inputs([Path(file).expanduser()])
        return import_arpa(session, model, file, unit, punctuation, replace, options)
    from lmsql.models.neural.import_ import import_neural

    require(
        unit in (None, Unit.FORM) and punctuation in (None, Punctuation.KEEP),
        "A neural model reads text as it is written. Leave --unit and --punctuation out.",
    )
    if is_on_disk(folder := name.removeprefix(PREFIX)):
        check_inputs(Path(folder).expanduser().glob("*"))
    return import_neural(session, model, name, context, window, replace, options)
