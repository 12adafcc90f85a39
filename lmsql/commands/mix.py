"""Joining models."""

from collections.abc import Sequence
from typing import Annotated, Unpack

from lmsql.commands.declaration import command
from lmsql.commands.shared import ModelName, Replace
from lmsql.core.errors import option, require
from lmsql.core.notices import notice
from lmsql.core.options import LoadOptions
from lmsql.core.parameters import Argument, DataFrame, Input, Option, Stored, flattened
from lmsql.engine.session import Session, known_frame
from lmsql.models.mixture.mixing import (
    check_mixable,
    mixture_entry,
    starting_weights,
    with_fitted_weights,
    with_weights,
)
from lmsql.models.mixture.model import CACHES
from lmsql.models.scoring import dev_text
from lmsql.storage.entries import Model


@command()
def mix(
    session: Session,
    model: ModelName,
    *components: Annotated[
        str | Sequence[str], Argument("The models to mix.", "COMPONENT", stored=Stored.MODEL)
    ],
    weights: Annotated[
        str | Sequence[float] | None,
        Option("One for each component, summing to 1.", "W,...", unset="equal"),
    ] = None,
    dev: Annotated[
        Input | None, Option("Held-out text to fit the weights on.", "TEXT", stored=Stored.TEXT)
    ] = None,
    cache: Annotated[bool, Option("Add four components that predict from recent text.")] = False,
    replace: Replace = False,
    **options: Unpack[LoadOptions],
) -> DataFrame:
    """Store a weighted sum of models as a model.

    >>> db.mix("cached", "kn3", cache=True, dev="frankenstein:dev")
    """
    names = [str(name) for name in flattened(components)]
    require(
        len(names) >= (1 if cache else 2),
        f"Name the new mixture, then two or more models, or one with {option('cache', True)}.",
    )
    require(
        weights is None or dev is None,
        f"{option('dev')} fits the weights. Give it or {option('weights')}, not both.",
    )
    require(
        not cache or weights is not None or dev is not None,
        "Equal weights would give the caches far too much. Fit them with "
        f"{option('dev', 'TEXT')}, or give {option('weights')}.",
    )
    caches = list(CACHES) if cache else []
    shares = starting_weights(weights, names + caches)
    session.claim(model, Model, replace)
    # A copy that held a model's index would keep it on disk after `index --drop`.
    models = [session.manifest.model(name).with_index(None) for name in names]
    check_mixable(session, models)
    held_out = None if dev is None else dev_text(session, dev, options, models[0].tokenizer)
    mixture = with_weights(mixture_entry(session, model, models, caches), shares)
    if held_out:
        mixture = with_fitted_weights(mixture, held_out)
    session.commit(lambda manifest: manifest.with_entry(mixture, replace=replace))
    if weights is None and dev is None:
        notice(
            f"The weights are equal. {option('dev', 'TEXT')} fits them, and {option('weights')} "
            "sets them."
        )
    rows = [[each.name, each.weight] for each in mixture.components]
    return known_frame({"component": "varchar", "weight": "double"}, rows)
