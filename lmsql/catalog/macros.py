"""The table macros that SQL sees. Each is the query of the command of the same name."""

from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, replace

from lmsql.analysis.copies import overlap
from lmsql.analysis.copies.overlap import N, quoted_runs, runs
from lmsql.analysis.keyness import Keyness, SampledWords
from lmsql.analysis.keywords import RANKING as BY_KEYNESS
from lmsql.analysis.search.concordance import in_lines, written_spans
from lmsql.analysis.search.queries import Query
from lmsql.analysis.sides import check_tokenized_alike, document_labels, warn_if_overlapping
from lmsql.catalog.views import model_probabilities
from lmsql.core.choices import TokenSelection
from lmsql.core.errors import (
    COMMAND,
    OF_CONNECT,
    SHELL,
    TERMINAL,
    LmsqlError,
    marked,
    require,
    spell,
)
from lmsql.corpus.document_columns import needs_catalog
from lmsql.corpus.load.retokenizing import under_oldest_rules
from lmsql.corpus.ngrams import Counting, ngram_counts
from lmsql.corpus.opening import comparable, stored_text, typed_text
from lmsql.corpus.samples import Samples
from lmsql.corpus.texts import Text
from lmsql.engine.relations import Relation, Source, relation
from lmsql.engine.render import documentation
from lmsql.engine.session import Session, ranked
from lmsql.models.histories import RANKING, next_words
from lmsql.models.kinds import open_model
from lmsql.models.scoring import in_words, scorable

BOOLEANS = ("false", "true")
# The punctuation of `ngrams` unless one is named: break, or keep where there are boundaries.
BY_BOUNDARIES = "auto"


@dataclass(frozen=True)
class Macro:
    name: str
    # Each parameter's default, or None if it is required.
    parameters: dict[str, str | None]
    # Takes the session, then the arguments: a Text for each of `texts`, and strings for the rest.
    query: Callable[..., Relation]
    texts: tuple[str, ...] = ()
    # Checks those arguments: it refuses, warns, or returns the ones to use. It may read the texts,
    # as `query` may not.
    check: Callable[..., Sequence[object] | None] | None = None
    # Whether it may read derived tables. Else all its work is left to the statement that calls it.
    reads_derived: bool = False

    def called(self, session: Session, arguments: Sequence[str]) -> Relation:
        alone = nullcontext if self.reads_derived else session.duckdb.standing_alone
        with spelled_as_sql(self.parameters):
            with alone():
                given = [
                    stored_text(session, each) if name in self.texts else each
                    for name, each in zip(self.parameters, arguments, strict=True)
                ]
            checked = self.check(session, *given) if self.check else None
            with alone():
                return self.query(session, *(checked or given))

    @property
    def needs_constants(self) -> str:
        """The error for a call with a column, a subquery or a null among its arguments."""
        instead = documentation("macros")[self.name].get("for_each_row")
        return (
            f"{self.name}({self.signature}) needs constants, none of them null, since they choose "
            f"its query. {instead or 'Call it once for each value, with `union all` between.'}"
        )

    @property
    def comment(self) -> str:
        return str(documentation("macros")[self.name]["comment"])

    @property
    def columns(self) -> dict[str, list[str]]:
        """Each column's type and comment."""
        return dict(documentation("macros")[self.name]["columns"])

    @property
    def signature(self) -> str:
        return ", ".join(
            name if default is None else f"{name} := '{default}'"
            for name, default in self.parameters.items()
        )


@contextmanager
def spelled_as_sql(parameters: Collection[str]) -> Iterator[None]:
    """An error that names a parameter does so as a call in SQL would, and never as a flag."""

    def spelling(name: str, value: str) -> str:
        if name in (COMMAND, SHELL, TERMINAL, *OF_CONNECT):
            return marked(name, value)
        value = value.replace('"', "'") if value.startswith('"') else value.lower()
        if name in parameters:
            return f"{name} := {value}" if value else f"`{name}`"
        return f"the command's option `{name}`" + f" as {value}" * (value not in ("", "true"))

    try:
        yield
    except LmsqlError as error:
        raise type(error)(spell(error.message, spelling)) from error


def _counting(macro: str, n: str, unit: str, punctuation: str) -> Counting:
    require(n.isdecimal(), f"{macro}() takes a whole number of words, not '{n}'.")
    return Counting(int(n), TokenSelection.of(unit, punctuation))


def punctuation_for(boundaries: str) -> str:
    return "keep" if boundaries == "true" else "break"


def _with_labels(session: Session, text: Text, *arguments: str) -> Sequence[object]:
    *others, group_by = arguments
    require(
        not needs_catalog(group_by),
        "group_by takes an expression of a document's own columns. For anything else, give "
        "group_by := 'document', and join its `label`.",
    )
    return [text, *others, document_labels(text, group_by)[1] if group_by else None]


def _ngrams(
    session: Session,
    text: Text,
    n: str,
    unit: str,
    punctuation: str,
    boundaries: str,
    labels: Source | None,
) -> Relation:
    require(boundaries in BOOLEANS, f"`boundaries` is true or false, not '{boundaries}'.")
    is_bounded = boundaries == "true"
    if punctuation == BY_BOUNDARIES:
        punctuation = punctuation_for(boundaries)
    require(
        not (is_bounded and punctuation == "break"),
        "punctuation := 'break' leaves boundaries out. Use 'keep' or 'drop'.",
    )
    counting = replace(_counting("ngrams", n, unit, punctuation), boundaries=is_bounded)
    labels = labels and relation("catalog/every_label", labels=labels)
    counts = ngram_counts(text, replace(counting, labels=labels))
    return relation("catalog/ngrams", counts=counts, n=int(n), has_labels=bool(labels))


def _keywords(session: Session, a: Text, b: Text, n: str, unit: str, punctuation: str) -> Relation:
    counting = _counting("keywords", n, unit, punctuation)
    keyness = Keyness(SampledWords(Samples([a, b]), counting.selection), counting)
    return ranked(keyness.in_words(keyness.chosen()), BY_KEYNESS, 0)


def _check_sides(session: Session, a: Text, b: Text, *selection: str) -> Sequence[object]:
    check_tokenized_alike({a.label: a, b.label: b})
    texts = under_oldest_rules([a, b])
    warn_if_overlapping(texts)
    return [*texts, *selection]


def _probabilities(session: Session, model: str) -> Relation:
    return model_probabilities(open_model(session, model))


def _predict(session: Session, model: str, after: str) -> Relation:
    return ranked(next_words(open_model(session, model), after), RANKING, 0)


def _check_scorable(session: Session, model: str, text: Text) -> Sequence[object]:
    return [model, scorable(open_model(session, model), text)]


def _score(session: Session, model: str, text: Text, *, is_typed: bool = False) -> Relation:
    scorer = open_model(session, model)
    predictions = in_words(scorer.scores(text), scorer, text)
    corpus = None if is_typed else text.corpus.name
    return relation("catalog/score", predictions=predictions, corpus=corpus)


def _read_string(session: Session, model: str, text: str) -> Sequence[object]:
    entry = session.manifest.model(model)
    return [model, typed_text(session, text, entry.tokenizer, entry.selection.unit)]


def _score_text(session: Session, model: str, text: Text) -> Relation:
    return ranked(_score(session, model, text, is_typed=True), "sentence, position", 0)


def _matches(session: Session, text: Text, pattern: str) -> Relation:
    # The macro takes no phrase, so a bare word can only mean that word.
    pattern = f'"{pattern}"' if pattern.isalnum() else pattern
    matches = Query.of(text, pattern, TokenSelection(), cql=True).search.matches()
    spans, quoted = written_spans(text, in_lines(matches), realigns=False)
    return relation("catalog/matches", spans=spans, quoted=quoted, corpus=text.corpus.name)


def _check_pair(session: Session, a: Text, b: Text, *rest: str) -> Sequence[object]:
    return [*comparable(a, b), *rest]


def _overlap(session: Session, a: Text, b: Text, n: str, unit: str, punctuation: str) -> Relation:
    require(n.isdecimal(), f"overlap() takes a whole number of words, not '{n}'.")
    selection = TokenSelection.of(unit, punctuation)
    overlap.check_settings(selection, int(n))
    pair = overlap.paired(a, None if a.label == b.label else b, selection, int(n))
    return relation("catalog/overlap", runs=quoted_runs(pair, runs(pair)), corpus=a.corpus.name)


MACROS = {
    macro.name: macro
    for macro in [
        Macro(
            "ngrams",
            {
                "text": None,
                "n": "1",
                "unit": "word",
                "punctuation": BY_BOUNDARIES,
                "boundaries": "false",
                "group_by": "",
            },
            _ngrams,
            texts=("text",),
            check=_with_labels,
            reads_derived=True,
        ),
        Macro(
            "keywords",
            {"a": None, "b": None, "n": "1", "unit": "word", "punctuation": "break"},
            _keywords,
            texts=("a", "b"),
            check=_check_sides,
            reads_derived=True,
        ),
        Macro(
            "matches",
            {"text": None, "pattern": None},
            _matches,
            texts=("text",),
            reads_derived=True,
        ),
        Macro(
            "overlap",
            {"a": None, "b": None, "n": str(N), "unit": "word", "punctuation": "drop"},
            _overlap,
            texts=("a", "b"),
            check=_check_pair,
        ),
        Macro("probabilities", {"model": None}, _probabilities),
        Macro("predict", {"model": None, "after": ""}, _predict),
        Macro(
            "score",
            {"model": None, "text": None},
            _score,
            texts=("text",),
            check=_check_scorable,
        ),
        Macro("score_text", {"model": None, "text": None}, _score_text, check=_read_string),
    ]
}
