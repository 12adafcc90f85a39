"""The stored names that a shell offers when Tab is pressed. With none, it offers files."""

from contextlib import closing, suppress
from typing import TYPE_CHECKING

from typer import Context

from lmsql.core.errors import LmsqlError

if TYPE_CHECKING:
    from lmsql.storage.manifest import Manifest


def text_names(ctx: Context, incomplete: str) -> list[str]:
    """Bash cuts words at a colon, so parts are offered only after one."""
    return [name for name in _stored(ctx).text_names() if (":" in name) == (":" in incomplete)]


def model_names(ctx: Context) -> list[str]:
    return [model.name for model in _stored(ctx).models]


def any_names(ctx: Context, incomplete: str) -> list[str]:
    return [*model_names(ctx), *text_names(ctx, incomplete)]


def _stored(ctx: Context) -> "Manifest":
    from lmsql.library.warehouse import connect
    from lmsql.storage.manifest import Manifest
    from lmsql.storage.store import Store

    with (
        suppress(LmsqlError, OSError),
        closing(Store(connect(ctx.params.get("warehouse")).path)) as store,
    ):
        return store.manifest
    return Manifest()
