"""Made-up texts, and a comparison of made-up figures for any names and words."""

import itertools
import random

import polars as pl

from lmsql.analysis.comparison.result import Comparison

AWKWARD = ["</script>", "{{x}}", "<b>", "a\x1b[31m", "__proto__", "constructor", "'\"&", "<!--"]
WORDS = [f"w{number}" for number in range(300)]


def babble(seed, sentences, length=12, words=WORDS):
    """Lines of words drawn by Zipf's law."""
    draw, weights = random.Random(seed), [1 / rank for rank in range(1, len(words) + 1)]
    drawn = (draw.choices(words, weights, k=length + draw.randint(-3, 3)) for _ in range(sentences))
    return "".join(" ".join(each) + "\n" for each in drawn)


def made_up(texts, words):
    def table(columns, rows):
        return pl.DataFrame(list(rows), schema=columns.split(), orient="row")

    uses = [
        (text, rank, word, 2 ** ((rank * (place + 2)) % 11))
        for place, text in enumerate(texts)
        for rank, word in enumerate(words, 1)
    ]
    pairs = list(itertools.product(texts, texts))
    keys = table("text rank word count_a g2", ((t, r, w, n, n * 1.5) for t, r, w, n in uses))
    keys = keys.with_columns(significant=True)
    tables = {
        "findings": table("finding", [(f"{texts[0]} says {words[0]}.",)]),
        "summary": table("text words diversity", ((text, 1200, 0.4) for text in texts)),
        "sentence_lengths": table("text words share", ((t, 5 * r, 1 / n) for t, r, _, n in uses)),
        "rank_frequency": table("text rank word per_million", uses),
        "vocabulary_growth": table("text words types", ((t, r, n) for t, r, _, n in uses)),
        "frequencies": table("text word per_million", ((t, w, 9.0 * n) for t, _, w, n in uses)),
        "keywords": keys,
        "key_phrases": keys,
        "phrases": keys,
        "keyword_positions": table(
            "text block word count per_thousand_tokens", ((*use, use[3] / 2) for use in uses)
        ),
        "keyword_contexts": table(
            "text word document citation sentence before match after count",
            ((t, w, 1, t, r, f"in {t} ", w, " ends", n) for t, r, w, n in uses),
        ),
        "speech": table("text share", ((text, 0.4) for text in texts)),
        "parts_of_speech": table("text pos share", ((t, w, 1 / n) for t, _, w, n in uses)),
        "trends": table(
            "text term period per_million low high",
            ((t, words[0], r, 2.0 * n, 1.0 * n, 3.0 * n) for t, r, _, n in uses),
        ),
        "next_words": table("text rank word share", ((t, r, w, 1 / n) for t, r, w, n in uses)),
        "next_word_accuracy": table(
            "trained_on tested_on top_1_accuracy", ((a, b, 0.1) for a, b in pairs)
        ),
        "cross_perplexity": table(
            "trained_on tested_on perplexity",
            ((a, b, 90.0 if a == b else float("inf")) for a, b in pairs),
        ),
        "perplexity_gap": table(
            "trained_on tested_on word bits bits_per_token",
            ((a, b, words[0], 7.0, 0.1) for a, b in pairs if a != b),
        ),
        "distances": table(
            "text_a text_b jensen_shannon burrows_delta",
            ((a, b, 0.2, None) for a, b in itertools.combinations(texts, 2)),
        ),
        "typical_sentences": table(
            "text kind rank quote citation sentence score",
            ((t, "most", r, w, t, r, 1.0) for t, r, w, _ in uses),
        ),
    }
    sql = f"select '{words[0]}';\n\nselect 2;"
    return Comparison(
        tables,
        texts=texts,
        after=words[0],
        sql=dict.fromkeys(tables, sql),
    )
