"""The values that commands' options choose among."""

from enum import StrEnum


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
    MAP = "map"
    MATRIX = "matrix"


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
