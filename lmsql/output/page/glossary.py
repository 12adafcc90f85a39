"""What the report calls each column, and what it says that the column means."""

from lmsql.analysis.comparison.word_sections import BLOCKS

_HEADINGS = {
    "g2": "G²",
    "count_a": "count here",
    "count_b": "count elsewhere",
    "dispersion_a": "dispersion here",
    "dispersion_b": "dispersion elsewhere",
    "jensen_shannon": "Jensen-Shannon",
    "burrows_delta": "Burrows's Delta",
    "oov": "unknown words",
    "blocks": "uses in each block",
    "period": "part",
    "citation": "place",
}
# By column, or by section and column where a section uses the name in a sense of its own.
_MEANINGS = {
    "rank": "The place in this text's list, from 1.",
    "count": "How many times it is used.",
    "per_million": "Uses per million words, which compares texts of any length.",
    "count_a": "Uses in this text.",
    "count_b": "Uses in all the other texts together.",
    "g2": "The evidence that the two rates differ. It grows with the counts and with the gap.",
    "log_ratio": "How much commoner it is here, in doublings: 1 is twice, and 3 is eight times.",
    "log_odds_z": (
        "The difference in standard errors, with rare words pulled toward no difference (Monroe's "
        "weighted log odds). Past 2 is unlikely by chance, if uses do not come in bursts."
    ),
    "dispersion_a": "0 if its uses are spread evenly through this text, near 1 for one burst.",
    "dispersion_b": "The same in the other texts. Blank if they never use it.",
    "q_value": "The share of false finds to expect among the words with this value or less.",
    "blocks": f"The count in each of {BLOCKS} equal blocks, from the start of the text to its end.",
    "documents": "Files, rows of a table, or chapters if the text was divided into them.",
    "sentences": "How many sentences the text has.",
    "tokens": "Words and punctuation marks.",
    "words": "Tokens that are not punctuation.",
    "types": "Distinct words, with capitals ignored.",
    "forms": "Distinct words as they are written.",
    "mean_sentence_words": "The average length of a sentence, in words.",
    "median_sentence_words": "Half the sentences have no more words than this.",
    "diversity": "The share of a window's words that are distinct, averaged over the windows.",
    "diversity_window": "The words in a window, which is the same for every text.",
    "sentence_lengths.words": "The shortest and the longest sentence that the bin takes.",
    "sentence_lengths.share": "The part of the text's sentences that are in the bin.",
    "vocabulary_growth.words": "Words read so far, from the start.",
    "vocabulary_growth.types": "Distinct words among them.",
    "next_words.count": "How many times it comes next.",
    "next_words.share": "Its part of all the words that come next.",
    "trained_on": "The text that the model learnt from.",
    "tested_on": "The text whose held-out sentences it was tried on.",
    "top_1_accuracy": "How often the next token was the model's first guess.",
    "top_5_accuracy": "How often it was among the first five.",
    "top_1_accuracy_after": "The first guess, only where the chosen history comes before.",
    "top_5_accuracy_after": "The first five, in the same places.",
    "predictions": "The tokens tested, with the end of each sentence as one more.",
    "predictions_after": "Those of them that follow the chosen history.",
    "perplexity": "How many equally likely tokens the model is in effect choosing among.",
    "perplexity_known": "The same, without the unknown words.",
    "oov": "Tokens tested that no model's training sample has.",
    "training_tokens": "The size of the sample that the model learnt from.",
    "perplexity_gap.count": "Uses in the held-out sentences.",
    "bits": "What all those uses cost this model, beyond what they cost the text's own.",
    "perplexity_gap.share": "The word's part of the whole gap between the two models.",
    "bits_per_token": "Those bits over the number of tokens tested, which compares across texts.",
    "jensen_shannon": "0 bits if all words have the same rates, and 1 if no word is in both.",
    "burrows_delta": "The distance in style, by the commonest words. Lower is closer.",
    "kind": "Whether the sentence is among the most or the least typical of its text.",
    "citation": "The heading of its chapter, or the name of its document.",
    "sentence": "Its number, counting from the start.",
    "score": "How much commoner its words are here than in the other texts, in doublings.",
    "speech_words": "Words in quotation marks, or after a dash of dialogue.",
    "speech.share": "The part of the text's words that are speech.",
    "pos": "The universal part of speech.",
    "parts_of_speech.share": "The part of the text's words that have it.",
    "period": "Where in the text, from its start at 0% to its end at 100%.",
    "trends.documents": "The documents that have some of this part.",
    "low": "The lower end of a 95% interval on the rate.",
    "high": "Its upper end.",
}


def heading_of(column: str) -> str:
    return _HEADINGS.get(column, column.replace("_", " "))


def meaning_of(column: str, section: str) -> str:
    """Empty for a column that explains itself, such as `word`."""
    return _MEANINGS.get(f"{section}.{column}") or _MEANINGS.get(column, "")
