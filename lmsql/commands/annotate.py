"""Giving a corpus the layers of a tagger."""

import os
from dataclasses import replace as changed
from pathlib import Path
from typing import Annotated

from lmsql.commands.declaration import command
from lmsql.core.errors import LmsqlError, invocation, option, require
from lmsql.core.extras import require_extra
from lmsql.core.notices import notice, warn
from lmsql.core.outputs import check_inputs
from lmsql.core.parameters import Argument, DataFrame, Location, Option, Stored
from lmsql.corpus.layers import tagging
from lmsql.corpus.layers.coverage import gaps, outside, with_layers, without
from lmsql.corpus.opening import stored_text
from lmsql.corpus.texts import Text
from lmsql.engine.relations import relation
from lmsql.engine.session import Session, known_frame
from lmsql.storage.entries import Corpus, Layer, Span
from lmsql.storage.manifest import Manifest
from lmsql.tokenize.languages.codes import base_language

# The manifest lists each run, for each layer.
MOST_RUNS = 10_000


@command()
def annotate(
    session: Session,
    corpus: Annotated[str, Argument("A stored corpus, or a part of one.", stored=Stored.TEXT)],
    *,
    model: Annotated[
        Location | None, Option("A spaCy pipeline.", "NAME|DIR", unset="the language's small one")
    ] = None,
    replace: Annotated[bool, Option("Tag everything again, and not only what is missing.")] = False,
) -> DataFrame:
    """Tag and parse a corpus or a part, and find its names, with spaCy.

    >>> db.annotate("frankenstein", model="en_core_web_sm")
    """
    require(
        "@" not in corpus,
        f"annotate tags whole sentences, so leave the voice out of '{corpus}'.",
    )
    if not session.manifest.find(corpus.partition(":")[0]) and os.path.lexists(corpus):
        raise LmsqlError(
            f"annotate takes a stored corpus. First run {invocation('add', 'NAME', corpus)}."
        )
    text = stored_text(session, corpus)
    stored = text.corpus
    if (kind := stored.tokenizer.token_kind) != "word":
        raise LmsqlError(f"'{stored.name}' has {kind}s for tokens. Annotate one that has words.")
    session.explain_no_sql("spaCy tags the sentences, and its tags are stored beside the tokens")
    require_extra("spacy", "annotate")
    name = str(Path(model or tagging.default_name(stored.tokenizer.language)).expanduser())
    check_inputs(Path(name).rglob("*"))
    tagger = tagging.describe(name)
    own = _spans_of(text)
    start = _without_layers(stored, tagger.layers, own) if replace else stored
    wanted = _wanted(Text.of(session, start), outside(own, stored), tagger, replace)
    if not wanted:
        notice(
            f"'{text.label}' has every layer that {name} gives. {option('replace', True)} tags "
            "it again."
        )
        return _summary(stored)
    if kept := [layer for layer in tagger.layers if layer not in wanted]:
        notice(
            f"'{text.label}' keeps its own {', '.join(kept)}. {option('replace', True)} takes "
            "the tagger's."
        )
    files = tagging.tagged_layers(Text.of(session, stored), name, wanted, replace)
    done = with_layers(start, [Layer(each, tagger.source, spans) for each, spans in wanted.items()])

    def change(manifest: Manifest) -> Manifest:
        current = manifest.require_unchanged(stored)
        if current.tables.get("layers") != stored.tables.get("layers"):
            raise LmsqlError(f"'{stored.name}' got other layers meanwhile. Run this again.")
        tables = {**current.tables, "layers": files}
        return manifest.with_entry(
            changed(current, tables=tables, layers=done.layers), replace=True
        )

    session.commit(change)
    return _summary(done)


def _spans_of(text: Text) -> list[Span]:
    if not text.subset:
        return [(1, text.sizes.sentences)]
    rows = text.session.duckdb.rows(relation("corpus/layers/part_spans", subset=text.subset))
    if len(rows) > MOST_RUNS:
        raise LmsqlError(
            f"'{text.label}' is scattered over {len(rows):,} runs of sentences, and annotate takes "
            f"up to {MOST_RUNS:,}. Make a part of whole documents, or annotate the whole corpus."
        )
    return [(row["opens"], row["closes"]) for row in rows]


def _without_layers(corpus: Corpus, names: list[str], spans: list[Span]) -> Corpus:
    layers = [
        changed(each, spans=without(each.spans, spans, corpus)) if each.name in names else each
        for each in corpus.layers
    ]
    return changed(corpus, layers=[each for each in layers if each.spans])


def _wanted(
    text: Text, left_out: list[Span], tagger: tagging.Pipeline, replace: bool
) -> dict[str, list[Span]]:
    """The sentences in which to fill each layer."""
    if not tagger.layers:
        raise LmsqlError(
            f"{tagger.source} tags nothing. Name a trained pipeline with {option('model')}."
        )
    language = base_language(text.tokenizer.language)
    if tagger.language not in (language, "xx"):
        warn(
            f"The pipeline is for the language '{tagger.language}', and '{text.label}' was added "
            f"as '{language}'. If the text is not in '{tagger.language}', its tags will be wrong."
        )
    lacking = relation("corpus/layers/without_lemmas", vocabulary=text.table("vocabulary"))
    needs_lemmas = replace or text.session.duckdb.row(lacking)["forms"]
    layers = [layer for layer in tagger.layers if layer != "lemma" or needs_lemmas]
    due = {layer: without(gaps(text.corpus, layer), left_out, text.corpus) for layer in layers}
    return {layer: spans for layer, spans in due.items() if spans}


def _summary(corpus: Corpus) -> DataFrame:
    rows = [
        [layer.name, layer.source, sum(last - first + 1 for first, last in layer.spans)]
        for layer in corpus.layers
    ]
    return known_frame({"layer": "varchar", "source": "varchar", "sentences": "bigint"}, rows)
