"""An ARPA file read in plain Python, as any toolkit would."""

import itertools

import pytest


class Arpa:
    def __init__(self, path):
        self.probabilities, self.backoffs, self.declared = {}, {}, []
        for line in path.read_text().splitlines():
            if line.startswith("ngram "):
                self.declared.append(int(line.partition("=")[2]))
            elif "\t" in line:
                probability, words, *backoff = line.split("\t")
                ngram = tuple(words.split(" "))
                self.probabilities[ngram] = 10 ** float(probability)
                self.backoffs[ngram] = 10 ** float(backoff[0]) if backoff else 1
        self.words = [ngram[0] for ngram in self.probabilities if len(ngram) == 1]
        self.outcomes = [word for word in self.words if word != "<s>"]

    def probability(self, ngram):
        if ngram in self.probabilities:
            return self.probabilities[ngram]
        return self.backoffs.get(ngram[:-1], 1) * self.probability(ngram[1:])

    def assert_sound(self):
        """Its header is true, every n-gram has its shorter forms, and every history sums to 1."""
        lengths = [len(ngram) for ngram in self.probabilities]
        assert self.declared == [lengths.count(n) for n in range(1, len(self.declared) + 1)]
        for ngram in self.probabilities:
            assert len(ngram) == 1 or {ngram[:-1], ngram[1:]} <= self.probabilities.keys()
        unseen = itertools.product(self.words[:6], repeat=len(self.declared) - 1)
        for history in [
            (),
            *(n for n in self.probabilities if len(n) < len(self.declared)),
            *unseen,
        ]:
            total = sum(self.probability((*history, word)) for word in self.outcomes)
            assert total == pytest.approx(1, abs=1e-6), history


def exported(db, model):
    path = db.path.parent / f"{model}.arpa"
    db.export(model, path)
    return Arpa(path)
