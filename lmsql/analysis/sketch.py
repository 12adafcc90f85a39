"""Word sketches: a word's collocates, by grammatical relation."""

from collections.abc import Sequence
from dataclasses import replace

from lmsql.analysis.search.matches import Search
from lmsql.analysis.search.patterns import Test, Token
from lmsql.analysis.search.phrases import Phrase, Word
from lmsql.analysis.search.queries import Query, tags_of
from lmsql.core.choices import Punctuation, TokenSelection, Unit
from lmsql.core.errors import LmsqlError, invocation, option
from lmsql.core.notices import notice, some
from lmsql.core.parameters import DataFrame
from lmsql.corpus.derived.segments import within
from lmsql.corpus.query_tokens import typed_words
from lmsql.corpus.texts import Text, Tokens, annotated_words
from lmsql.engine.relations import Relation, Source, relation, stacked
from lmsql.storage.entries import Span

# Universal Dependencies, versions 1 and 2, with the labels of Stanford and of spaCy's English.
_UNIVERSAL = (
    "acl acomp advcl advmod agent amod appos attr aux auxpass case cc ccomp clf compound conj cop "
    "csubj csubjpass dative det discourse dislocated dobj expl fixed flat foreign goeswith intj "
    "iobj list mark meta mwe name neg nmod nn npadvmod nsubj nsubjpass num nummod obj obl oprd "
    "orphan parataxis pcomp pobj poss possessive preconj predet prep prt quantmod rcmod relcl "
    "reparandum tmod vocative xcomp"
)
_TIGER = (
    "ac adc ag ams app avc cd cj cm cp cvc da dm ep ju mnr mo ng nk nmc oa oa2 oc og op par pd pg "
    "ph pm pnc rc re rs sb sbp svp uc vo"
)
# Other schemes share a few labels with these, such as Prague's Sb and Obj.
_LEAST_KNOWN = 2 / 3


def word_sketch(
    texts: Sequence[Text],
    word: str,
    unit: Unit,
    pos: str | None,
    *,
    cql: bool,
    labels: Source | None,
    relations: str | None,
    top: int,
    min_count: int,
) -> DataFrame:
    """The `top` collocates of each relation in one text, or in either of two."""
    session, wanted = texts[0].session, None
    lists = [session.reused(_collocates(text, word, unit, pos, cql, labels)) for text in texts]
    if relations is not None:
        wanted = [each.strip().lower() for each in relations.split(",")]
        found = sorted(set(session.engine.frame(stacked("all_collocates", lists))["relation"]))
        if found and (absent := [name for name in wanted if name not in found]):
            notice(f"The word has no relation {some(absent)} here. It has {', '.join(found)}.")

    def strongest(most: int) -> Relation:
        sides = {"collocates": lists[0], "against": lists[1] if lists[1:] else None}
        return relation(
            "analysis/sketch/ranked",
            top=most,
            by_label=bool(labels),
            min_count=min_count,
            relations=wanted,
            **sides,
        )

    table = session.answer(strongest(top))
    total = session.engine.row(relation("engine/row_count", rows=strongest(0)))["row_count"]
    if total > table.height:
        shows_all = f"{option('top', 0)} shows all {total:,} rows"
        notice(f"Showing the top {top:,} of each relation. {shows_all}.")
    elif not total:
        filtered = ", with these options" if pos or wanted or min_count > 1 else ""
        notice(f"'{word}' has no collocates here{filtered}.")
    return table


def _collocates(
    text: Text, typed: str, unit: Unit, pos: str | None, cql: bool, labels: Source | None
) -> Relation:
    search, links = own_links(text, typed, unit, pos, cql)
    return relation(
        "analysis/sketch/collocates",
        own_links=links,
        link_counts=_link_counts(text, unit),
        labels=labels,
        sentences=search.excerpt.sentences,
    )


def own_links(
    text: Text, typed: str, unit: Unit, pos: str | None, cql: bool
) -> tuple[Search, Relation]:
    """The search for what is sketched, and a row for each link that its sketch counts."""
    session = text.session
    query, spellings = None, [] if cql else _spellings(text, typed, unit)
    if spellings:
        search = Search(text, Token(Test(unit, tuple(spellings))))
    else:
        query = Query.of(text, typed, TokenSelection(unit), cql=cql)
        search = query.search
    matches = session.reused(search.matches())
    near = replace(text, subset=matches)
    words = session.reused(annotated_words(near, lemmas=unit.is_derived))
    is_labelled = bool(search.compiled.labels)
    nodes = relation(
        "analysis/sketch/nodes", matches=matches, words=words, unit=unit, is_labelled=is_labelled
    )
    word = None
    if query:
        query.report(matches)
    else:
        word = _word_in_use(text, unit, spellings, nodes, pos)
    links = _links(text, words, unit)
    return search, relation(
        "analysis/sketch/own_links", links=links, nodes=nodes, word=word, pos=pos
    )


def _spellings(text: Text, typed: str, unit: Unit) -> list[str]:
    """One word as it was typed, and as its lemma or stem. A phrase or a wildcard has none."""
    units = [Unit.WORD, unit] if unit.is_derived else [unit]
    spellings = [
        typed_words(typed, text.tokenizer, TokenSelection(each, Punctuation.DROP)) for each in units
    ]
    return (
        [each[0] or "" for each in spellings] if len(spellings[0]) == 1 and "*" not in typed else []
    )


def _word_in_use(
    text: Text, unit: Unit, spellings: Sequence[str], nodes: Source, pos: str | None
) -> str:
    """A typed lemma is taken as it stands if the text has it: "saw" need not be "see"."""
    uses = text.session.engine.rows(relation("analysis/sketch/uses", nodes=nodes))
    used = {row["word"] for row in uses}
    word = next((each for each in spellings if each in used), spellings[-1])
    kinds = [f"{row['pos']} {row['count']:,}" for row in uses if row["word"] == word and row["pos"]]
    if not uses:
        Phrase(text, TokenSelection(unit), [Word(word)]).report(0)
    elif len(kinds) > 1 and not pos:
        notice(
            f"In '{text.label}', '{word}' is {', '.join(kinds)}. {option('pos')} takes one of them."
        )
    return word


def _links(text: Text, words: Source, unit: Unit) -> Relation:
    return relation("analysis/sketch/links", words=_in_known_labels(text, words), unit=unit)


def _link_counts(text: Text, unit: Unit) -> Source:
    """The margins of logDice, which are the same for every word: a derived table if it can be."""

    def rows(span: Span | None) -> Relation:
        sentences = within(text.table("sentences"), span)
        own = replace(text, subset=sentences) if span else text
        links = _links(text, annotated_words(own, lemmas=unit.is_derived), unit)
        return relation("analysis/sketch/link_counts", links=links, sentences=sentences)

    tagged = Tokens(text, unit, by_analysis=True)
    return tagged.by_whole_documents(f"links-{unit}", "Counting the links", rows) or rows(None)


def _in_known_labels(text: Text, words: Source) -> Source:
    """The words with labels that `links.sql` reads, or an error for another scheme."""
    labels = {label.lower().partition(":")[0]: label for label in tags_of(text, "dep")}
    telling = [label for label in labels if label not in ("root", "punct", "dep")]
    known = f"{_UNIVERSAL} {_TIGER}".split()
    unknown = [labels[label] for label in telling if label not in known]
    if len(telling) - len(unknown) < _LEAST_KNOWN * len(telling):
        raise LmsqlError(
            f"'{text.label}' has dependency labels that sketch cannot read, such as "
            f"{some(unknown)}. It reads those of Universal Dependencies, of spaCy's English and of "
            f"TIGER. {invocation('annotate', text.corpus.name, replace=True)} parses the text "
            'again, and a pattern such as [dep="…" & head_lemma="…"] takes any label.'
        )
    is_tiger = labels.keys() & _TIGER.split()
    return relation("analysis/sketch/from_tiger", words=words) if is_tiger else words
