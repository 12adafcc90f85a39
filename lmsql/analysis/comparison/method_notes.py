"""How each section is worked out, and why it may be empty, in words for the report's reader."""

from lmsql.analysis.comparison import cross_perplexity
from lmsql.analysis.comparison.word_sections import (
    BLOCKS,
    CHUNK,
    COMMON_WORDS,
    CONTEXTS,
    DELTA_WORDS,
    LONGEST_QUOTE,
    SHORTEST_QUOTE,
    WINDOW,
)
from lmsql.analysis.keywords import FEWEST_PARTS, LEVEL
from lmsql.analysis.trends.periods import BINS
from lmsql.core.errors import option

_SAMPLES = (
    f"A tenth of each text's sentences, up to about {cross_perplexity.MOST_HELD_OUT_SENTENCES:,}, "
    "is drawn at random and held out. Each text's model (modified Kneser-Ney) is trained on an "
    f"equal number of tokens from the rest, up to {cross_perplexity.MOST_TRAINING_TOKENS:,}, and "
    "all share one vocabulary."
)
METHODS = {
    "findings": (
        "Each sentence is read off the tables of the other sections. A difference is named only "
        "when the texts are long enough to measure it and it is not slight."
    ),
    "summary": (
        "Tokens include punctuation, and words do not. A longer text repeats itself more, so "
        "diversity is measured in windows of equal size: it is the share of a window's words that "
        f"are distinct, averaged over the windows. A window has {WINDOW:,} words, or as "
        "many as the shortest text."
    ),
    "sentence_lengths": (
        "The share of each text's sentences by their number of words, in bins of five. Sentences "
        "with no word are left out."
    ),
    "rank_frequency": (
        "Each text's words from the commonest down, with their uses per million words. Past the "
        "first few, ranks are picked at even steps on a log scale."
    ),
    "vocabulary_growth": (
        "The number of distinct words met so far, reading from the start. Compare texts at the "
        "same number of words."
    ),
    "frequencies": (
        f"Uses per million words of the {COMMON_WORDS} commonest words and the keywords. "
        "Each text has an equal say in which words are commonest, whatever its length."
    ),
    "keywords": (
        "Each text is set against the other, or all the others. Words are ranked by G², the "
        "evidence that their rates differ; log ratio is the size of the difference, in doublings. "
        "Words come in bursts, so one is listed only if a test on its rates per document (or per "
        f"equal block, in a text of under {FEWEST_PARTS} documents) gives a q-value under {LEVEL}, "
        "after Benjamini-Hochberg adjustment. Dispersion is 0 for an even spread and near 1 for a "
        "single burst."
    ),
    "key_phrases": (
        "Runs of two and three words within a sentence, ranked and tested as the keywords are."
    ),
    "keyword_positions": (
        f"Each text is cut into {BLOCKS} equal blocks in reading order, and every "
        "keyword is counted in each. Shades are uses per token, and a word has one scale in all "
        "the texts, so a longer text is no darker for its length."
    ),
    "keyword_contexts": (
        f"Up to {CONTEXTS} uses of each keyword and key phrase in each text, spread "
        "from its start to its end, as they were written."
    ),
    "next_words": (
        "The words that follow the given ones within a sentence, with each one's share of all "
        "that do. These are counts in the whole text, with no smoothing."
    ),
    "next_word_accuracy": (
        "How often the token that came next was a model's first guess, or among its first five: "
        f"everywhere, and just after the given words. {_SAMPLES}"
    ),
    "cross_perplexity": (
        "Perplexity is how many equally likely tokens a model is in effect choosing among; lower "
        f"is less surprised. Compare models on the same tested text. {_SAMPLES}"
    ),
    "perplexity_gap": (
        "For each word or mark of a text's held-out sentences, the bits that it costs the other "
        "text's model, less what it costs the text's own, summed over its uses. Share is its part "
        "of the whole gap between the two models. The texts hold out unequal amounts, so the bars "
        "divide those bits by the number of tokens tested, and share one scale."
    ),
    "distances": (
        "Jensen-Shannon divergence compares the rates of all words: 0 bits for the same rates, 1 "
        "for no word in common. Short texts score higher by chance. Burrows's Delta compares "
        f"style: the texts are cut into chunks of up to {CHUNK:,} words, the rates of the "
        f"{DELTA_WORDS} commonest words become z-scores over all the chunks, and Delta is "
        "the mean absolute difference between two texts' average z-scores."
    ),
    "typical_sentences": (
        "A sentence's score is the mean, over its distinct words, of log2 of the word's rate in "
        "the rest of its text over its rate in the other texts. The least typical sentences are "
        f"worded most like the other texts. Sentences of {SHORTEST_QUOTE} to "
        f"{LONGEST_QUOTE} distinct words take part."
    ),
    "speech": (
        "The share of each text's words that stand in quotation marks or after a dash of dialogue. "
        "`lmsql keywords TEXT@speech TEXT@narration` shows how the two differ."
    ),
    "parts_of_speech": "The share of each text's words that have each universal tag.",
    "trends": (
        f"Each text is cut into {BINS} equal parts in reading order. The bands are 95% intervals "
        "on the rate in each, which allow for words that come in bursts."
    ),
}

_NO_MODELS = "Models need two sentences or more in each text, so that one can be held out."
_NO_KEYWORDS = "There are no keywords to look for."
WHY_EMPTY = {
    "keyword_positions": _NO_KEYWORDS,
    "keyword_contexts": _NO_KEYWORDS,
    "next_words": f"No word follows “{{after}}” in these texts. Try another {option('after')}.",
    "next_word_accuracy": _NO_MODELS,
    "cross_perplexity": _NO_MODELS,
    "perplexity_gap": "No word costs another text's model more than it costs its own.",
    "typical_sentences": (
        f"Typical sentences need a text with two sentences of {SHORTEST_QUOTE} to "
        f"{LONGEST_QUOTE} distinct words."
    ),
}
NO_WORDS = "The texts have no words to count."
