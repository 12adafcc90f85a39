"""Having a model write."""

import itertools
import random
from typing import Annotated

from lmsql.commands.declaration import command
from lmsql.commands.shared import ModelName, Seed
from lmsql.core.errors import LmsqlError, option, require
from lmsql.core.parameters import DataFrame, Option
from lmsql.core.progress import progress
from lmsql.core.symbols import BOS, EOS, SYMBOLS, UNK
from lmsql.engine.relations import relation
from lmsql.engine.session import Session, known_frame
from lmsql.models.histories import known_ids, typed_items
from lmsql.models.interface import LanguageModel
from lmsql.models.kinds import open_model
from lmsql.models.sampling import Draw, Sampler

_DEFAULT_CHARACTERS = 200
# Bounds the rows that one step scores.
_BATCH = 250
# A network keeps much about each token of every sentence that is growing.
_NEURAL_BATCH = 16


@command()
def generate(
    session: Session,
    model: ModelName,
    *,
    count: Annotated[int, Option("How many sentences.", least=1, most=100_000)] = 1,
    prompt: Annotated[str, Option("What each one starts with.", "WORDS")] = "",
    temperature: Annotated[
        float, Option("Below 1 favours likely words; 0 takes the likeliest.", least=0, most=1000)
    ] = 1.0,
    max_tokens: Annotated[
        int | None,
        Option(
            "The most tokens to add.", least=1, most=10_000, unset="50 words, or 200 characters"
        ),
    ] = None,
    seed: Seed = 0,
) -> DataFrame:
    """Sample sentences from a model.

    >>> db.generate("kn3", count=3, prompt="My dear")
    """
    writer = open_model(session, model)
    tokenizer = writer.entry.tokenizer
    if max_tokens is None:
        max_tokens = _DEFAULT_CHARACTERS // tokenizer.token_length
    prompt = prompt.removeprefix("<BOS>")
    require(
        not any(symbol in prompt for symbol in SYMBOLS),
        f"{option('prompt')} is the text that a sentence starts with. Leave the symbols out of it.",
    )

    start = _opening(prompt, writer)
    sampler = Sampler(writer, float(temperature))
    sentences: list[list[int]] = []
    batch = _NEURAL_BATCH if writer.networks else _BATCH
    with progress("Generating", count) as advance:
        for first in range(0, count, batch):
            # Each sentence has its own random generator, so it does not depend on `count`.
            streams = [
                random.Random(f"{seed}:{at}") for at in range(first, min(count, first + batch))
            ]
            sentences += _continue(sampler, start, streams, max_tokens, bool(prompt.strip()))
            advance(len(streams))
    words = _words(writer, sentences)
    texts = [tokenizer.join([words[id_] for id_ in ids], prompt) for ids in sentences]
    return known_frame({"text": "varchar"}, [[text] for text in texts])


def _opening(prompt: str, model: LanguageModel) -> tuple[int, ...]:
    typed = known_ids(model, typed_items(prompt, model.entry))
    # Under `--punctuation break`, only what follows the last mark is history.
    ids = itertools.takewhile(lambda id_: id_ is not None, reversed(typed))
    words = [id_ for id_ in ids if id_ is not None][::-1]
    return (BOS, *words) if model.entry.boundaries else tuple(words)


def _continue(
    sampler: Sampler,
    start: tuple[int, ...],
    streams: list[random.Random],
    most: int,
    prompted: bool,
) -> list[list[int]]:
    """All the sentences grow together, a word a round."""
    sentences: list[list[int]] = [[] for _ in streams]
    growing = list(range(len(streams)))
    for step in range(most):
        # A sentence may not end before it has a word.
        barred = (BOS, UNK) if step or prompted else (BOS, UNK, EOS)
        draws = {at: Draw((*start, *sentences[at]), streams[at]) for at in growing}
        drawn = sampler.next_words(draws, barred)
        if not drawn and not step:
            raise LmsqlError(
                f"The model gives no word a chance there. Try another {option('prompt')}."
            )
        growing = [at for at, word in drawn.items() if word != EOS]
        for at in growing:
            sentences[at].append(drawn[at])
        if not growing:
            break
    return sentences


def _words(model: LanguageModel, sentences: list[list[int]]) -> dict[int, str]:
    ids = sorted({EOS}.union(*sentences))
    found = relation("models/generating/words", vocabulary=model.vocabulary, ids=ids)
    return {row["id"]: row["word"] for row in model.session.engine.rows(found)}
