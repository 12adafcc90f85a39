"""Has a stored network read texts and histories, and writes its answers for SQL to read."""

import hashlib
import itertools

import numpy as np
import polars as pl

from lmsql.core.choices import ContextUnit
from lmsql.core.errors import LmsqlError, invocation
from lmsql.core.progress import progress
from lmsql.core.symbols import BOS, EOS
from lmsql.engine.relations import Files
from lmsql.models.interface import LanguageModel
from lmsql.models.neural.network import (
    NO_TOKEN,
    Memory,
    Network,
    Numbers,
    Symbols,
    batched,
    load_module,
    sliding,
)
from lmsql.storage.entries import CONFIG, WEIGHTS
from lmsql.storage.folders import write_scratch


class Reader:
    def __init__(self, model: LanguageModel) -> None:
        self._model, entry, session = model, model.entry, model.session
        (config,) = session.store.paths(entry.name, entry.tables[CONFIG])
        weights = session.store.paths(entry.name, entry.tables[WEIGHTS])
        module = load_module(config, tuple(weights), entry.source["text"])
        self._network = Network(module, session.limits.threads)
        self._symbols = Symbols(**entry.source["symbols"])
        config = module.config.get_text_config()
        ends = [self._symbols.eos, *np.array(getattr(config, "eos_token_id", None)).flat]
        repeats_bos = entry.source.get("repeats_bos", self._symbols.bos not in ends)
        # The token that must open every window, if the network needs one.
        self._start = self._symbols.bos if repeats_bos else None
        self._window = entry.options["window"]
        self._outcomes = np.sort(session.engine.frame(model.vocabulary)["id"].to_numpy())[1:]
        self._memory: Memory | None = None
        self._last_written = Files([])

    def key(self, stream: pl.DataFrame) -> str:
        """Equal for two streams only if the answers are."""
        entry = self._model.entry
        digest = hashlib.sha256(
            repr((entry.tables, entry.options, self._symbols, self._start)).encode()
        )
        digest.update(stream.cast(pl.Int64).to_numpy().tobytes())
        return digest.hexdigest()

    def scores(self, stream: pl.DataFrame, description: str) -> Files:
        """The rows of sql/models/neural/stream.sql, with matched, probability and likelier."""
        own = self._symbols.tokens(stream["word"].to_numpy().astype(np.int64))
        opens = np.flatnonzero(stream["opens"].to_numpy())
        # The network reads a <BOS> before each run, and skips what it has no token for.
        padded = np.insert(own, opens, self._symbols.bos)
        rows = np.insert(np.arange(len(own)), opens, -1)[padded != NO_TOKEN]
        tokens = padded[padded != NO_TOKEN]
        runs = itertools.pairwise([*np.flatnonzero(rows < 0).tolist(), len(tokens)])
        windows = [each for start, stop in runs for each in sliding(start, stop, self._window)]

        probabilities = np.zeros(len(own))
        matched, likelier = np.zeros((2, len(own)), np.int32)
        with progress(description, len(own)) as advance:
            for batch in batched(windows):
                scores = self._network.scores(tokens, batch, self._start)
                for window, found in zip(batch, scores, strict=True):
                    places = rows[window.first : window.stop]
                    probabilities[places], likelier[places] = self._checked(found[0]), found[1]
                    matched[places] = np.arange(window.first, window.stop) - window.start + 1
                    advance(len(places))
        answers = pl.DataFrame(
            {"matched": matched, "probability": probabilities, "likelier": likelier}
        )
        return self._written(stream.hstack(answers))

    def after(self, contexts: pl.DataFrame) -> Files:
        """From the rows of `Contexts`, one row per context and outcome."""
        reads_on = self._model.entry.options["context"] == ContextUnit.DOCUMENT
        ends = [BOS] if reads_on else [BOS, EOS]
        read = contexts.sort("back", descending=True).group_by("context")
        histories = {
            number: self._last_window(self._symbols.history(ids.drop_nulls().to_list(), ends))
            for number, ids in ((key[0], rows["word"]) for key, rows in read)
        }
        frames = []
        by_length = sorted(histories, key=lambda number: (len(histories[number]), number))
        for _, group in itertools.groupby(by_length, lambda number: len(histories[number])):
            numbers = list(group)
            by_token, self._memory = self._network.after(
                [histories[number] for number in numbers], self._memory
            )
            found = self._symbols.by_outcome(self._checked(by_token), self._outcomes)
            columns = {
                "context": np.repeat(np.array(numbers, np.int32), len(self._outcomes)),
                "word": np.tile(self._outcomes, len(numbers)),
                "probability": found.ravel(),
            }
            frames.append(pl.DataFrame(columns))
        # A step of `generate` is done with the answers of the step before, and they are large.
        for path in self._last_written.paths:
            path.unlink()
        self._last_written = self._written(pl.concat(frames))
        return self._last_written

    def _last_window(self, tokens: tuple[int, ...]) -> tuple[int, ...]:
        if self._start is None:
            return tokens[-self._window :]
        after_start = tokens[1:] if tokens[0] == self._start else tokens
        return (self._start, *after_start[1 - self._window :])

    def _checked(self, probabilities: Numbers) -> Numbers:
        if np.isnan(probabilities).any():
            raise LmsqlError(
                f"The network of '{self._model.name}' gives NaN for a probability, so its weights "
                f"are unsound. {invocation('check')} tells whether they changed after the "
                "import."
            )
        return probabilities

    def _written(self, answers: pl.DataFrame) -> Files:
        return Files([write_scratch(answers, self._model.session.store.scratch().file("answers"))])
