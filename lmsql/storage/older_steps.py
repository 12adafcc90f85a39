"""Steps for what formats 1 and 2 stored, which recorded no calls: as much as each entry tells."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, replace

from lmsql.core.parameters import command_words
from lmsql.storage.entries import Corpus, Model, Origin, Part
from lmsql.storage.history import Step
from lmsql.storage.sources import document_sources
from lmsql.storage.store import Store
from lmsql.tokenize.tokenizer import RULES, Tokenizer

_OLDER = "An older release stored this, and did not record"
_FROM_A_TAGGER = re.compile(r"(\S+) \S+ \(spaCy .*\)")


def older_steps(store: Store) -> list[Step]:
    """One for each name that no recorded step makes, after those that it reads."""
    manifest = store.manifest
    made = {name for step in manifest.history for name in step.makes}
    steps: list[Step] = []
    for corpus in manifest.corpora:
        if corpus.name not in made:
            steps += _of_corpus(store, corpus)
        for part in corpus.parts:
            name = f"{corpus.name}:{part.name}"
            if name not in made.union(*(step.makes for step in steps)):
                steps.append(_of_part(corpus, part, name))
    waiting = [_of_model(store, each) for each in manifest.models if each.name not in made]
    while waiting:
        later = {name for step in waiting for name in step.makes}
        steps.append(next((x for x in waiting if later.isdisjoint(x.reads)), waiting[0]))
        waiting.remove(steps[-1])
    return [replace(step, folder=str(store.root.parent)) for step in steps]


def _step(command: str, arguments: Sequence[str], options: Mapping[str, object]) -> Step:
    return Step([command, *command_words(arguments, options)], makes=[arguments[0]])


def _tokenizing(tokenizer: Tokenizer) -> tuple[dict[str, object], list[str]]:
    """Its options, and what they leave out."""
    doubts = [f"{_OLDER} its file of phrases."] * bool(tokenizer.phrases)
    if tokenizer.rules < RULES:
        doubts.append(f"It was tokenized by version {tokenizer.rules} of the rules, not {RULES}.")
    return {**tokenizer.options(), "phrases": None}, doubts


def _of_corpus(store: Store, corpus: Corpus) -> Iterator[Step]:
    later = [step for step in store.manifest.history if corpus.name in step.changes]
    sources, has_chapters = document_sources(store, corpus)
    appended = {path for step in later if step.words[0] == "add" for path in step.words}
    appended.update(path for step in later for path in store.sources_of(step))
    sources = {path: sha for path, sha in sources.items() if path not in appended} or sources
    options, doubts = _tokenizing(corpus.tokenizer)
    doubts.insert(0, f"{_OLDER} the options for reading its files, such as a column or a sheet.")
    saved = [name.removeprefix("metadata_") for name in corpus.tables if "metadata_" in name]
    remade = {word for step in later for word in step.words}
    doubts += [
        f"{_OLDER} the model of its scores '{each}'." for each in saved if each not in remade
    ]
    is_unnamed = not sources.keys().isdisjoint(["table", "-"])
    yield replace(
        _step("add", [corpus.name, *sources], {**options, "chapters": has_chapters}),
        sources={path: sha for path, sha in sources.items() if not path.startswith("gutenberg:")},
        missing=["It read standard input, or a table from Python's memory."] * is_unnamed,
        doubts=doubts,
    )
    taggers = (_FROM_A_TAGGER.fullmatch(layer.source) for layer in corpus.layers)
    if not any(step.words[0] == "annotate" for step in later):
        for tagger in dict.fromkeys(each[1] for each in taggers if each):
            step = _step("annotate", [corpus.name], {"model": tagger})
            yield replace(step, makes=[], changes=[corpus.name])


def _of_part(corpus: Corpus, part: Part, name: str) -> Step:
    options = dict(part.options)
    source, makes = options.pop("source"), [name]
    reads = [corpus.name, source]
    if "split_by" in options:
        prefix = part.name.removesuffix(str(part.role))
        roles = ["train", "dev", "test"] if options["shares"].count("/") > 1 else ["train", "test"]
        makes = [f"{corpus.name}:{prefix}{role}" for role in roles]
        options |= {"by": options.pop("split_by"), "prefix": prefix[:-1] or None}
        step = _step("split", [source], options)
    elif "condition" in options:
        chosen = {"where": options["condition"], "by": options["subset_by"]}
        step = _step("subset", [source, part.name], chosen)
    else:
        command = "overlap" if "against" in options else "dedup"
        step = _step(command, [source], {**options, "save": part.name})
        reads += [options["against"]] if "against" in options else []
    doubt = f"{_OLDER} whether '{corpus.name}' has grown since."
    return replace(step, makes=makes, reads=reads, doubts=[doubt])


def _of_model(store: Store, model: Model) -> Step:
    manifest, name, text = store.manifest, model.name, model.source["text"]
    reading, doubts = _tokenizing(model.tokenizer)
    selection, options = asdict(model.selection), dict(model.options)
    reads, missing, files = [], [], []
    if model.origin is Origin.TRAINED:
        texts = model.source.get("texts") or [model.source]
        for each in texts:
            label = each["text"]
            corpus = manifest.find(re.split("[:@]", label)[0])
            if isinstance(corpus, Corpus) and corpus.id == each.get("corpus"):
                reads += [corpus.name, label.partition("@")[0]]
            elif corpus or not re.search(r"[./\\]", label):
                missing.append(f"Its text '{label}' was dropped or replaced, or was never stored.")
            else:
                files.append(label)
        reads += manifest.stored_among([options.get("dev", "")])
        options |= {
            "order": model.order,
            "smoothing": model.smoothing,
            "closed_vocabulary": not model.open_vocabulary,
            "no_boundaries": not model.boundaries,
            **selection,
        }
        is_subwords = ":" in model.tokenizer.name
        options |= {"tokenizer": model.tokenizer.name} if is_subwords else {} if reads else reading
        doubts = doubts if files else []
        doubts.append(f"{_OLDER} whether a file gave its vocabulary.")
        step = _step("train", [name, *(each["text"] for each in texts)], options)
    elif model.origin is Origin.MIXED:
        members = [each for each in model.components if each.model]
        reads, doubts = [each.name for each in members], []
        for each in members:
            if manifest.contents().get(each.name) != (each.model and each.model.with_index(None)):
                missing.append(f"Its model '{each.name}' was dropped or replaced.")
        weights = ",".join(repr(each.weight) for each in model.components)
        has_cache = len(members) < len(model.components)
        step = _step("mix", [name, *reads], {"weights": weights, "cache": has_cache})
    elif model.origin is Origin.PRUNED:
        reads, doubts = [text], [f"{_OLDER} whether '{text}' was replaced since."]
        sizes = {key: options.get(f"prune_{key}") for key in ("size", "threshold")}
        step = _step("prune", [name, text], sizes)
    elif model.origin is Origin.NEURAL:
        step = _step("import", [name, text], {**options, **reading, "tokenizer": None})
        doubts = [f"Its weights were the revision {model.source['revision']}."]
    else:
        step, files = _step("import", [name, text], {**reading, **selection}), [text]
    doubts += [f"{_OLDER} the folder or the checksum of {file}." for file in files]
    return replace(step, reads=reads, missing=missing, doubts=doubts, sources=dict.fromkeys(files))
