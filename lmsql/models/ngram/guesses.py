"""The rank of each word of a text among a model's top guesses, for next-word accuracy.

Ranking the whole vocabulary after every history would be slow. Only a history's own words and the
best of the order below can lead, so the lists are built an order at a time. The result is exact.
"""

from lmsql.corpus.texts import Text
from lmsql.engine.relations import Relation, Source, numbered, relation
from lmsql.models.ngram.estimates import Estimates
from lmsql.models.ngram.estimators import Family

GUESSES = 5
# Ties go by spelling, as in predict.
_LIKELIEST_FIRST = "probability desc, spelling, word"


def guessed(estimates: Estimates, text: Text) -> Source:
    """One row per prediction: sentence, position and guess (1 to 5, or null)."""

    def of_shard(predictions: Source, shard: int | None, unigrams: Source) -> Relation:
        def guesses(n: int, steps: Source, column: str) -> Relation:
            words = relation(
                "models/evaluation/guessable",
                f"guessable_{n}",
                steps=steps,
                vocabulary=estimates.vocabulary,
                column=column,
                n=n,
            )
            if n == 1:
                return numbered(words, _LIKELIEST_FIRST, "guess")
            return relation(
                "models/evaluation/guesses",
                f"guesses_{n}",
                guessable=words,
                order_by=_LIKELIEST_FIRST,
                n=n,
            )

        orders = estimates.orders(shard, predictions)
        depths: dict[int, Relation] = {}
        for order in reversed(orders):
            depths[order.n] = relation(
                "models/evaluation/depths",
                f"depths_{order.n}",
                predictions=predictions,
                above=depths.get(order.n + 1),
                guesses=GUESSES,
                **vars(order),
            )
        is_single = estimates.estimator.family is Family.SINGLE_ORDER
        lists = [guesses(1, unigrams, "probability_1")]
        for order in orders:
            candidates = relation(
                "models/evaluation/candidates",
                f"candidates_{order.n}",
                depths=depths[order.n],
                lower=guesses(1, unigrams, "probability_0") if is_single else lists[-1],
                lower_has_history=order.n > 2 and not is_single,
                **vars(order),
            )
            steps = estimates.steps(candidates, orders[: order.n - 1], unigrams)
            lists.append(guesses(order.n, steps, f"probability_{order.n}"))
        return relation(
            "models/evaluation/guessed", predictions=predictions, guesses=lists, most=GUESSES
        )

    return estimates.by_shard(text, of_shard, all_words=True)
