"""The views that SQL sees: what is stored, its texts, their n-grams, and the probabilities."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, partial

from lmsql.catalog.descriptions import describe_corpus, describe_model
from lmsql.catalog.tokens import first_token_rows, token_rows
from lmsql.core.choices import TokenSelection
from lmsql.core.errors import DamageError, LmsqlError, as_flag, spell
from lmsql.core.notices import warn
from lmsql.corpus.derived.words import SLOW_COLUMNS
from lmsql.corpus.ngrams import Counting, ngram_counts
from lmsql.corpus.texts import Text
from lmsql.engine.relations import Relation, Sql, identifier, relation, values
from lmsql.engine.render import documentation, render, statement
from lmsql.engine.session import Session
from lmsql.models.interface import LanguageModel
from lmsql.models.kinds import model_of
from lmsql.models.ngram.merging import merged_in_one_query
from lmsql.models.ngram.stored_ngrams import probabilities
from lmsql.storage.entries import Corpus, Model
from lmsql.storage.evaluations import recorded

_NGRAMS = {"unigrams": 1, "bigrams": 2, "trigrams": 3}
# What a view works out only for a statement that may read it.
_COSTLY = {"tokens": SLOW_COLUMNS, "documents": ("text",)}


@dataclass(frozen=True)
class View:
    name: str
    comment: str
    # Each column's type and comment.
    columns: dict[str, list[str]]
    # Those of its costly columns that it is defined without.
    unread: Collection[str] = ()
    # For one statement alone, it may lack all but its first rows, or the n-grams of other words.
    first_rows: int | None = None
    first_word: str | None = None

    @property
    def costly(self) -> Collection[str]:
        return _COSTLY.get(self.name, ())

    @property
    def key(self) -> str:
        """The column that says whose rows they are."""
        return "model" if self.name == "probabilities" else "corpus"

    def entries(self, session: Session, names: set[str] | None = None) -> list[Corpus | Model]:
        """The corpora or models that it must read to have the rows of some names, or of all."""
        stored = session.manifest.models if self.key == "model" else session.manifest.corpora
        wanted = None if names is None else set(map(str.lower, names))
        return [each for each in stored if wanted is None or each.name.lower() in wanted]

    def definition(
        self, session: Session, entries: Sequence[Corpus | Model], first: Sequence[Relation] = ()
    ) -> list[str]:
        """The statements that create the view and its comments."""
        return self.created_as(self.query(session, entries, first))

    def query(
        self, session: Session, entries: Sequence[Corpus | Model], first: Sequence[Relation] = ()
    ) -> str:
        """Over these corpora or models. The branches `first` come before theirs."""
        try:
            branches = list(self._branches(session, entries))
        except DamageError:
            branches = self._branches_with_damage(session, entries)
        if self.name == "documents":
            branches += _other_columns(session, [e for e in entries if isinstance(e, Corpus)])
        return render(
            "catalog/view",
            columns=[(Sql(name), Sql(kind)) for name, (kind, _) in self.columns.items()],
            unread=list(self.unread),
            branches=[statement(branch) for branch in (*first, *branches)],
        )

    def created_as(self, query: str) -> list[str]:
        create = f"create or replace view {self.name} as\n{query}"
        columns = [
            commenting("column", f"{self.name}.{column}", comment)
            for column, (_, comment) in self.columns.items()
        ]
        return [create, commenting("view", self.name, self.comment), *columns]

    def _branches_with_damage(
        self, session: Session, entries: Sequence[Corpus | Model]
    ) -> list[Relation]:
        """The view still works for the sound entries."""
        sound, failing = [], []
        described = session.manifest.corpora if self.name == "documents" else []
        for entry in entries:
            try:
                list(self._branches(session, [entry]))
                sound.append(entry)
            except DamageError as error:
                if entry in _with_metadata(described):  # Not even the view's columns are known.
                    raise
                # Any DuckDB client may come to raise it.
                failing.append({"name": entry.name, "message": spell(error.message, as_flag)})
        names = [*self.columns, *metadata_types(session, described)]
        columns = [identifier(name) for name in names if name != self.key]
        damaged = partial(relation, "catalog/damaged", key=self.key, columns=columns)
        return [*(damaged(**each) for each in failing), *self._branches(session, sound)]

    def _branches(self, session: Session, entries: Sequence[Corpus | Model]) -> Iterator[Relation]:
        corpora = [each for each in entries if isinstance(each, Corpus)]
        read = set(self.columns).difference(self.unread)
        if self.key == "model":
            yield from _probabilities(session, [e for e in entries if isinstance(e, Model)])
        elif self.name == "tokens" and self.first_rows:
            yield from first_token_rows(session, corpora, read, self.first_rows)
        elif self.name == "tokens":
            yield from token_rows(session, corpora, read)
        elif self.name == "documents":
            yield from _documents(session, corpora, "text" in read, self.first_rows)
        elif self.name in _NGRAMS:
            after = [] if self.first_word is None else [self.first_word]
            counting = Counting(_NGRAMS[self.name], TokenSelection(), after=after)
            yield from (_ngrams(Text.of(session, corpus), counting) for corpus in corpora)
        elif self.name in _OF_A_CORPUS:
            for corpus in corpora:
                yield from _OF_A_CORPUS[self.name](Text.of(session, corpus))
        else:
            columns = {name: kind for name, (kind, _) in self.columns.items()}
            rows = ([each[name] for name in columns] for each in _LISTED[self.name](session))
            yield values("entries", columns, rows)


def commenting(kind: str, name: str, comment: str) -> str:
    return render("catalog/comment", kind=kind, name=name, comment=comment)


@cache
def views() -> dict[str, View]:
    return {name: View(name, **view) for name, view in documentation("views").items()}


def metadata_types(session: Session, corpora: Sequence[Corpus]) -> dict[str, dict[str, str]]:
    """For each column of metadata, its kind of type in each corpus that has it."""
    types: dict[str, dict[str, str]] = {}
    for corpus in _with_metadata(corpora):
        # A damaged corpus fails the queries that read its rows, and no others.
        try:
            no_rows = relation("engine/no_rows", rows=_described(session, corpus))
        except DamageError as error:
            warn(f"`documents` lacks the columns of one corpus, since {error.message}")
            continue
        for column, dtype in session.duckdb.frame(no_rows).schema.items():
            if column not in views()["documents"].columns:
                kind = "date" if dtype.is_temporal() else str(dtype.base_type()).lower()
                kind = "text" if kind == "string" else kind
                kind = "number" if dtype.is_numeric() or kind == "boolean" else kind
                types.setdefault(column, {})[corpus.name] = kind
    return types


def _mixed_columns(session: Session, corpora: Sequence[Corpus]) -> set[str]:
    """The columns of `documents` on whose type the corpora disagree."""
    corpora, mixed = _with_metadata(corpora), set()
    for column, kinds in metadata_types(session, corpora if len(corpora) > 1 else []).items():
        examples = {kind: corpus for corpus, kind in kinds.items()}
        if len(examples) > 1:
            listed = " and ".join(f"a {kind} in '{corpus}'" for kind, corpus in examples.items())
            warn(
                f"'{column}' is {listed}, so across corpora it is text. "
                f"To compute with it, write try_cast({column} as …)."
            )
            mixed.add(column)
    return mixed


def _with_metadata(corpora: Sequence[Corpus]) -> list[Corpus]:
    return [each for each in corpora if any(name.startswith("metadata") for name in each.tables)]


def _described(session: Session, corpus: Corpus) -> Relation:
    return Text.of(session, corpus).documents(with_text=False)


def _documents(
    session: Session, corpora: Sequence[Corpus], with_text: bool, first_rows: int | None
) -> Iterator[Relation]:
    mixed = _mixed_columns(session, corpora)
    for corpus in corpora:
        own = metadata_types(session, [corpus]) if mixed else {}
        as_text = [identifier(column) for column in own if column in mixed]
        rows = Text.of(session, corpus).documents(with_text=with_text, text_until=first_rows)
        yield relation("catalog/ordered_documents", documents=rows, as_text=as_text)


def _other_columns(session: Session, read: Sequence[Corpus]) -> Iterator[Relation]:
    """Corpora whose rows are not read add their columns, but change the type of none."""
    others = _with_metadata([each for each in session.manifest.corpora if each not in read])
    known = set(metadata_types(session, read if others else []))
    for corpus in others:
        if new := [column for column in metadata_types(session, [corpus]) if column not in known]:
            known.update(new)
            yield relation(
                "catalog/document_columns",
                documents=_described(session, corpus),
                columns=[identifier(column) for column in new],
            )


def _sentences(text: Text) -> Iterator[Relation]:
    yield relation("catalog/sentences", corpus=text.corpus.name, sentences=text.sentences)


def _parts(text: Text) -> Iterator[Relation]:
    for part in text.corpus.parts:
        subset = Text.of(text.session, text.corpus, part).subset
        yield relation("catalog/parts", corpus=text.corpus.name, part=part.name, subset=subset)


def model_probabilities(model: LanguageModel) -> Relation:
    """A mixture's n-grams are merged by the query itself, since a view has no scratch files."""
    if not model.entry.components:
        return probabilities(model.ngram_estimates())
    return probabilities(merged_in_one_query(model.session, model.entry, model.weighted_ngrams()))


def _probabilities(session: Session, models: Sequence[Model]) -> Iterator[Relation]:
    for entry in models:
        try:
            with session.duckdb.standing_alone():
                rows = model_probabilities(model_of(session, entry))
        except DamageError:
            raise
        except LmsqlError as error:
            warn(f"`probabilities` leaves out '{entry.name}': {error.message}")
        else:
            yield relation("catalog/model_probabilities", model=entry.name, probabilities=rows)


def _ngrams(text: Text, counting: Counting) -> Relation:
    counts = ngram_counts(text, counting)
    return relation("catalog/corpus_ngrams", corpus=text.corpus.name, counts=counts, n=counting.n)


_OF_A_CORPUS: dict[str, Callable[[Text], Iterator[Relation]]] = {
    "sentences": _sentences,
    "parts": _parts,
}

_LISTED: dict[str, Callable[[Session], Iterable[Mapping[str, object]]]] = {
    "corpora": lambda session: map(describe_corpus, session.manifest.corpora),
    "models": lambda session: map(describe_model, session.manifest.models),
    "evaluations": lambda session: map(vars, recorded(session.store.root)),
}
