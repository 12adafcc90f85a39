"""Making a model smaller."""

from typing import Annotated

from lmsql.commands.declaration import command
from lmsql.commands.shared import Replace
from lmsql.core.errors import LmsqlError, option, require
from lmsql.core.notices import counted
from lmsql.core.parameters import Argument, DataFrame, Option, Stored
from lmsql.engine.session import Session
from lmsql.models.kinds import open_model
from lmsql.models.ngram.fitting import order_table
from lmsql.models.ngram.pruning import pruned_by_entropy
from lmsql.storage.entries import Model


@command()
def prune(
    session: Session,
    new: Annotated[str, Argument("The smaller model's name.")],
    model: Annotated[str, Argument("A trained, imported or mixed model.", stored=Stored.MODEL)],
    *,
    size: Annotated[
        int | None, Option("Keep at most this many n-grams, unigrams included.", least=1)
    ] = None,
    threshold: Annotated[
        float | None,
        Option(
            "Drop each n-gram that lowers perplexity by less than this fraction, such as 1e-7.",
            least=0,
            most=1,
        ),
    ] = None,
    replace: Replace = False,
) -> DataFrame:
    """Store a smaller model, without the n-grams that matter least.

    >>> db.prune("small", "kn3", size=20000)
    """
    require(
        (size is None) != (threshold is None),
        f"Give one of {option('size')} and {option('threshold')}, such as "
        f"{option('size', 100000)}.",
    )
    source = open_model(session, model)
    whole = source.entry
    unigrams = whole.outcomes + whole.boundaries
    if size is not None and size < unigrams:
        raise LmsqlError(
            f"'{whole.name}' has {counted(unigrams, 'unigram')}, which are all kept, so "
            f"{option('size')} must be at least {unigrams}. For fewer words, train with "
            f"{option('vocabulary_size')}."
        )
    session.claim(new, Model, replace)
    pruned = pruned_by_entropy(new, source, size, threshold)
    session.commit(lambda manifest: manifest.with_entry(pruned, replace=replace))
    return order_table(pruned)
