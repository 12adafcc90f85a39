"""Making a mixture: checking that its models fit together, and choosing their weights."""

import math
from collections.abc import Sequence
from dataclasses import asdict, replace

from lmsql.core.errors import LmsqlError, option, require
from lmsql.core.notices import counted, notice, warn
from lmsql.core.symbols import symbols_for
from lmsql.corpus.texts import Text
from lmsql.engine.relations import relation, stacked
from lmsql.engine.session import Session
from lmsql.models.kinds import model_of
from lmsql.models.mixture.model import Mixture
from lmsql.models.ngram.fitting import converge
from lmsql.models.ngram.settings import Weights, parse_weights
from lmsql.models.scoring import scorable
from lmsql.storage.entries import Component, Model, Origin
from lmsql.tokenize.languages.codes import warn_if_languages_differ
from lmsql.tokenize.tokenizer import sharing_hint

# Similar components trade weight for little gain, so the weights settle late.
_TOLERANCE = 1e-9

_SAME_OPTIONS = "Train or import them with the same options."


def starting_weights(given: Weights | None, names: Sequence[str]) -> Sequence[float]:
    if given is None:
        return [1 / len(names)] * len(names)
    weights = parse_weights(given)
    require(
        len(weights) == len(names),
        f"{option('weights')} has {counted(len(weights), 'number')} for {len(names)} components. "
        f"Give one each to {', '.join(names)}.",
    )
    return weights


def check_mixable(session: Session, models: Sequence[Model]) -> None:
    first = models[0]
    for place, model in enumerate(models):
        require(model not in models[:place], f"'{model.name}' is named twice. Name it once.")
        if not model_of(session, model).is_probability:
            raise LmsqlError(
                f"'{model.name}' uses {model.smoothing}, which gives scores and not "
                "probabilities, so it cannot be mixed. Train it with another "
                f"{option('smoothing')}."
            )
        if model.tokenizer.identity != first.tokenizer.identity:
            raise LmsqlError(
                f"'{first.name}' has {option('tokenizer', first.tokenizer.label)} and "
                f"'{model.name}' has {option('tokenizer', model.tokenizer.label)}, so they "
                "predict different tokens. "
                + (sharing_hint(first.name, first.tokenizer) or _SAME_OPTIONS)
            )
        for ours, theirs in zip(_conventions(first), _conventions(model), strict=True):
            if ours != theirs:
                raise LmsqlError(
                    f"'{first.name}' has {ours} and '{model.name}' has {theirs}, so they predict "
                    f"different tokens. {_SAME_OPTIONS}"
                )
        if model.tokenizer.phrases != first.tokenizer.phrases:
            raise LmsqlError(
                f"'{first.name}' and '{model.name}' have different {option('phrases')}, so they "
                "predict different tokens. Train them with the same list."
            )
    warn_if_languages_differ((each.name, each.tokenizer.language) for each in models)
    others = {each.name: set(each.tokenizer.differences(first.tokenizer)) for each in models}
    if differing := [name for name, options in others.items() if options - {"language"}]:
        warn(
            f"The text of '{differing[0]}' had another {option('segment')} than that of "
            f"'{first.name}'. The mixture reads files as '{first.name}' does."
        )
    if differing := [each.name for each in models if each.tokenizer.rules != first.tokenizer.rules]:
        notice(
            f"'{first.name}' and '{differing[0]}' have different versions of the tokenizer's "
            f"rules. The mixture reads text by version {first.tokenizer.rules}, as '{first.name}' "
            "does."
        )


def _conventions(model: Model) -> list[str]:
    options = asdict(model.tokenizer.selection(model.selection))
    boundaries = "sentence boundaries" if model.boundaries else option("no_boundaries", True)
    return [*(option(name, value) for name, value in options.items()), boundaries]


def mixture_entry(
    session: Session, name: str, models: Sequence[Model], caches: Sequence[str]
) -> Model:
    """A mixture with its vocabulary written, and no weights yet."""
    first, order = models[0], max(each.order for each in models)
    is_open = any(each.open_vocabulary for each in models)
    symbols = symbols_for(boundaries=first.boundaries, open_vocabulary=is_open)
    vocabularies = stacked("vocabularies", [model_of(session, each).vocabulary for each in models])
    lexicon = relation("models/mixture/lexicon", vocabularies=vocabularies)
    words = relation("corpus/counts/with_symbols", "vocabulary", lexicon=lexicon, symbols=symbols)
    files = session.write(words, session.new_folder(), "vocabulary")
    size = session.engine.row(relation("engine/row_count", rows=session.files(name, files)))
    components = [Component(each.name, 0, each) for each in models]
    components += [Component(cache, 0, None) for cache in caches]
    return Model(
        name=name,
        origin=Origin.MIXED,
        tokenizer=first.tokenizer,
        selection=first.selection,
        order=order,
        smoothing=None,
        boundaries=first.boundaries,
        open_vocabulary=is_open,
        outcomes=size["row_count"] - first.boundaries,  # <BOS> is never predicted.
        source={"text": ", ".join(each.name for each in components)},
        options={},
        ngrams=[sum(each.ngrams[k] for each in models if k < each.order) for k in range(order)],
        parameters=[{}] * order,
        tables={"vocabulary": files},
        components=components,
    )


def with_weights(mixture: Model, weights: Sequence[float]) -> Model:
    components = [replace(c, weight=w) for c, w in zip(mixture.components, weights, strict=True)]
    shown = ",".join(f"{weight:.6g}" for weight in weights)
    return replace(mixture, components=components, options={"weights": shown})


def with_fitted_weights(mixture: Model, dev: Text) -> Model:
    unfitted = model_of(dev.session, mixture)
    assert isinstance(unfitted, Mixture)
    weights, trace = fit_weights(unfitted, scorable(unfitted, dev))
    notice(
        f"Fitted the weights in {counted(len(trace), 'round')} of EM. The perplexity of "
        f"{dev.label} is {math.exp(-trace[-1]):,.2f}, against {math.exp(-trace[0]):,.2f} with "
        "equal weights."
    )
    fitted = with_weights(mixture, weights)
    return replace(fitted, options={**fitted.options, "dev": dev.label})


def fit_weights(mixture: Mixture, dev: Text) -> tuple[list[float], list[float]]:
    """Starting from the mixture's own weights: the fitted ones, and each round's likelihood."""
    session = dev.session
    start = [each.weight for each in mixture.entry.components]
    places = range(1, len(start) + 1)
    blocks = [
        relation("models/mixture/possible", components=block, places=list(places))
        for block in mixture.components_in(dev)
    ]
    session.explain(relation("models/mixture/em_round", components=blocks[0], weights=start))
    components = session.engine.gather(blocks, f"Mixing on {dev.label}")

    def step(weights: list[float]) -> tuple[list[float], float]:
        row = session.engine.row(
            relation("models/mixture/em_round", components=components, weights=weights)
        )
        if row["likelihood"] is None:
            raise LmsqlError(
                f"The models give no probability to anything in '{dev.label}', so it cannot fit "
                f"their weights. Use another {option('dev')} text, or {option('weights')}."
            )
        return [row[f"weight{place}"] for place in places], row["likelihood"]

    return converge(step, start, tolerance=_TOLERANCE)
