"""Anything stored as one row, for `list`, `show` and the views of the same."""

from dataclasses import asdict

from lmsql.storage.entries import Corpus, Model, Part, Saved
from lmsql.tokenize.tokenizer import Tokenizer

Description = dict[str, object]

_OF_A_NETWORK = ("revision", "architecture", "parameters")


def describe_corpus(corpus: Corpus) -> Description:
    return {
        "name": corpus.name,
        "kind": "corpus",
        **asdict(corpus.sizes),
        **_tokenizer_options(corpus.tokenizer),
        "parts": ", ".join(part.name for part in corpus.parts) or None,
        "layers": _layers(corpus) or None,
    }


def _layers(corpus: Corpus) -> str:
    sources = dict.fromkeys(layer.source for layer in corpus.layers)
    return "; ".join(
        f"{', '.join(each.name for each in corpus.layers if each.source == source)} from {source}"
        for source in sources
    )


def describe_model(model: Model) -> Description:
    return {
        "name": model.name,
        "kind": "model",
        "origin": model.origin,
        "source": model.source["text"],
        "tokens": model.source.get("tokens"),
        **{key: model.source[key] for key in _OF_A_NETWORK if key in model.source},
        "n": model.order or None,
        "smoothing": model.smoothing,
        **model.options,
        "outcomes": model.outcomes,
        "ngrams": sum(model.ngrams),
        **asdict(model.selection),
        "boundaries": model.boundaries,
        "open_vocabulary": model.open_vocabulary,
        **_tokenizer_options(model.tokenizer),
    }


def _tokenizer_options(tokenizer: Tokenizer) -> Description:
    return {**tokenizer.options(), "phrases": len(tokenizer.phrases), "rules": tokenizer.rules}


def describe_saved(saved: Saved) -> Description:
    return {
        "name": saved.name,
        "kind": saved.kind,
        "rows": saved.rows,
        "columns": ", ".join(f"{name} {kind.lower()}" for name, kind in saved.columns.items()),
        "query": saved.query or None,
        "needs": ", ".join(saved.needs) or None,
    }


def describe_part(corpus: Corpus, part: Part) -> Description:
    name = f"{corpus.name}:{part.name}"
    return {"name": name, "kind": "part", **asdict(part.sizes), "role": part.role, **part.options}
