"""What `compare` returns, and what the report says of each section: its title and method."""

from collections.abc import Mapping
from dataclasses import InitVar, dataclass, field

from lmsql.analysis.comparison import cross_perplexity, themes
from lmsql.analysis.comparison.keyword_sections import BLOCKS, CONTEXTS
from lmsql.analysis.comparison.lookup import WordLookup
from lmsql.analysis.comparison.word_sections import (
    CHUNK,
    COMMON_WORDS,
    DELTA_WORDS,
    LONGEST_QUOTE,
    SHORTEST_QUOTE,
    WINDOW,
)
from lmsql.analysis.keyness import FEWEST_USES, LEVEL
from lmsql.analysis.trends.periods import BINS
from lmsql.core.errors import option
from lmsql.core.parameters import DataFrame


@dataclass(eq=False, repr=False)
class Comparison(dict[str, DataFrame]):
    """A table per section, in reading order.

    `texts` are the labels in the tables, and `after` is the history of `next_words`. By section,
    `methods` says how it was worked out, `sql` has a script and `commands` a command line that give
    it, and `skipped` says why it has no rows, if it has none. `warnings` and `notices` are what
    was logged meanwhile. `grouping` names a text whose groups are compared: "papers by author".
    `samples` says what the tests and intervals took to be independent. `settings` are sentences
    on the documents and options that were chosen.
    """

    tables: InitVar[Mapping[str, DataFrame]]
    texts: list[str] = field(default_factory=list)
    after: str = ""
    sql: dict[str, str] = field(default_factory=dict)
    skipped: dict[str, str] = field(default_factory=dict)
    commands: dict[str, str] = field(default_factory=dict)
    unit: str = "word"
    grouping: str = ""
    samples: str = ""
    warnings: list[str] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)
    settings: list[str] = field(default_factory=list)
    # Only a comparison that is made for the report has one.
    lookup: WordLookup | None = None

    def __post_init__(self, tables: Mapping[str, DataFrame]) -> None:
        self.update(tables)

    @property
    def methods(self) -> dict[str, str]:
        return {name: SECTIONS[name].method for name in self}


@dataclass(frozen=True)
class SectionNotes:
    """One with no title has no heading on the page. `{after}` stands for the history."""

    title: str
    method: str
    why_empty: str = "The texts have no words to count."
    # Whether its table starts folded, since its chart says as much.
    is_folded: bool = False
    # Whether its chart is labelled with words, which open the page's lookup.
    has_words: bool = False


_SAMPLES = (
    f"A tenth of each text's sentences, up to about {cross_perplexity.MOST_HELD_OUT_SENTENCES:,}, "
    "is drawn at random and held out. Each text's model (modified Kneser-Ney) is trained on an "
    f"equal number of tokens from the rest, up to {cross_perplexity.MOST_TRAINING_TOKENS:,}, and "
    "all share one vocabulary."
)
_NO_MODELS = "Models need two sentences or more in each text, so that one can be held out."
_NO_KEYWORDS = "There are no keywords to look for."
# In the order of the page.
SECTIONS = {
    "findings": SectionNotes(
        "",
        "Each sentence is read off the tables of the other sections. A difference is named only "
        "if it is not slight, and holds from sample to sample.",
    ),
    "frequencies": SectionNotes(
        "Word frequencies",
        f"Uses per million words of the {COMMON_WORDS} commonest words and the keywords. "
        "Each text has an equal say in which words are commonest, whatever its length.",
        is_folded=True,
        has_words=True,
    ),
    "keywords": SectionNotes(
        "Keywords",
        "Each text is set against the other, or all the others. Words are ranked by G², the "
        "evidence that their rates differ; log ratio is the size of the difference, in doublings. "
        "Words come in bursts, so one is significant only if a test on its counts in each sample "
        f"gives a q-value under {LEVEL}, after Benjamini-Hochberg adjustment. Where few are, the "
        "strongest others follow. Dispersion is 0 for an even spread, and near 1 for one burst.",
        has_words=True,
    ),
    "key_phrases": SectionNotes(
        "Key phrases",
        f"Runs of words within a sentence that are used {FEWEST_USES} times or more, ranked and "
        "tested as the keywords are. They have two or three words, unless a length was chosen.",
        has_words=True,
    ),
    "phrases": SectionNotes(
        "Terms and fixed expressions",
        "The significant key phrases that are also among a text's own phrases: their words keep "
        "together, they open and close with a content word, and they are no fragments.",
        why_empty="No term or fixed expression is significantly typical of a text.",
    ),
    "themes": SectionNotes(
        "Themes",
        f"Up to {themes.MOST_WORDS:,} words are drawn in passages, evenly from the texts, and "
        f"factored into {themes.THEMES} topics, as by the command “topics”. One is listed under a "
        f"text only if it is stable, is {themes.SLIGHT} times as common there as elsewhere, and "
        "that difference holds from sample to sample. The SQL starts from the weights found.",
    ),
    "keyword_positions": SectionNotes(
        "Where the keywords fall",
        f"Each text is split into {BLOCKS} equal blocks in reading order, and every "
        "keyword is counted in each. Shades are uses per token, and a word has one scale in all "
        "the texts, so a longer text is no darker for its length.",
        why_empty=_NO_KEYWORDS,
        is_folded=True,
        has_words=True,
    ),
    "trends": SectionNotes(
        "Chosen words",
        f"Each text is split into {BINS} equal parts in reading order. The bands are 95% intervals "
        "on the rate in each, which allow for words that come in bursts.",
        is_folded=True,
    ),
    "speech": SectionNotes(
        "Speech",
        "The share of each text's words that stand in quotation marks or after a dash of dialogue. "
        "Comparing TEXT@speech with TEXT@narration shows how the two differ.",
    ),
    "parts_of_speech": SectionNotes(
        "Parts of speech",
        "The share of each text's words that have each universal tag.",
        is_folded=True,
    ),
    "summary": SectionNotes(
        "Size and diversity",
        "Tokens include punctuation, and words do not. A longer text repeats itself more, so "
        "diversity is measured in windows of equal size: it is the share of a window's words that "
        f"are distinct, averaged over the windows. A window has {WINDOW:,} words, or as "
        "many as the shortest text. Errors and margins show how much the samples vary.",
    ),
    "sentence_lengths": SectionNotes(
        "Sentence length",
        "The share of each text's sentences by their number of words, in bins of five. Sentences "
        "with no word are left out.",
        is_folded=True,
    ),
    "vocabulary_growth": SectionNotes(
        "Vocabulary growth",
        "The number of distinct words met so far, reading from the start. Compare texts at the "
        "same number of words.",
        is_folded=True,
    ),
    "rank_frequency": SectionNotes(
        "Rank and frequency",
        "Each text's words from the commonest down, with their uses per million words. Past the "
        "first few, ranks are picked at even steps on a log scale.",
        is_folded=True,
    ),
    "next_words": SectionNotes(
        "Next words after “{after}”",
        "The words that follow the given ones within a sentence, with each one's share of all "
        "that do. These are counts in the whole text, with no smoothing.",
        why_empty=f"No word follows “{{after}}” in these texts. Try another {option('after')}.",
        is_folded=True,
        has_words=True,
    ),
    "next_word_accuracy": SectionNotes(
        "Next-word accuracy",
        "How often the token that came next was a model's first guess, or among its first five: "
        f"everywhere, and just after the given words. {_SAMPLES}",
        why_empty=_NO_MODELS,
    ),
    "cross_perplexity": SectionNotes(
        "Cross-perplexity",
        "Perplexity is how many equally likely tokens a model is in effect choosing among; lower "
        f"is less surprised. Compare models on the same tested text. {_SAMPLES} A text's own "
        "model has read other sentences of the same works, so it always has an edge.",
        why_empty=_NO_MODELS,
    ),
    "perplexity_gap": SectionNotes(
        "The words behind the gap",
        "For each word or mark of a text's held-out sentences, the bits that it costs the other "
        "text's model, less what it costs the text's own, summed over its uses. Share is its part "
        "of the whole gap between the two models. The texts hold out unequal amounts, so the bars "
        "divide those bits by the number of tokens tested, and share one scale.",
        why_empty="No word costs another text's model more than it costs its own.",
        is_folded=True,
        has_words=True,
    ),
    "distances": SectionNotes(
        "Distances",
        "Jensen-Shannon divergence compares the rates of all words: 0 bits for the same rates, 1 "
        "for no word in common. Short texts score higher by chance. Burrows's Delta compares "
        f"style: the texts are split into chunks of up to {CHUNK:,} words, the rates of the "
        f"{DELTA_WORDS} commonest words become z-scores over all the chunks, and Delta is "
        "the mean absolute difference between two texts' average z-scores.",
    ),
    "typical_sentences": SectionNotes(
        "Most and least typical sentences",
        "A sentence's score is the mean, over its distinct words, of log2 of the word's rate in "
        "the rest of its text over its rate in the other texts. The least typical sentences are "
        f"worded most like the other texts. Sentences of {SHORTEST_QUOTE} to "
        f"{LONGEST_QUOTE} distinct words take part.",
        why_empty=f"Typical sentences need a text with two sentences of {SHORTEST_QUOTE} to "
        f"{LONGEST_QUOTE} distinct words.",
    ),
    "keyword_contexts": SectionNotes(
        "",
        f"Up to {CONTEXTS} uses of each keyword and key phrase in each text, spread "
        "from its start to its end, as they were written.",
        why_empty=_NO_KEYWORDS,
    ),
}
