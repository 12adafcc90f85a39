"""The `train` command."""

from dataclasses import replace
from dataclasses import replace as changed

from lmsql.core.choices import Punctuation, TokenSelection
from lmsql.core.errors import option, require
from lmsql.core.parameters import DataFrame
from lmsql.corpus.query_tokens import every_word, listed_words, typed_words
from lmsql.corpus.texts import Text
from lmsql.engine.base import WriteShard
from lmsql.engine.relations import Relation, relation
from lmsql.engine.session import Session, known_frame
from lmsql.models.ngram.estimates import Estimates
from lmsql.models.ngram.settings import CountSettings
from lmsql.storage.entries import Model
from lmsql.storage.folders import Folder


def with_lexicon(counting: CountSettings, text: Text, *more: Text) -> CountSettings:
    """Add the options that are read with the text's own tokenizer."""
    vocabulary, unknown_token = counting.options["vocabulary"], counting.options["unknown_token"]
    if vocabulary is not None:
        listed = listed_words(vocabulary, [text, *more], counting.selection, is_lexicon=True)
        counting = changed(counting, listed=listed)
    elif counting.options["min_word_count"] == 1 and counting.options["vocabulary_size"] is None:
        # A model knows the subwords that its text lacks too, so that no text is unknown to it.
        counting = changed(counting, listed=every_word(text, counting.selection))
    if unknown_token is not None:
        words = typed_words(
            unknown_token, text.tokenizer, TokenSelection(counting.selection.unit, Punctuation.KEEP)
        )
        require(
            len(words) == 1,
            f"{option('unknown_token')} '{unknown_token}' is not one token to the "
            f"{text.tokenizer.name} tokenizer. Add the text with "
            f"{option('tokenizer', 'whitespace')}.",
        )
        counting = changed(counting, unknown_word=words[0])
    return counting


def order_table(model: Model) -> DataFrame:
    kinds = {bool: "boolean", int: "bigint", list: "double[]"}
    shown = {key: kinds.get(type(value), "double") for key, value in model.parameters[0].items()}
    rows = [
        [n, ngrams, *(parameters[key] for key in shown)]
        for n, (ngrams, parameters) in enumerate(
            zip(model.ngrams, model.parameters, strict=True), 1
        )
    ]
    return known_frame({"n": "bigint", "ngrams": "bigint", **shown}, rows)


def pruned(session: Session, model: Model, thresholds: tuple[int, ...], folder: Folder) -> Model:
    """The model with `estimates_N` in place of its counts, which are deleted from the folder."""
    orders = range(1, model.order + 1)
    limits = {n: thresholds[min(n, len(thresholds)) - 1] for n in orders}
    parameters = [{**model.parameters[n - 1], "threshold": limits[n]} for n in orders]
    estimates = Estimates(session, replace(model, parameters=[*parameters]))

    def kept(n: int, shard: int | None) -> Relation:
        rows = estimates.order(n, shard).estimates
        return relation("models/smoothing/pruned", estimates=rows, threshold=limits[n], n=n)

    def prune_shard(shard: int | None, write: WriteShard) -> None:
        for n in orders[1:]:
            write(kept(n, shard), f"estimates_{n}")

    tables = {name: files for name, files in model.tables.items() if not name.startswith("counts_")}
    tables |= session.engine.write_ngrams(folder, estimates.shards, prune_shard, "Pruning")
    tables["estimates_1"] = session.write(kept(1, None), folder, "estimates_1")
    ngrams = model.ngrams[:1]
    for n in orders[1:]:
        files = tables[f"estimates_{n}"]
        size = relation("engine/row_count", rows=session.files(model.name, files))
        ngrams.append(session.engine.row(size)["row_count"])
    session.store.discard(folder.path.glob("counts_*"))
    return replace(estimates.model, tables=tables, ngrams=ngrams)
