"""The functions that SQL can call on any string or column. DuckDB hands them rows in batches."""

from __future__ import annotations

import threading
from collections.abc import Callable
from contextlib import closing
from functools import partial
from typing import TYPE_CHECKING
from weakref import WeakSet

import duckdb
from duckdb.func import FunctionNullHandling, PythonUDFType

from lmsql.catalog.macros import spelled_as_sql
from lmsql.core.choices import Punctuation, TokenSelection
from lmsql.core.errors import LmsqlError, require
from lmsql.engine.databases import Connection
from lmsql.engine.session import Session
from lmsql.models.kinds import model_of
from lmsql.storage.entries import Model
from lmsql.tokenize.tokenizer import Tokenizer, Words

if TYPE_CHECKING:
    import polars as pl
    import pyarrow as pa

    from lmsql.models.index.loaded import LoadedModel

# Each one's parameters, and what it gives.
SCALARS = {
    "tokenize": ("text, [corpus or model]", "The list of a string's words, marks included."),
    "log10_probability": ("model, text", "A string's log10 probability under a model."),
    "perplexity": ("model, text", "A string's perplexity under a model."),
}
_provided: WeakSet[Session] = WeakSet()


def provide_scalars(session: Session) -> None:
    """Define them once in a session's own database, which no later command can then take over."""
    if session not in _provided:
        session.duckdb.is_reusable = False
        define_scalars(session, session.duckdb.connection, for_any_front=True)
        _provided.add(session)


def define_scalars(session: Session, connection: Connection, for_any_front: bool = False) -> None:
    """They last as long as the connection. A user's macro of the same name hides one.

    DuckDB passes on only the text of an error, which `for_any_front` leaves to be spelled.
    """
    scalars = _Scalars(session)
    for name in SCALARS:
        connection.create_function(
            name,
            _taking_any_columns(partial(scalars.called, name), for_any_front),
            None,
            duckdb.sqltype("varchar[]" if name == "tokenize" else "double"),
            type=PythonUDFType.ARROW,
            null_handling=FunctionNullHandling.SPECIAL,
        )


def _taking_any_columns(
    function: Callable[..., pa.Array], for_any_front: bool
) -> Callable[..., pa.Array]:
    """DuckDB reads from a signature that the number of arguments may vary."""

    def called(*columns):  # type: ignore[no-untyped-def]  # DuckDB would read them as SQL types.
        try:
            return function(*columns)
        except LmsqlError as error:
            error.args = (error.message,) if for_any_front else error.args
            raise

    return called


class _Scalars:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._lock = threading.Lock()
        self._loaded: dict[str, tuple[Model, LoadedModel]] = {}

    def called(self, function: str, *columns: pa.ChunkedArray) -> pa.Array:
        import polars as pl

        is_scoring = function != "tokenize"
        require(
            len(columns) in ((2,) if is_scoring else (1, 2)),
            f"Write {function}({SCALARS[function][0]}).",
        )
        given = [pl.Series(each) for each in columns]
        for each in given:
            require(
                not each.dtype.is_nested(), f"{function}() takes strings, not lists or structs."
            )
        texts, *names = (each.cast(pl.String) for each in (given[::-1] if is_scoring else given))
        with spelled_as_sql(()):
            if not names:
                return _words(texts, Words(), TokenSelection()).to_arrow()
            distinct = names[0].unique(maintain_order=True)
            if len(distinct) == 1:
                return self._by_name(function, distinct[0], texts).to_arrow()
            rows = [names[0].eq_missing(name).arg_true() for name in distinct]
            found = [
                self._by_name(function, name, texts[own])
                for name, own in zip(distinct, rows, strict=True)
            ]
        return pl.concat(found)[pl.concat(rows).arg_sort()].to_arrow()

    def _by_name(self, function: str, name: str | None, texts: pl.Series) -> pl.Series:
        import polars as pl

        if name is None:
            kind = pl.List(pl.String) if function == "tokenize" else pl.Float64
            return pl.Series(dtype=kind).extend_constant(None, len(texts))
        if function == "tokenize":
            entry = self._session.manifest.entry(name.partition(":")[0])
            selection = entry.selection if isinstance(entry, Model) else TokenSelection()
            return _words(texts, entry.tokenizer.for_unit(selection.unit), selection)
        model = self._model(name, function)
        return model.perplexity_many(texts) if function == "perplexity" else model.score_many(texts)

    def _model(self, name: str, function: str) -> LoadedModel:
        from lmsql.models.index.loading import loaded

        entry = self._session.manifest.model(name)
        with self._lock:
            if entry.name not in self._loaded or self._loaded[entry.name][0] != entry:
                # The session's own database is busy with the query that called.
                with closing(Session(self._session.store.root, self._session.limits)) as session:
                    model = model_of(session, entry)
                    if model.networks or model.caches:
                        raise LmsqlError(
                            f"{function}() reads an index, and '{name}' can have none, since it "
                            f"has a neural model or a cache. Use score('{name}', corpus) "
                            f"or score_text('{name}', string)."
                        )
                    self._loaded[entry.name] = entry, loaded(session, entry)
            return self._loaded[entry.name][1]


def _words(texts: pl.Series, tokenizer: Tokenizer, selection: TokenSelection) -> pl.Series:
    """A list for each text, of the words that it would have as a document. Null stays null."""
    import polars as pl

    from lmsql.tokenize.sentences import segment
    from lmsql.tokenize.vocabulary import describe_as

    rows = texts.str.strip_chars(tokenizer.spaces).to_frame("text").with_row_index("row")
    filled = rows.filter(pl.col("text") != "")
    lists = pl.DataFrame(schema={"row": rows["row"].dtype, "words": pl.List(pl.String)})
    if filled.height:
        spans = segment(filled["text"], tokenizer)
        forms = tokenizer.tokenize(spans["span"].str.strip_chars(tokenizer.spaces))
        tokens = pl.DataFrame({"row": filled["row"][spans["row"]], "form": forms}).explode("form")
        tokens = tokens.drop_nulls().cast({"form": pl.String})
        distinct = tokens["form"].unique()
        described = describe_as(distinct, tokenizer, selection.unit)
        words = pl.DataFrame({"form": distinct, "words": described[selection.unit]})
        if selection.punctuation is not Punctuation.KEEP:
            words = words.filter(~described["is_punctuation"])
        lists = tokens.join(words, on="form", maintain_order="left").group_by("row").agg("words")
    found = rows.join(lists, on="row", how="left", maintain_order="left")
    present = pl.when(pl.col("text").is_not_null())
    return found.select(present.then(pl.col("words").fill_null([]))).to_series()
