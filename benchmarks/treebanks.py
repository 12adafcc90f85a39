"""Sentences, tokens and lemmas against treebanks, beside spaCy's rules."""

import argparse
import json
import os
import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import polars as pl

from benchmarks.environments import peer_python
from benchmarks.errors import BenchmarkError
from benchmarks.harness import DEFAULT_CACHE
from benchmarks.processes import run
from lmsql.tokenize.sentences import segment
from lmsql.tokenize.tokenizer import Words
from lmsql.tokenize.vocabulary import derive, describe

SPACY, LOOKUPS = "3.8.21", "spacy-lookups-data==1.0.5"
LANGUAGES = ("en", "tr")

# Documents of sentences of (form, lemma). The lemma is None where it is not to be judged.
Documents = list[list[list[tuple[str, str | None]]]]


@dataclass
class Analysis:
    """Offsets count only the characters of tokens, so they are the same for every system."""

    text: str = ""
    boundaries: set[int] = field(default_factory=set)
    lemmas: dict[tuple[int, int], str | None] = field(default_factory=dict)

    @classmethod
    def of(cls, documents: Documents) -> "Analysis":
        analysis = cls()
        for document in documents:
            for index, sentence in enumerate(document):
                if index:  # The end of a document is given, so it earns nothing.
                    analysis.boundaries.add(len(analysis.text))
                for form, lemma in sentence:
                    start = len(analysis.text)
                    analysis.text += "".join(form.split())
                    analysis.lemmas[start, len(analysis.text)] = lemma
        return analysis


def read_treebank(path: Path) -> tuple[list[str], Documents]:
    """Each document as one paragraph, and its tokens as written: `don't` is one."""
    if not path.is_file():
        raise BenchmarkError(f"There is no {path}. Check --data.")
    texts: list[list[str]] = []
    documents: Documents = []
    covered = 0
    for line in path.read_text(encoding="utf-8").split("\n"):
        if line.startswith("# newdoc"):
            texts.append([])
            documents.append([])
        elif line.startswith("# text = "):
            texts[-1].append(line.removeprefix("# text = "))
            documents[-1].append([])
            covered = 0
        elif line[:1].isdigit():
            number, form, lemma, tag, *_ = line.split("\t")
            if "." not in number and (last := int(number.rpartition("-")[2])) > covered:
                covered = last
                judged = lemma != "_" and tag != "PUNCT"
                documents[-1][-1].append((form, lemma if judged else None))
    return [" ".join(each) for each in texts], documents


def by_lmsql(texts: list[str], language: str) -> Documents:
    tokenizer = Words(language=language)
    spans = segment(pl.Series(texts), tokenizer)
    sentences = tokenizer.tokenize(spans["span"])
    vocabulary = describe(sentences.explode().unique(), tokenizer)
    lemmas = dict(zip(vocabulary["form"], derive(vocabulary, tokenizer)["lemma"], strict=True))
    documents: Documents = [[] for _ in texts]
    for row, forms in zip(spans["row"], sentences.to_list(), strict=True):
        documents[row].append([(form, lemmas[form]) for form in forms])
    return documents


def by_spacy(texts: list[str], language: str, cache: Path) -> Documents:
    python = peer_python(cache, "spacy", SPACY, LOOKUPS)
    path = cache / f"treebank-{language}.json"
    path.write_text(json.dumps(texts), encoding="utf-8")
    script = Path(__file__).with_name("spacy_script.py")
    documents: Documents = json.loads(run([python, "-I", script, language, path], cache).output)
    return documents


def report(gold: Analysis, found: Analysis, language: str, examples: int) -> Iterator[str]:
    if gold.text != found.text:
        raise BenchmarkError("The tokens do not spell the treebank's text, so they cannot align.")
    judged = [span for span, lemma in gold.lemmas.items() if lemma and span in found.lemmas]
    pairs = pl.DataFrame(
        [(gold.text[slice(*span)], gold.lemmas[span], found.lemmas[span]) for span in judged],
        schema=["form", "gold", "found"],
        orient="row",
    )
    pairs = pl.DataFrame([Words(language=language).fold(column) for column in pairs])
    wrong = pairs.filter(pl.col("gold") != pl.col("found"))
    yield (
        f"sentence F1 {_f1(set(gold.boundaries), set(found.boundaries)):.3f}  "
        f"token F1 {_f1(set(gold.lemmas), set(found.lemmas)):.3f}  "
        f"lemma accuracy {1 - len(wrong) / len(pairs):.3f} (of {len(pairs):,})"
    )
    faults = {
        "missed ends": [_around(gold.text, at) for at in gold.boundaries - found.boundaries],
        "false ends": [_around(gold.text, at) for at in found.boundaries - gold.boundaries],
        "missed tokens": [gold.text[a:b] for a, b in gold.lemmas.keys() - found.lemmas.keys()],
        "false tokens": [gold.text[a:b] for a, b in found.lemmas.keys() - gold.lemmas.keys()],
        "wrong lemmas": [f"{form}→{ours} ({right})" for form, right, ours in wrong.iter_rows()],
    }
    for kind, cases in faults.items() if examples else ():
        commonest = Counter(sorted(cases)).most_common(examples)
        yield f"  {len(cases)} {kind}: " + "  ".join(f"{case} ×{n}" for case, n in commonest)


def _f1(gold: set[object], found: set[object]) -> float:
    return 2 * len(gold & found) / (len(gold) + len(found))


def _around(text: str, offset: int) -> str:
    return f"{text[max(0, offset - 12) : offset]}|{text[offset : offset + 8]}"


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.treebanks", description=__doc__)
    data = os.environ.get("LMSQL_TEST_DATA") or None
    holds = "the folder that holds treebanks/{en,tr}-pud.conllu (default: LMSQL_TEST_DATA)"
    parser.add_argument("--data", type=Path, default=data, required=data is None, help=holds)
    parser.add_argument("--cache", type=Path, default=DEFAULT_CACHE, help="where spaCy is kept")
    parser.add_argument("--examples", type=int, default=0, help="disagreements to list, a kind")
    options = parser.parse_args()
    options.cache.mkdir(parents=True, exist_ok=True)
    for language in LANGUAGES:
        texts, documents = read_treebank(options.data / "treebanks" / f"{language}-pud.conllu")
        gold = Analysis.of(documents)
        for name, found in (
            ("lmsql", by_lmsql(texts, language)),
            ("spaCy", by_spacy(texts, language, options.cache.resolve())),
        ):
            lines = report(gold, Analysis.of(found), language, options.examples)
            print(language, name, "", "\n".join(lines), flush=True)


if __name__ == "__main__":
    try:
        main()
    except BenchmarkError as error:
        sys.exit(str(error))
