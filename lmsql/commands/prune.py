"""Making a model smaller."""

from typing import Annotated

from lmsql.commands.declaration import command
from lmsql.commands.shared import Replace
from lmsql.core.errors import LmsqlError, option, require
from lmsql.core.notices import counted
from lmsql.core.parameters import Argument, DataFrame, Option, Stored
from lmsql.engine.session import Session
from lmsql.models.kinds import open_model
from lmsql.models.ngram import pruning as prune_module
from lmsql.models.ngram.fitting import order_table
from lmsql.models.ngram.pruning import Cut, Ranking
from lmsql.models.ngram.stored_ngrams import Shards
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
            "Drop each that lowers perplexity by a smaller part, such as 1e-7.", least=0, most=1
        ),
    ] = None,
    replace: Replace = False,
) -> DataFrame:
    """Store a smaller model, without the n-grams that matter least.

    >>> db.prune("small", "kn3", size=20000)
    """
    require(
        (size is None) != (threshold is None),
        f"Give one of {option('size')} and {option('threshold')}, as in: prune small kn3 "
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
    estimates, uncounted = prune_module.prunable_estimates(source)
    activity = f"Pruning {whole.name}"
    session.store.require_room(
        sum(estimates.model.ngrams) * prune_module.SCRATCH_PER_NGRAM, activity
    )
    ranking = Ranking.of(estimates, Shards(session, estimates.shards, activity), uncounted)
    cut = Cut.at(threshold or 0) if size is None else ranking.cut_after(size - unigrams)
    if estimates.estimator.adjusted and not estimates.is_filled_in:
        estimates = prune_module.with_revised_counts(estimates, ranking, cut)
    asked = {"prune_threshold": threshold} if size is None else {"prune_size": size}
    pruned = prune_module.pruned_entry(
        new, whole, estimates, prune_module.store_pruned(estimates, ranking, cut), asked
    )
    session.commit(lambda manifest: manifest.with_entry(pruned, replace=replace))
    prune_module.report_pruning(estimates.model, pruned, None if size is None else cut)
    return order_table(pruned)
