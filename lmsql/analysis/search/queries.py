"""What a user seeks, as a phrase or in the query language, and what to say of its matches."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass

from lmsql.analysis.search import patterns
from lmsql.analysis.search.matches import Search
from lmsql.analysis.search.patterns import Test
from lmsql.analysis.search.phrases import AS_CQL, Phrase
from lmsql.core.choices import Punctuation, TokenSelection, Unit
from lmsql.core.errors import LmsqlError, UsageError, suggest
from lmsql.core.layers import FROM_FILES, UNIVERSAL_TAGS
from lmsql.core.notices import notice, some, warn
from lmsql.corpus.query_tokens import typed_lists
from lmsql.corpus.texts import Text, require_layer
from lmsql.engine.relations import Source, relation, values
from lmsql.tokenize.languages.codes import base_language

_LIKE_CQL = re.compile(r"""\[\s*(?:\]|!?\w+\s*!?=)|\w\|\w|</?s>|^\s*"[^"\s]+"\s+"[^"\s]+"\s*$""")
_TAGS = ("pos", "head_pos", "tag", "dep", "entity")
_PLAIN_TAGS = re.compile(r"[\w:-]+(?:\|[\w:-]+)*")
_TAGS_LISTED = 20
# As Universal Dependencies has them, and as spaCy's English pipelines do.
_SAME_LABELS = [
    *(("obj", "dobj"), ("iobj", "dative"), ("obl", "pobj"), ("nmod:poss", "poss")),
    *(("acl:relcl", "relcl"), ("compound:prt", "prt"), ("obl:agent", "agent")),
]
# The Penn Treebank's tags of words, which many manuals of the query language have in `pos`.
_PENN_TAGS = (
    "CC CD DT EX FW IN JJ JJR JJS MD NN NNS NNP NNPS NP NPS PDT POS PRP RB RBR RBS RP TO UH "
    "VB VBD VBG VBN VBP VBZ WDT WP WRB"
)
# English words and lemmas that a contraction hides, with the tokens that hide them.
_CONTRACTED = {
    **{ending: f".+{ending}" for ending in ("n't", "'s", "'ll", "'ve", "'re", "'m", "'d")},
    "not": ".+n't|cannot",
    "be": ".+'re|i'm|(it|he|she|that|there|here|what|who|where)'s",
    "have": ".+'ve",
    "will": ".+'ll",
    "would": "(i|you|he|she|it|we|they|who)'d",
}


@dataclass(frozen=True)
class Query:
    typed: str
    search: Search
    # None for the query language.
    phrase: Phrase | None = None

    @classmethod
    def of(
        cls, text: Text, typed: str, selection: TokenSelection, *, cql: bool, across: bool = False
    ) -> Query:
        """`across` applies to a phrase: the query language keeps to one sentence."""
        if not cql:
            if _LIKE_CQL.search(typed):
                warn(f"'{typed}' is sought as a phrase. If it is a pattern, add {AS_CQL}.")
            phrase = Phrase.typed(text, selection, typed, across)
            query = cls(typed, phrase.search, phrase)
        else:
            from lmsql.analysis.search.cql import parse

            pattern = parse(typed, text.tokenizer.language)
            query = cls(typed, Search(text, pattern, selection.punctuation is Punctuation.DROP))
        tests = patterns.tests_of(query.search.pattern)
        needed = (patterns.OF_THE_LAYERS.get(test.attribute, ()) for test in tests)
        for layer in dict.fromkeys(name for names in needed for name in names):
            require_layer(text, layer)
        for test in tests:
            if cql:
                _check_regex(text, test)
                _warn_of_mistakes(text, test)
            if test.attribute == "lemma" or cql:
                _mention_contractions(text, test)
            if test.attribute in _TAGS:
                _check_tags(text, test)
        return query

    def report(self, matches: Source | None = None) -> int:
        """Say why there are none, or what is missed. Returns how many there are."""
        found = self.search.tally(matches)
        if self.phrase:
            self.phrase.report(found["matches"])
        elif not found["matches"]:
            notice(f"Nothing in '{self.search.text.label}' matches {self.typed}")
        return int(found["matches"])


def check_pos(text: Text, pos: str) -> str:
    """A typed part of speech, as it is stored."""
    require_layer(text, "pos")
    _check_tags(text, Test("pos", (pos.upper(),)))
    return pos.upper()


def _passing(text: Text, test: Test, candidates: Iterable[str] | Source) -> list[str]:
    if not isinstance(candidates, Source):
        candidates = values("candidates", {"value": "varchar"}, [[each] for each in candidates])
    rows = text.session.duckdb.rows(
        relation("analysis/search/passing_values", test=test, candidates=candidates)
    )
    return [row["value"] for row in rows]


def _check_regex(text: Text, test: Test) -> None:
    try:
        _passing(text, test, [""])
    except LmsqlError as error:
        cause = str(error).splitlines()[0].split(": ")[-2:][0].removesuffix(".")
        raise UsageError(
            f'The value "{test.typed}" is no regular expression ({cause}). Put a backslash before '
            'a mark that stands for itself, as in "\\?", and write ".*" for any letters.'
        ) from None


def _warn_of_mistakes(text: Text, test: Test) -> None:
    value = test.typed
    if test.attribute == "morph" and re.fullmatch(r"\w+=\w+", value):
        warn(f'"{value}" matches only a token with no other feature. For any, write ".*{value}.*".')
    elif test.attribute in patterns.OF_THE_FORM and text.tokenizer.has_plain_forms:
        _mention_several_tokens(text, test)


def _mention_several_tokens(text: Text, test: Test) -> None:
    """A value is one token, so it cannot match what the text has as several."""
    from lmsql.analysis.search.cql import alternatives

    # Letters and digits alone are one token, unless the text came with its own tokens.
    branches = dict(alternatives(test.typed))
    suspects = {
        typed: re.sub("…+", "x", plain)
        for typed, plain in branches.items()
        if re.search(r"[\w…][^\w…]+[\w…]", plain)
    }
    selection = TokenSelection(Unit.FORM, Punctuation.KEEP)
    split = typed_lists(list(suspects.values()), text.tokenizer, selection) if suspects else []
    for typed, tokens in zip(suspects, split, strict=True):
        branch = Test("word", regex=typed, ignores_case=True)
        if len(tokens) > 1 and not _words_passing(text, branch):
            apart = " ".join(f'"{patterns.literal(each or "")}"' for each in tokens)
            example = "Write" if "…" not in branches[typed] else "Give each its own value, as in"
            warn(
                f"""A value is one token, and "{typed}" is tokenized as {len(tokens)}, so it """
                f"matches nothing. {example} {apart}."
            )
    if test.attribute != "lemma" and any(e.source == FROM_FILES for e in text.corpus.layers):
        words = [[e.lower().replace("’", "'")] for e in branches.values() if e and "…" not in e]
        written = relation(
            "analysis/search/in_the_text",
            sought=values("sought", {"word": "varchar"}, words),
            vocabulary=text.table("vocabulary"),
            sentences=text.table("sentences"),
        )
        if words and (found := [row["word"] for row in text.session.duckdb.rows(written)]):
            warn(
                f"'{text.label}' came tokenized, and has {some(found)} in its text but never as "
                """one token. Give each token a value, as in "do" "n't" or "de" "le"."""
            )


def _mention_contractions(text: Text, test: Test) -> None:
    if test.attribute not in patterns.OF_THE_FORM or base_language(text.tokenizer.language) != "en":
        return
    for word in test.words or test.typed.lower().replace("’", "'").strip("()").split("|"):
        if word not in _CONTRACTED or not ("'" in word or test.attribute == "lemma"):
            continue
        if found := _words_passing(text, Test("word", regex=_CONTRACTED[word])):
            warn(
                f"""A contraction is one token, so "{word}" is not found in {some(found)}. """
                f"""The pattern [word="{_CONTRACTED[word]}"] finds those."""
            )


def _words_passing(text: Text, test: Test) -> list[str]:
    words = relation("analysis/search/distinct_words", vocabulary=text.table("vocabulary"))
    try:
        return sorted(_passing(text, test, words))
    except LmsqlError:  # A branch of a regular expression need not be one itself.
        return []


def _check_tags(text: Text, test: Test) -> None:
    """Tags differ from tagger to tagger, so only a universal one can be known to be wrong."""
    layer = test.attribute.removeprefix("head_")
    known = tags_of(text, layer)
    known += [tag for tag in UNIVERSAL_TAGS if layer == "pos" and tag not in known]
    listing = ", ".join(known[:_TAGS_LISTED]) + ", …" * (len(known) > _TAGS_LISTED)
    if test.regex is not None and not _PLAIN_TAGS.fullmatch(test.regex):
        _check_tag_pattern(text, test, known, listing)
        return
    fold = str.lower if test.ignores_case else str
    for tag in test.words or (test.regex or "").split("|"):
        if fold(tag) in map(fold, known):
            continue
        prefixes = [each for each in known if tag.upper().startswith(each.upper())]
        other = [
            b for pair in _SAME_LABELS for a, b in (pair, pair[::-1]) if a == tag and b in known
        ]
        hint = suggest(other[0] if other else tag, known) or (
            suggest(prefixes[0], known) if prefixes else ""
        )
        if layer == "pos":
            raise UsageError(
                f"'{tag}' is no part of speech.{hint} They are {listing}. "
                "A tagger's own, such as Penn's, are in `tag`."
            )
        hint = " That is a `pos`." if layer == "tag" and tag in UNIVERSAL_TAGS else hint
        warn(f"No token of '{text.corpus.name}' has the {layer} '{tag}'.{hint} It has {listing}.")


def _check_tag_pattern(text: Text, test: Test, known: list[str], listing: str) -> None:
    matched = _passing(text, test, ["", *known])
    if test.attribute.endswith("pos"):
        is_broad = len(matched) > len(known) / 2
        if not matched or (not is_broad and _passing(text, test, _PENN_TAGS.split())):
            warn(
                f"""`pos` holds universal tags, of which "{test.typed}" matches """
                f"""{", ".join(matched) or "none"}. Penn's tags, or a tagger's own, are in """
                f"""`tag`: write [tag="{test.typed}"]."""
            )
    elif not matched:
        warn(
            f"""No {test.attribute} of '{text.corpus.name}' matches "{test.typed}". """
            f"It has {listing}."
        )


def tags_of(text: Text, layer: str) -> list[str]:
    """The values of a layer in the text's corpus, commonest first."""
    listed = relation("analysis/search/tags", layers=text.table("layers"), layer=layer)
    return [row["value"] for row in text.session.duckdb.rows(listed)]
