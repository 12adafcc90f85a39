"""How text becomes tokens, and tokens text. A corpus keeps its tokenizer, and a model inherits it.

Every command reads the manifest, which holds these. So the work is done in other modules, which
are imported on use, with Polars.
"""

from __future__ import annotations

import re
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from operator import attrgetter
from typing import TYPE_CHECKING, Any, ClassVar

from lmsql.core.choices import Segment, TokenizerName, TokenSelection, Unit, choose
from lmsql.core.errors import UsageError, invocation, option, require, suggest
from lmsql.core.notices import notice
from lmsql.tokenize.spaces import ASCII_SPACE, BLANK, LINE_BREAK, SPACE_FORM, WHITE_SPACE
from lmsql.tokenize.subword_definition import Definition

if TYPE_CHECKING:
    import polars as pl

    from lmsql.tokenize.phrases import PhraseMerger, Phrases
    from lmsql.tokenize.subwords import Codec

# The newest version of the rules for sentences, tokens and words. See docs/reference/text.md.
RULES = 3


@dataclass(frozen=True)
class Tokenizer(ABC):
    segment: Segment = Segment.SENTENCE
    language: str = "en"
    # Expressions kept as one token.
    phrases: Phrases = ()
    # Stored text never changes, so a corpus or model keeps to the rules that it began with.
    rules: int = RULES

    # What a token is. Texts and models can be compared only if they agree on it.
    token_kind: ClassVar[str] = "word"
    # Whether a token can have a lemma and a stem, so that a treebank's own tokens will do.
    has_lemmas: ClassVar[bool] = True
    # Whether spaces only stand between tokens, and are not themselves tokens or parts of them.
    has_spaced_tokens: ClassVar[bool] = True
    # Whether the text is taken as it stands, a Project Gutenberg licence included.
    is_verbatim: ClassVar[bool] = False
    # The characters that cannot begin or end a sentence, and those that part its tokens.
    spaces: ClassVar[str] = BLANK
    separators: ClassVar[str] = BLANK
    # Whether forms are written in the text's own characters, so that SQL can find them in it.
    has_plain_forms: ClassVar[bool] = True
    # The token for a run of separators, if they have one.
    space_token: ClassVar[str | None] = None
    # A pattern for the tokens that have no letter or digit, and yet are not punctuation.
    not_marks: ClassVar[str | None] = None
    # Rough figures for prose, to size batches and files: a token's characters, and how many
    # distinct n-grams each further order adds for a token.
    token_length: ClassVar[int] = 4
    ngram_growth: ClassVar[float] = 0.4

    def __post_init__(self) -> None:
        require(
            self.token_kind == "word" or not self.phrases,
            f"Phrases are made of words, so they do not go with {option('tokenizer', self.name)}.",
        )

    @property
    @abstractmethod
    def name(self) -> str:
        """The value of the option `tokenizer`."""

    @property
    def identity(self) -> str:
        """Equal for two that tokenize alike, given the same options. A name may not be enough."""
        return self.name

    @property
    def label(self) -> str:
        """Its name in a message that must tell it from another."""
        return self.name

    @property
    def folding_rules(self) -> int:
        """The version by which it folds case. A character must stay one, so ﬁ is not made fi."""
        return self.rules if self.token_kind == "word" else 1

    @property
    def never_punctuation(self) -> str:
        """A pattern for the exceptions to `PUNCTUATION`. Empty if there are none."""
        return "|".join(filter(None, [self.not_marks, "^ʼ$" * (self.folding_rules < 3)]))

    @staticmethod
    def named(name: str) -> type[Tokenizer]:
        if str(name).partition(":")[0] == "bpe" or str(name).startswith("hf:"):
            return Subwords
        require(
            name in list(_KINDS),
            f"'{name}' is not one of {', '.join(_KINDS)}, bpe:SIZE or hf:NAME."
            + suggest(str(name), _KINDS),
        )
        return _KINDS[name]

    def chosen(self, given: str, inherited: Tokenizer) -> Tokenizer:
        """With whatever its name holds beyond its kind. `inherited` is a model's or a corpus's."""
        return self

    @staticmethod
    def from_json(stored: Mapping[str, Any]) -> Tokenizer:
        settings = {"rules": 1, **stored}  # Formats 1 and 2 leave out version 1.
        name, segment = settings.pop("tokenizer"), choose(Segment, settings.pop("segment"))
        phrases = tuple((phrase, canonical) for phrase, canonical in settings.pop("phrases", ()))
        if (kind := Tokenizer.named(name)) is Subwords:
            settings |= {"given": name, "definition": Definition(settings.pop("sha256"))}
        return kind(segment, phrases=phrases, **settings)

    def to_json(self) -> dict[str, Any]:
        """What the manifest and an ARPA file's note hold."""
        return self.options() | {"rules": self.rules}

    def options(self) -> dict[str, Any]:
        """The value of each option that chooses a tokenizer."""
        settings = {"segment": self.segment, "language": self.language, "phrases": self.phrases}
        return {"tokenizer": self.name, **settings}

    def differences(self, other: Tokenizer) -> list[str]:
        """The options in which another differs."""
        ours, theirs = ({**each.options(), "tokenizer": each.identity} for each in (self, other))
        return [name for name, value in ours.items() if theirs[name] != value]

    def can_match(self, other: Tokenizer) -> bool:
        """Whether the two have tokens of one kind, so that their texts and models can meet."""
        return self.token_kind == other.token_kind

    def finds_same_sentences(self, other: Tokenizer) -> bool:
        """Whether the two divide any file into the same sentences."""
        facts = attrgetter("segment", "language", "phrases", "spaces", "is_verbatim")
        # Version 3 ends sentences as version 2 does.
        return facts(self) == facts(other) and min(self.rules, 2) == min(other.rules, 2)

    def selection(self, asked: TokenSelection) -> TokenSelection:
        """What a model records, where several units are one and the same."""
        return asked

    @property
    def splits_at_spaces(self) -> bool:
        """Whether what stands between two spaces gets the same tokens in any sentence."""
        from lmsql.tokenize.languages import language_rules

        is_unspaced = language_rules(self.language).is_unspaced
        return self.has_spaced_tokens and not (self.phrases or is_unspaced)

    def for_unit(self, unit: Unit) -> Tokenizer:
        """The tokenizer for what is typed or listed. Tags such as PRP$ stand between spaces."""
        return Whitespace(Segment.LINE) if unit.is_tag else self

    def tokenize(self, sentences: pl.Series) -> pl.Series:
        """A list of forms for each sentence. None may begin or end with one of `spaces`."""
        return self.merge_phrases(self.split(sentences))

    def merge_phrases(self, forms: pl.Series) -> pl.Series:
        return _phrase_merger(self).merge(forms) if self.phrases else forms

    def fold(self, forms: pl.Series) -> pl.Series:
        """The word of each form."""
        from lmsql.tokenize.folding import folded

        return folded(forms, self.language, self.folding_rules)

    def tokenize_typed(self, texts: Sequence[str]) -> list[list[str]]:
        """The forms of each typed history or word, which is not divided into sentences."""
        import polars as pl

        check_typed("".join(texts))
        texts = [text.strip(ASCII_SPACE) if self.has_spaced_tokens else text for text in texts]
        filled = list(filter(None, texts))
        forms = iter(self.tokenize(pl.Series(filled)).to_list() if filled else [])
        return [next(forms) if text else [] for text in texts]

    @abstractmethod
    def split(self, sentences: pl.Series) -> pl.Series:
        """As `tokenize`, before phrases are merged."""

    @abstractmethod
    def join(self, tokens: Sequence[str], opening: str = "") -> str:
        """Text that reads naturally: the opening as it was typed, and then the tokens."""

    def spell(self, tokens: Sequence[str]) -> str:
        """Tokens as a message quotes them."""
        return " ".join(tokens)

    def readable(self, forms: pl.Series) -> pl.Series:
        """The text that each form stands for."""
        return forms

    def spans(self, sentences: Sequence[str]) -> list[list[tuple[int, int]]]:
        """Where each token starts and ends. Only a tokenizer without plain forms is asked."""
        raise NotImplementedError

    def mention_spacing(self, typed: str) -> None:
        """Tell a user whose words are read as other tokens than in the middle of a sentence."""
        return

    def all_forms(self) -> pl.Series | None:
        """Every form that it can give, if there is an end to them."""
        return None

    def may_depend_on_rules(self, sentences: pl.Series) -> pl.Series:
        """False for each sentence that has the same forms under every version of the rules."""
        # Phrases are matched by their words.
        return sentences.is_not_null() if self.phrases else sentences.is_null()

    def in_sql(self) -> Mapping[str, object] | None:
        """The patterns by which a catalog file's SQL gives the same forms, if it can."""
        return None

    def warn_if_unsuited(self, sentences: pl.Series) -> bool:
        """Warn of text that it will tokenize badly. True if it did."""
        return False


class Words(Tokenizer):
    name = TokenizerName.WORDS

    def split(self, sentences: pl.Series) -> pl.Series:
        from lmsql.tokenize import splitting

        return splitting.words(sentences, self.language, self.rules)

    def join(self, tokens: Sequence[str], opening: str = "") -> str:
        from lmsql.tokenize.joining import as_prose, with_spaced_phrases

        return as_prose(opening, with_spaced_phrases(tokens, self.phrases), self.language)

    def may_depend_on_rules(self, sentences: pl.Series) -> pl.Series:
        from lmsql.tokenize.patterns import MAY_DEPEND_ON_RULES

        return super().may_depend_on_rules(sentences) | sentences.str.contains(MAY_DEPEND_ON_RULES)

    def in_sql(self) -> Mapping[str, object] | None:
        from lmsql.tokenize.patterns import patterns

        return patterns(self.language, self.rules).in_sql() if self.splits_at_spaces else None

    def warn_if_unsuited(self, sentences: pl.Series) -> bool:
        from lmsql.tokenize.splitting import warn_if_unspaced

        return warn_if_unspaced(sentences, self.language)


class Whitespace(Tokenizer):
    name = TokenizerName.WHITESPACE
    is_verbatim = True
    spaces = separators = ASCII_SPACE

    def split(self, sentences: pl.Series) -> pl.Series:
        from lmsql.tokenize import splitting

        return splitting.between_spaces(sentences)

    def join(self, tokens: Sequence[str], opening: str = "") -> str:
        from lmsql.tokenize.joining import with_spaced_phrases

        return " ".join([*opening.split(), *with_spaced_phrases(tokens, self.phrases)])

    def in_sql(self) -> Mapping[str, object] | None:
        return None if self.phrases else {"token": f"[^{ASCII_SPACE}]+"}


class Characters(Tokenizer):
    name = TokenizerName.CHARACTERS
    token_kind = "character"
    has_lemmas = False
    has_spaced_tokens = False
    separators = WHITE_SPACE
    space_token = SPACE_FORM
    # Spaces and vowel signs stay when punctuation is dropped, or words would lose their shape.
    not_marks = rf"[{SPACE_FORM}\p{{M}}]"
    token_length = 1
    ngram_growth = 0

    def split(self, sentences: pl.Series) -> pl.Series:
        from lmsql.tokenize import splitting

        return splitting.characters(sentences)

    def join(self, tokens: Sequence[str], opening: str = "") -> str:
        return opening + self.spell(tokens)

    def spell(self, tokens: Sequence[str]) -> str:
        return "".join(tokens).replace(SPACE_FORM, " ")

    def in_sql(self) -> Mapping[str, object] | None:
        return {"normalized": True, "replaced": [(f"[{WHITE_SPACE}]+", SPACE_FORM)], "token": "."}


@dataclass(frozen=True)
class Subwords(Tokenizer):
    """`bpe:8000`, learned from a text, or `hf:NAME`, from Hugging Face."""

    given: str = ""
    # None until `bpe:` has been learned from a text.
    definition: Definition | None = None

    token_kind = "subword"
    has_lemmas = False
    has_spaced_tokens = False
    has_plain_forms = False
    # A space is no mark, nor is some of a character's bytes.
    not_marks = r"^\s*$|[\x{FFFD}\p{M}]"
    token_length = 3

    @property
    def name(self) -> str:
        return self.given

    @property
    def identity(self) -> str:
        return self.definition.sha256 if self.definition else self.given

    @property
    def label(self) -> str:
        return f"{self.given} ({self.identity[:8]})"

    @property
    def size(self) -> int:
        """How many subwords `bpe:` asks for."""
        digits, least, most = self.given.removeprefix("bpe:"), 256, 1_000_000
        require(
            re.fullmatch("[0-9]{1,9}", digits) is not None and least <= int(digits) <= most,
            f"{option('tokenizer', 'bpe')} takes a size from {least}, which is one subword for "
            f"each byte, to {most:,}. Give one such as bpe:8000, not '{self.given}'.",
        )
        return int(digits)

    @property
    def codec(self) -> Codec:
        from lmsql.tokenize.subwords import codec_of

        assert self.definition is not None
        return codec_of(self.definition)

    def chosen(self, given: str, inherited: Tokenizer) -> Subwords:
        """Under a name that a user gave. That of a stored tokenizer means that very one."""
        from lmsql.core.hub import is_on_disk

        named = replace(self, given=given)
        is_file = given.startswith("hf:") and is_on_disk(given[3:])
        if isinstance(inherited, Subwords) and inherited.given == given and not is_file:
            return replace(named, definition=inherited.definition)
        if given.startswith("hf:"):
            from lmsql.tokenize.subwords import definition_of

            return replace(named, definition=definition_of(given[3:]))
        return replace(named, given=f"bpe:{named.size}")

    def to_json(self) -> dict[str, Any]:
        return super().to_json() | {"sha256": self.identity}

    def can_match(self, other: Tokenizer) -> bool:
        return self.identity == other.identity

    def selection(self, asked: TokenSelection) -> TokenSelection:
        return asked if asked.unit.is_tag else replace(asked, unit=Unit.FORM)

    def tokenize(self, sentences: pl.Series) -> pl.Series:
        return self.split(sentences.str.replace_all(LINE_BREAK, " "))

    def fold(self, forms: pl.Series) -> pl.Series:
        return forms

    def split(self, sentences: pl.Series) -> pl.Series:
        if self.definition is None:
            # The sentences are wanted first, to learn from.
            return sentences.str.head(0).str.replace("^", "_").str.split(" ")
        return self.codec.forms(sentences)

    def join(self, tokens: Sequence[str], opening: str = "") -> str:
        if not opening:
            return self.spell(tokens)
        # Some decoders put a space before a token only if another came first.
        (typed,) = self.tokenize_typed([opening])
        return opening + self.spell([*typed, *tokens])[len(self.spell(typed)) :]

    def spell(self, tokens: Sequence[str]) -> str:
        return self.codec.text(tokens)

    def readable(self, forms: pl.Series) -> pl.Series:
        return self.codec.each_as_text(forms) if self.definition else forms

    def spans(self, sentences: Sequence[str]) -> list[list[tuple[int, int]]]:
        return [self.codec.spans(sentence) for sentence in sentences]

    def mention_spacing(self, typed: str) -> None:
        bare, spaced, trimmed = self.tokenize_typed([typed, f" {typed}", typed.rstrip(" ")])
        if trimmed and bare != trimmed:
            notice(
                f"A subword holds the space before it, so the one that ends '{typed}' is a token "
                "of its own. Leave it out to reach the next word."
            )
        elif typed[:1].isalnum() and bare != spaced:
            notice(
                f"A subword holds the space before it, so '{typed}' is read as at the start of a "
                f"sentence or inside a word: {' '.join(bare)}. After a space, type ' {typed}'."
            )

    def all_forms(self) -> pl.Series:
        return self.codec.ordinary_forms


_KINDS: dict[str, type[Tokenizer]] = {
    Words.name: Words,
    Whitespace.name: Whitespace,
    Characters.name: Characters,
}


@lru_cache(maxsize=4)
def _phrase_merger(tokenizer: Tokenizer) -> PhraseMerger:
    from lmsql.tokenize.phrases import PhraseMerger

    return PhraseMerger(tokenizer.phrases, tokenizer.language, tokenizer.split, tokenizer.fold)


def sharing_hint(owner: str, tokenizer: Tokenizer) -> str:
    """How another text gets the subwords of a stored corpus or model; empty if it has none."""
    if not isinstance(tokenizer, Subwords):
        return ""
    return (
        f"For the subwords of '{owner}' in both, run "
        f"{invocation('export', owner, 'tokenizer.json')}, and "
        f"give {option('tokenizer', 'hf:tokenizer.json')}."
    )


def check_typed(text: str) -> None:
    """Python hands on an argument's undecodable bytes as lone surrogates."""
    try:
        text.encode()
    except UnicodeEncodeError:
        raise UsageError("The typed text is not valid Unicode. Use a UTF-8 terminal.") from None
