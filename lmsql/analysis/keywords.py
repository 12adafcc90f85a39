"""Lists of keywords, and what a reader must be told of them."""

from collections.abc import Sequence

from lmsql.analysis.keyness import FEWEST_USES, LEVEL, Keyness, SampledWords
from lmsql.core.errors import option
from lmsql.core.notices import counted, notice, some, warn
from lmsql.core.parameters import DataFrame
from lmsql.corpus.ngrams import Counting
from lmsql.corpus.samples import SMALLEST_BLOCK, Samples
from lmsql.engine.base import Row
from lmsql.engine.relations import Source, relation, stacked
from lmsql.engine.session import Session, ranked

RANKING = "g2 desc, word"
_TOO_SHORT = (
    f"Any difference may be chance: a side needs two samples, or {2 * SMALLEST_BLOCK} tokens."
)


def keywords_of_pair(
    samples: Samples, labels: Sequence[str], counting: Counting, top: int, prefers_significant: bool
) -> tuple[DataFrame, list[str]]:
    """The `top` rows, half from each text, and the words that were merged."""
    session, noun = samples.texts[0].session, _noun(counting)
    keyness = Keyness(SampledWords(samples, counting.selection), counting)
    chosen = session.reused(keyness.chosen())
    shown = keyness.strongest(chosen, top, prefers_significant=prefers_significant)
    table = session.answer(ranked(keyness.in_words(shown), RANKING, 0))
    samples.mention(labels)
    merged = mention_merged(keyness.words)
    found = tally(session, chosen)
    listed, passed = found["listed"], found["significant"]
    if not listed:
        _explain_empty(noun)
    elif not found["testable"]:
        warn(f"The texts are too short to test, so q_value is empty. {_TOO_SHORT}")
    elif not passed:
        notice(why_none_is_significant(found, noun))
    elif prefers_significant and passed < table.height:
        notice(
            f"Only {counted(passed, noun)} passed the test (q_value under {LEVEL}). The strongest "
            "others are shown too, marked as not significant."
        )
    elif prefers_significant and passed > table.height:
        notice(
            f"Showing {table.height:,} of the {passed:,} significant {noun}s (q_value under "
            f"{LEVEL}). {option('top', passed)} shows them. {option('all', True)} adds those "
            "that come in bursts, as names do."
        )
    if not prefers_significant and listed > table.height:
        notice(
            f"Showing {table.height:,} of {listed:,} {noun}s. {option('top', 0)} shows them all."
        )
    return table, merged


def keywords_of_groups(
    samples: Samples, labels: Sequence[str], counting: Counting, top: int, prefers_significant: bool
) -> tuple[DataFrame, list[str]]:
    """The `top` rows of each group against the rest of its text, and the words that were merged."""
    session, noun = samples.texts[0].session, _noun(counting)
    words = [SampledWords(each, counting.selection) for each in samples.for_each_side]
    lists = []
    for keyness in Keyness.of_each_side(words, counting):
        chosen = keyness.chosen("typical" if top else "notable")
        shown = keyness.strongest(chosen, top, prefers_significant=prefers_significant)
        lists.append(keyness.in_words(shown))
    table = session.answer(
        relation(
            "analysis/keywords/by_group",
            keywords=stacked("all_keywords", lists),
            labels=labels,
            prefers_significant=prefers_significant,
        )
    )
    samples.mention(labels)
    merged = mention_merged(words[0])
    untested = table.filter(table["q_value"].is_null())["label"].unique(maintain_order=True)
    if untested.len():
        warn(f"Too short to test, so q_value is empty: {some(untested.to_list())}. {_TOO_SHORT}")
    settled = {*untested, *table.filter("significant")["label"]}
    if table.is_empty():
        _explain_empty(noun)
    elif prefers_significant and (without := [each for each in labels if each not in settled]):
        notice(
            f"No {noun} is significantly typical of {some(without)}. The strongest are shown, "
            "marked as not significant."
        )
    if top and top in table["label"].unique_counts():
        notice(f"Showing the top {top:,} of each group. {option('top', 0)} shows them all.")
    return table, merged


def tally(session: Session, chosen: Source) -> Row:
    counts = relation("analysis/keywords/tally", chosen=chosen, fewest_uses=FEWEST_USES)
    return session.engine.row(counts)


def why_none_is_significant(found: Row, noun: str) -> str:
    """`found` is a `tally`."""
    opening = f"No {noun}'s difference is significant (q_value under {LEVEL}):"
    if not found["common"]:
        return f"{opening} none is used {FEWEST_USES} times, so the texts are too short."
    if not found["testable"]:
        return f"{opening} a text needs two samples, or {2 * SMALLEST_BLOCK} tokens, to be tested."
    if differing := found["differing"]:
        return (
            f"{opening} the counts of {counted(differing, noun)} differ much, but not steadily "
            "enough from sample to sample."
        )
    return f"{opening} their counts differ no more than chance allows in texts of this length."


def mention_merged(words: SampledWords) -> list[str]:
    merged = relation("analysis/keywords/merged", lexicon=words.lexicon)
    found = [row["word"] for row in words.samples.texts[0].session.engine.rows(merged)]
    if found:
        others = f" So do {some(found[1:])}." if found[1:] else ""
        notice(
            f"'{found[0]}' and '{found[0][:-1]}' differ only in a stop, as editions do, so "
            f"keywords count them as one word.{others}"
        )
    return found


def _noun(counting: Counting) -> str:
    return "word" if counting.n == 1 else "n-gram"


def _explain_empty(noun: str) -> None:
    notice(
        f"There is no {noun} to list. Try a smaller {option('n')} or {option('min_count')}, or no "
        f"{option('stopwords')}."
    )
