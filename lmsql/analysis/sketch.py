"""Word sketches: a word's collocates, by grammatical relation."""

from collections.abc import Sequence

from lmsql.analysis.search.phrases import Phrase, Word
from lmsql.analysis.search.queries import tags_of
from lmsql.core.choices import Punctuation, TokenSelection, Unit
from lmsql.core.errors import LmsqlError, option, require
from lmsql.core.notices import notice, some
from lmsql.core.parameters import DataFrame
from lmsql.corpus.query_tokens import typed_words
from lmsql.corpus.texts import Text, annotated_words
from lmsql.engine.relations import Relation, relation, stacked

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
    relations: str | None,
    top: int,
    min_count: int,
) -> DataFrame:
    """The `top` collocates of each relation in one text, or in either of two."""
    session, wanted = texts[0].session, None
    lists = [session.reused(_collocates(text, word, unit, pos)) for text in texts]
    if relations is not None:
        wanted = [each.strip().lower() for each in relations.split(",")]
        found = sorted(set(session.engine.frame(stacked("all_collocates", lists))["relation"]))
        if found and (absent := [name for name in wanted if name not in found]):
            notice(f"The word has no relation {some(absent)} here. It has {', '.join(found)}.")

    def strongest(most: int) -> Relation:
        sides = {"collocates": lists[0], "against": lists[1] if lists[1:] else None}
        return relation(
            "analysis/sketch/ranked", top=most, min_count=min_count, relations=wanted, **sides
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


def _collocates(text: Text, typed: str, unit: Unit, pos: str | None) -> Relation:
    words = annotated_words(text, lemmas=unit.is_derived)
    # A typed lemma is taken as it stands if the text has it: "saw" need not be "see".
    units = [Unit.WORD, unit] if unit.is_derived else [unit]
    spellings = [
        typed_words(typed, text.tokenizer, TokenSelection(each, Punctuation.DROP)) for each in units
    ]
    require(
        len(spellings[0]) == 1,
        f"sketch takes one word, not '{typed}'. For a phrase, use `lmsql collocates`.",
    )
    sought = [each[0] or "" for each in spellings]
    uses = text.session.engine.rows(
        relation("analysis/sketch/uses", words=words, unit=unit, sought=sought)
    )
    word = next((each for each in sought if any(row["word"] == each for row in uses)), sought[-1])
    kinds = [f"{row['pos']} {row['count']:,}" for row in uses if row["word"] == word and row["pos"]]
    if not uses:
        Phrase(text, TokenSelection(unit), [Word(word)]).report(0)
    elif len(kinds) > 1 and not pos:
        notice(
            f"In '{text.label}', '{word}' is {', '.join(kinds)}. {option('pos')} takes one of them."
        )
    links = relation("analysis/sketch/links", words=_in_known_labels(text, words), unit=unit)
    return relation("analysis/sketch/collocates", links=links, word=word, pos=pos)


def _in_known_labels(text: Text, words: Relation) -> Relation:
    """The words with labels that `links.sql` reads, or an error for another scheme."""
    labels = {label.lower().partition(":")[0]: label for label in tags_of(text, "dep")}
    telling = [label for label in labels if label not in ("root", "punct", "dep")]
    known = f"{_UNIVERSAL} {_TIGER}".split()
    unknown = [labels[label] for label in telling if label not in known]
    if len(telling) - len(unknown) < _LEAST_KNOWN * len(telling):
        raise LmsqlError(
            f"'{text.label}' has dependency labels that sketch cannot read, such as "
            f"{some(unknown)}. It reads those of Universal Dependencies, of spaCy's English and of "
            f"TIGER. `lmsql annotate {text.corpus.name} --replace` parses the text again, and "
            """`lmsql count` with --cql '[dep="…" & head_lemma="…"]' takes any label."""
        )
    is_tiger = labels.keys() & _TIGER.split()
    return relation("analysis/sketch/from_tiger", words=words) if is_tiger else words
