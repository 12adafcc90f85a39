"""Scoring one text with many models that share their counts."""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from lmsql.core.choices import Smoothing
from lmsql.core.errors import LmsqlError, UsageError, option, require
from lmsql.core.notices import counted, warn
from lmsql.core.options import LoadOptions
from lmsql.core.parameters import Input
from lmsql.core.symbols import LARGEST_ORDER
from lmsql.corpus.load.opening import open_text
from lmsql.corpus.shift import Shift, shards_for
from lmsql.corpus.texts import Text
from lmsql.engine.relations import Relation, Source, relation
from lmsql.engine.session import Session
from lmsql.models.evaluation.scores import totals
from lmsql.models.ngram.counting import Counts
from lmsql.models.ngram.estimates import Estimates
from lmsql.models.ngram.estimators import ESTIMATORS
from lmsql.models.ngram.fitting import fit
from lmsql.models.ngram.model import NgramModel
from lmsql.models.ngram.settings import SmoothingSettings
from lmsql.models.scoring_checks import dev_text, refuse_test_part, scorable
from lmsql.storage.entries import Model, Tables, in_shard, shard_count

# Short sentences recur in any text, and so do a few long ones.
_SHORTEST_COPY = 8
_COPIES_BY_CHANCE = 0.05

Orders = int | str | Iterable[int]
Numbers = float | str | Iterable[float]
Names = str | Iterable[str]

MOST_VALUES = 200


@dataclass(frozen=True)
class Scorer:
    """Scores one text with many models, reading only the counts of that text's histories."""

    text: Text
    predictions: dict[int, Source]
    tables: Tables

    @classmethod
    def of(cls, counts: Counts, text: Text) -> "Scorer":
        session, counting = text.session, counts.counting
        engine, folder, tables = session.engine, session.store.scratch(), dict(counts.tables)
        vocabulary = session.files(counts.text.label, tables["vocabulary"])
        shift = Shift.of(
            text, counting.selection, vocabulary, counting.order, counting.has_boundaries
        )
        count = max(shard_count(tables[f"counts_{counting.order}"]), shards_for(text.sizes.tokens))
        shards = shift.shards(count)
        staged: list[Source] = [
            engine.stage(rows) if isinstance(rows, Relation) else rows for rows in shards.values()
        ]
        for n in range(2, counting.order + 1):
            table, narrowed = f"counts_{n}", []
            for place, (shard, wanted) in enumerate(zip(shards, staged, strict=True)):
                stored = session.files(counts.text.label, in_shard(tables[table], shard or 0))
                rows = relation("corpus/counts/wanted", rows=stored, predictions=wanted, n=n)
                narrowed += session.write(rows, folder, table, place)
            tables[table] = narrowed
        return cls(text, dict(enumerate(staged)), tables)

    def perplexities(self, model: Model, orders: Sequence[int]) -> dict[int, float]:
        """`perplexity_known` as the model's steps reach each of the orders, in one pass."""
        session = self.text.session
        estimates = Estimates(session, replace(model, tables=self.tables), detailed=False)
        by_shard = []
        for shard, rows in self.predictions.items():
            steps = estimates.steps(rows, estimates.orders(shard))
            by_shard.append(
                totals(relation("models/tuning/by_order", steps=steps, orders=orders), "n")
            )
        sums = session.engine.gather(by_shard, f"Scoring {self.text.label}")
        pooled = session.engine.rows(relation("models/tuning/pooled", totals=sums))
        if not pooled:
            raise LmsqlError(
                f"'{self.text.label}' has no word that the model knows. Use another text."
            )
        return {row["n"]: row["perplexity_known"] for row in pooled}


def passes(smoothing: Smoothing, orders: list[int]) -> list[list[int]]:
    """The orders that one pass can score. A model's lower orders are whole models themselves,
    unless they read adjusted counts or their weights were fitted together.
    """
    estimator = ESTIMATORS[smoothing]
    return [[n] for n in orders] if estimator.adjusted or "dev" in estimator.options else [orders]


def fitted(name: str, counts: Counts, order: int, smoother: SmoothingSettings, dev: Text) -> Model:
    return fit(name, counts.up_to(order), smoother, dev if smoother.dev else None)


def require_perplexity(smoothing: Smoothing) -> None:
    require(
        ESTIMATORS[smoothing].is_probability,
        f"{smoothing} has no perplexity: its scores do not sum to 1. Use another "
        f"{option('smoothing')}.",
    )


def train_and_dev(
    session: Session, text: Input, dev: Input, options: LoadOptions
) -> tuple[Text, Text]:
    source = open_text(session, text, options)
    refuse_test_part(source)
    return source, dev_text(session, dev, options, source.tokenizer)


def check_held_out(name: str, counts: Counts, dev: Text) -> None:
    """Refuse a dev text that the models cannot read, and warn if it is not new to them."""
    scorable(NgramModel(dev.session, fit(name, counts, SmoothingSettings(Smoothing.MLE))), dev)
    source = counts.text
    if source.fingerprint == dev.fingerprint:
        return
    copies = relation(
        "models/tuning/copied_sentences",
        sentences=dev.sentences,
        against=source.sentences,
        shortest=_SHORTEST_COPY,
    )
    found = dev.session.engine.row(copies)
    if found["copied"] > _COPIES_BY_CHANCE * found["sentences"]:
        warn(
            f"{dev.label} overlaps {source.label}: it copies "
            f"{counted(found['copied'], 'long sentence')}, which favours models that memorise. "
            "`lmsql overlap` says where."
        )


def parse_names(given: object, option: str) -> list[str]:
    """Each value once, as text."""
    if isinstance(given, str):
        items = given.replace(",", " ").split()
    else:
        items = list(map(str, given if isinstance(given, Iterable) else [given]))
    require(0 < len(items) <= MOST_VALUES, f"{option} takes from 1 to {MOST_VALUES} values.")
    return list(dict.fromkeys(items))


def parse_orders(given: object, option: str) -> list[int]:
    orders: set[int] = set()
    for item in parse_names(given, option):
        found = re.fullmatch(r"(\d{1,9})(?:(?:-|\.\.)(\d{1,9}))?", item)
        first, last = (int(found[1]), int(found[2] or found[1])) if found else (0, 0)
        require(
            1 <= first <= last <= LARGEST_ORDER,
            f"{option} takes orders from 1 to {LARGEST_ORDER}, as in 3 or 2,4 or 2-5, "
            f"not '{item}'.",
        )
        orders.update(range(first, last + 1))
    return sorted(orders)


def parse_numbers(given: object, option: str) -> list[float]:
    try:
        numbers = {float(item) for item in parse_names(given, option)}
    except ValueError:
        numbers = {math.nan}
    if not all(map(math.isfinite, numbers)):
        raise UsageError(f"{option} takes numbers, as in 0.5 or 0.1,0.5, not '{given}'.")
    return sorted(numbers)
