"""How text becomes tokens, and tokens text. A corpus keeps its tokenizer, and a model inherits it.

Every command reads the manifest, which holds these, so Polars is imported only on use.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from operator import attrgetter
from typing import TYPE_CHECKING, Any, ClassVar

from lmsql.core.choices import Segment, TokenizerName, TokenSelection, Unit, choose
from lmsql.core.errors import UsageError, option, require, suggest
from lmsql.tokenize.languages.codes import UNSPACED_LANGUAGES
from lmsql.tokenize.spaces import ASCII_SPACE, BLANK, SPACE_FORM, WHITE_SPACE

if TYPE_CHECKING:
    import polars as pl

# The newest version of the rules for sentences, tokens and words. See docs/reference/text.md.
RULES = 3


@dataclass(frozen=True)
class Tokenizer(ABC):
    segment: Segment = Segment.SENTENCE
    language: str = "en"
    # Expressions kept as one token, each with its canonical spelling if it has one.
    phrases: tuple[tuple[str, str | None], ...] = ()
    # Stored text never changes, so a corpus or model keeps to the rules that it began with.
    rules: int = RULES

    # What a token is. Texts and models can be compared only if they agree on it.
    token_kind: ClassVar[str] = "word"
    # Whether a token can have a lemma and a stem, so that a treebank's own tokens will do.
    has_lemmas: ClassVar[bool] = True
    # Whether spaces only stand between tokens, and are not themselves tokens or parts of them.
    has_spaced_tokens: ClassVar[bool] = True
    # Whether a token's word is in lower case. Otherwise it is the form.
    folds_case: ClassVar[bool] = True
    # Whether the text is taken as it stands, a Project Gutenberg licence included.
    is_verbatim: ClassVar[bool] = False
    # The characters that cannot begin or end a sentence, and those that part its tokens.
    spaces: ClassVar[str] = BLANK
    separators: ClassVar[str] = BLANK
    # Whether forms are spelt with the text's own characters, so that SQL can find them in it.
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
        """The value of --tokenizer."""

    @property
    def identity(self) -> str:
        """Equal for two that cut alike, given the same options. A name may not be enough."""
        return self.name

    @property
    def label(self) -> str:
        """Its name in a message that must tell it from another."""
        return self.name

    @property
    def folds_variants(self) -> bool:
        """Whether ﬁ and fi give one word. A character must stay one character."""
        return self.rules >= 2 and self.token_kind == "word"

    @property
    def folds_apostrophes(self) -> bool:
        """Whether every look-alike of an apostrophe counts as one."""
        return self.rules >= 3 and self.token_kind == "word"

    @property
    def never_punctuation(self) -> str:
        """A pattern for the exceptions to `PUNCTUATION`. Empty if there are none."""
        return "|".join(filter(None, [self.not_marks, "^ʼ$" * (not self.folds_apostrophes)]))

    @property
    def sentence_rules(self) -> int:
        """The oldest version that ends sentences as its own does."""
        return min(self.rules, 2)

    @staticmethod
    def named(name: str) -> type[Tokenizer]:
        from lmsql.tokenize.subwords.tokenizer import Subwords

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
        kind, segment = Tokenizer.named(settings["tokenizer"]), settings.pop("segment")
        phrases = tuple((phrase, canonical) for phrase, canonical in settings.pop("phrases", ()))
        return kind(choose(Segment, segment), phrases=phrases, **kind.fields_from_json(settings))

    @staticmethod
    def fields_from_json(settings: Mapping[str, Any]) -> dict[str, Any]:
        return {key: each for key, each in settings.items() if key != "tokenizer"}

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
        facts = attrgetter(
            "segment", "language", "phrases", "sentence_rules", "spaces", "is_verbatim"
        )
        return bool(facts(self) == facts(other))

    def selection(self, asked: TokenSelection) -> TokenSelection:
        """What a model records, where several units are one and the same."""
        return asked

    @property
    def splits_at_spaces(self) -> bool:
        """Whether what stands between two spaces gets the same tokens in any sentence."""
        return self.has_spaced_tokens and not (self.phrases or self.language in UNSPACED_LANGUAGES)

    def for_unit(self, unit: Unit) -> Tokenizer:
        """The tokenizer for what is typed or listed. Tags such as PRP$ stand between spaces."""
        return Whitespace(Segment.LINE) if unit.is_tag else self

    def tokenize(self, sentences: pl.Series) -> pl.Series:
        """A list of forms for each sentence. None may begin or end with one of `spaces`."""
        from lmsql.tokenize.phrases import merge_phrases

        forms = self.split(sentences)
        return merge_phrases(forms, self) if self.phrases else forms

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

        needs_python = self.phrases or self.language in UNSPACED_LANGUAGES
        return None if needs_python else patterns(self.language, self.rules).in_sql()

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
    # Spaces and vowel signs must outlive `--punctuation drop`, or the words lose their shape.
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


_KINDS: dict[str, type[Tokenizer]] = {
    Words.name: Words,
    Whitespace.name: Whitespace,
    Characters.name: Characters,
}


def check_typed(text: str) -> None:
    """Python hands on an argument's undecodable bytes as lone surrogates."""
    try:
        text.encode()
    except UnicodeEncodeError:
        raise UsageError("The typed text is not valid Unicode. Use a UTF-8 terminal.") from None
