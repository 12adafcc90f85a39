"""The values that commands' options choose among."""

from dataclasses import dataclass
from enum import StrEnum
from typing import TypeVar

from lmsql.core.errors import UsageError, suggest

Choice = TypeVar("Choice", bound=StrEnum)


class EngineName(StrEnum):
    DUCKDB = "duckdb"
    SPARK = "spark"


class Quoting(StrEnum):
    CSV = "csv"
    NONE = "none"


class SplitUnit(StrEnum):
    SENTENCE = "sentence"
    PARAGRAPH = "paragraph"
    DOCUMENT = "document"
    BLOCK = "block"


class SubsetUnit(StrEnum):
    DOCUMENT = "document"
    SENTENCE = "sentence"


class Smoothing(StrEnum):
    MLE = "mle"
    ADD_LAMBDA = "add-lambda"
    INTERPOLATION = "interpolation"
    JELINEK_MERCER = "jelinek-mercer"
    BACKOFF = "backoff"
    STUPID_BACKOFF = "stupid-backoff"
    DISCOUNTED_BACKOFF = "discounted-backoff"
    KATZ = "katz"
    GOOD_TURING = "good-turing"
    WITTEN_BELL = "witten-bell"
    ABSOLUTE = "absolute"
    KNESER_NEY = "kneser-ney"
    MODIFIED_KNESER_NEY = "modified-kneser-ney"


class ScoreUnit(StrEnum):
    SENTENCE = "sentence"
    TOKEN = "token"
    DOCUMENT = "document"
    TYPE = "type"


class Section(StrEnum):
    FINDINGS = "findings"
    SUMMARY = "summary"
    SENTENCE_LENGTHS = "sentence_lengths"
    RANK_FREQUENCY = "rank_frequency"
    VOCABULARY_GROWTH = "vocabulary_growth"
    FREQUENCIES = "frequencies"
    KEYWORDS = "keywords"
    KEY_PHRASES = "key_phrases"
    PHRASES = "phrases"
    THEMES = "themes"
    KEYWORD_POSITIONS = "keyword_positions"
    KEYWORD_CONTEXTS = "keyword_contexts"
    NEXT_WORDS = "next_words"
    NEXT_WORD_ACCURACY = "next_word_accuracy"
    CROSS_PERPLEXITY = "cross_perplexity"
    PERPLEXITY_GAP = "perplexity_gap"
    DISTANCES = "distances"
    TYPICAL_SENTENCES = "typical_sentences"
    SPEECH = "speech"
    PARTS_OF_SPEECH = "parts_of_speech"
    TRENDS = "trends"


class Sort(StrEnum):
    POSITION = "position"
    LEFT = "left"
    RIGHT = "right"


class NameType(StrEnum):
    PERSON = "person"
    PLACE = "place"
    ORGANIZATION = "organization"


class Side(StrEnum):
    LEFT = "left"
    RIGHT = "right"
    BOTH = "both"


class Association(StrEnum):
    LOG_DICE = "log_dice"
    PMI = "pmi"
    G2 = "g2"
    T_SCORE = "t_score"
    COUNT = "count"


class Axis(StrEnum):
    ORDER = "order"
    SIZE = "size"
    LAMBDA = "lambda"


class OverlapUnit(StrEnum):
    TEXT = "text"
    DOCUMENT = "document"
    SENTENCE = "sentence"
    SPAN = "span"
    PASSAGE = "passage"


class ClassifyUnit(StrEnum):
    DOCUMENT = "document"
    LABEL = "label"
    WORD = "word"


class ClassifyMethod(StrEnum):
    BAYES = "bayes"
    DELTA = "delta"


class DeltaMeasure(StrEnum):
    COSINE = "cosine"
    BURROWS = "burrows"


class ClusterSection(StrEnum):
    NEAREST = "nearest"
    DISTANCES = "distances"
    TREE = "tree"
    CONSENSUS = "consensus"
    MAP = "map"
    MATRIX = "matrix"


class TopicSection(StrEnum):
    WORDS = "words"
    PASSAGES = "passages"
    DOCUMENTS = "documents"


class Prior(StrEnum):
    UNIFORM = "uniform"
    DOCUMENTS = "documents"


class ContextUnit(StrEnum):
    """Where a neural model starts afresh."""

    SENTENCE = "sentence"
    DOCUMENT = "document"


class EditUnit(StrEnum):
    WORD = "word"
    CHARACTER = "character"


class BleuTokenizer(StrEnum):
    """Those of sacreBLEU's that need no download, under its names."""

    STANDARD = "13a"
    INTERNATIONAL = "intl"
    CHINESE = "zh"
    CHARACTER = "char"
    NONE = "none"


class TokenizerName(StrEnum):
    WORDS = "words"
    WHITESPACE = "whitespace"
    CHARACTERS = "characters"


class Segment(StrEnum):
    SENTENCE = "sentence"
    LINE = "line"
    PARAGRAPH = "paragraph"


class Unit(StrEnum):
    WORD = "word"
    FORM = "form"
    LEMMA = "lemma"
    STEM = "stem"
    POS = "pos"
    TAG = "tag"

    @property
    def is_tag(self) -> bool:
        return self in (Unit.POS, Unit.TAG)

    @property
    def is_derived(self) -> bool:
        return self in (Unit.LEMMA, Unit.STEM)


class Voice(StrEnum):
    SPEECH = "speech"
    NARRATION = "narration"


class Punctuation(StrEnum):
    KEEP = "keep"
    BREAK = "break"
    DROP = "drop"


def choose(choices: type[Choice], value: str) -> Choice:
    """The member that a user's string names."""
    try:
        return choices(value)
    except ValueError:
        raise UsageError(
            f"'{value}' is not one of {', '.join(choices)}.{suggest(str(value), choices)}"
        ) from None


@dataclass(frozen=True)
class TokenSelection:
    """How stored tokens are counted. Each command chooses it, with no need to reload."""

    unit: Unit = Unit.WORD
    punctuation: Punctuation = Punctuation.KEEP

    @classmethod
    def of(cls, unit: str, punctuation: str) -> "TokenSelection":
        return cls(choose(Unit, unit), choose(Punctuation, punctuation))
