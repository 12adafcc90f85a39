"""What a user seeks, as a phrase or in the query language, and what to say of its matches."""

from __future__ import annotations

import re
from dataclasses import dataclass

from lmsql.core.errors import LmsqlError, UsageError, suggest
from lmsql.core.layers import UNIVERSAL_TAGS
from lmsql.core.notices import notice, warn
from lmsql.core.settings import Punctuation, Reading
from lmsql.corpus.layers.coverage import require_layer
from lmsql.corpus.search import patterns
from lmsql.corpus.search.compiler import LONGEST_MATCH
from lmsql.corpus.search.patterns import Test
from lmsql.corpus.search.phrases import Phrase
from lmsql.corpus.search.search import Search
from lmsql.corpus.texts import Text
from lmsql.engine.relations import Source, relation

_LIKE_CQL = re.compile(r"""\[\s*(?:\]|!?\w+\s*!?=)|\w\|\w|</?s>|^\s*"[^"\s]+"\s+"[^"\s]+"\s*$""")
_TAGS = ("pos", "head_pos", "tag", "dep", "entity")
_PLAIN_TAGS = re.compile(r"[\w:-]+(?:\|[\w:-]+)*")
_TAGS_LISTED = 20
# As Universal Dependencies has them, and as spaCy's English pipelines do.
_SAME_LABELS = [
    *(("obj", "dobj"), ("iobj", "dative"), ("obl", "pobj"), ("nmod:poss", "poss")),
    *(("acl:relcl", "relcl"), ("compound:prt", "prt"), ("obl:agent", "agent")),
]


@dataclass(frozen=True)
class Query:
    typed: str
    search: Search
    # None for the query language.
    phrase: Phrase | None = None

    @classmethod
    def of(
        cls, text: Text, typed: str, reading: Reading, *, cql: bool, across: bool = False
    ) -> Query:
        """`across` applies to a phrase: the query language keeps to one sentence."""
        if not cql:
            if _LIKE_CQL.search(typed):
                warn(f"'{typed}' is sought as a phrase. If it is a pattern, add --cql.")
            phrase = Phrase.typed(text, reading, typed, across)
            query = cls(typed, phrase.search, phrase)
        else:
            from lmsql.corpus.search.cql import parse

            pattern = parse(typed, text.tokenizer.language)
            query = cls(typed, Search(text, pattern, reading.punctuation is Punctuation.DROP))
        tests = patterns.tests_of(query.search.pattern)
        needed = (patterns.OF_THE_LAYERS.get(test.attribute, ()) for test in tests)
        for layer in dict.fromkeys(name for names in needed for name in names):
            require_layer(text, layer)
        for test in tests:
            if cql:
                _check_regex(text, test)
                _mention_slips(test)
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
        elif self.search.compiled.is_cut and found["longest"] >= LONGEST_MATCH - 2:
            warn(
                f"A match has at most {LONGEST_MATCH} tokens, so a longer run is found as several "
                "that overlap. Bound the repetition, as in []{0,20}."
            )
        return int(found["matches"])


def check_pos(text: Text, pos: str) -> str:
    """The value of `--pos`, as it is stored."""
    require_layer(text, "pos", whole=True)
    _check_tags(text, Test("pos", (pos.upper(),)))
    return pos.upper()


def _check_regex(text: Text, test: Test) -> None:
    try:
        text.session.duckdb.rows(relation("patterns/check", test=test))
    except LmsqlError as error:
        cause = str(error).splitlines()[0].split(": ")[-2:][0].removesuffix(".")
        raise UsageError(
            f'The value "{test.regex}" is no regular expression ({cause}). Put a backslash before '
            'a mark that stands for itself, as in "\\?", and write ".*" for any letters.'
        ) from None


def _mention_slips(test: Test) -> None:
    value = test.regex or ""
    if test.attribute == "morph" and re.fullmatch(r"\w+=\w+", value):
        warn(f'"{value}" matches only a token with no other feature. For any, write ".*{value}.*".')
    elif test.attribute in patterns.OF_THE_FORM and re.fullmatch(r"\w+(?: \w+)+", value):
        apart = " ".join(f'"{word}"' for word in value.split())
        warn(f'A value is one token, so "{value}" matches none. Write {apart}.')


def _check_tags(text: Text, test: Test) -> None:
    """Tags differ from tagger to tagger, so only a universal one can be known to be wrong."""
    if test.regex is not None and not _PLAIN_TAGS.fullmatch(test.regex):
        return
    layer = test.attribute.removeprefix("head_")
    listed = relation("patterns/tags", layers=text.table("layers"), layer=layer)
    known = [row["value"] for row in text.session.duckdb.rows(listed)]
    known += [tag for tag in UNIVERSAL_TAGS if layer == "pos" and tag not in known]
    spell = str.lower if test.ignores_case else str
    for tag in test.words or (test.regex or "").split("|"):
        if spell(tag) in map(spell, known):
            continue
        prefixes = [each for each in known if tag.upper().startswith(each.upper())]
        other = [
            b for pair in _SAME_LABELS for a, b in (pair, pair[::-1]) if a == tag and b in known
        ]
        hint = suggest(other[0] if other else tag, known) or (
            suggest(prefixes[0], known) if prefixes else ""
        )
        listing = ", ".join(known[:_TAGS_LISTED]) + ", …" * (len(known) > _TAGS_LISTED)
        if layer == "pos":
            raise UsageError(
                f"'{tag}' is no part of speech.{hint} They are {listing}. "
                "A tagger's own are in `tag`."
            )
        warn(f"No token of '{text.corpus.name}' has the {layer} '{tag}'.{hint} It has {listing}.")
