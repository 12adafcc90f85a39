"""The `metrics bleu` command."""

import re

from lmsql.core.choices import BleuTokenizer
from lmsql.core.errors import option
from lmsql.core.notices import guessed, warn
from lmsql.core.parameters import DataFrame

COLUMNS = {
    "bleu": "double",
    **{f"precision_{n}": "double" for n in range(1, 5)},
    "brevity_penalty": "double",
    "reference_length": "bigint",
    "hypothesis_length": "bigint",
    "signature": "varchar",
}
# sacreBLEU holds the n-grams of all the references that it is given at once.
_BLEU_LINES_AT_ONCE = 2_000


def _tokenizer_for(references: str) -> BleuTokenizer:
    """sacreBLEU's default takes a whole clause for one word where words have no spaces."""
    from lmsql.text.tokenize.spaces import UNSPACED

    sample = references[:: len(references) // 100_000 + 1]
    unspaced = re.findall(f"[{UNSPACED}]", sample)
    if 3 * len(unspaced) <= sum(map(str.isalpha, sample)):
        return BleuTokenizer.STANDARD
    is_chinese = sum("\u4e00" <= each <= "\u9fff" for each in unspaced) > 0.9 * len(unspaced)
    tokenizer = BleuTokenizer.CHINESE if is_chinese else BleuTokenizer.CHARACTER
    guessed(
        "The references have no spaces between words, so BLEU uses "
        f"{option('tokenize', tokenizer)}."
    )
    return tokenizer


def corpus_bleu(
    pairs: DataFrame, tokenizer: BleuTokenizer | None = None, lowercase: bool = False
) -> list[object]:
    """The values of `COLUMNS`."""
    from sacrebleu.metrics.bleu import BLEU

    from lmsql.text.tokenize.spaces import UNSPACED

    tokenizer = tokenizer or _tokenizer_for(pairs["reference"].str.join().item())
    metric = BLEU(lowercase=lowercase, tokenize=tokenizer.value, force=True)
    batches = [
        metric.corpus_score(batch["hypothesis"].to_list(), [batch["reference"].to_list()])
        for batch in pairs.iter_slices(_BLEU_LINES_AT_ONCE)
    ]
    score = metric.compute_bleu(
        correct=[sum(each) for each in zip(*(batch.counts for batch in batches), strict=True)],
        total=[sum(each) for each in zip(*(batch.totals for batch in batches), strict=True)],
        sys_len=sum(batch.sys_len for batch in batches),
        ref_len=sum(batch.ref_len for batch in batches),
        smooth_method=metric.smooth_method,
    )
    by_spaces = tokenizer in (BleuTokenizer.STANDARD, BleuTokenizer.INTERNATIONAL)
    if by_spaces and pairs["reference"].str.contains(f"[{UNSPACED}]{{8}}").any():
        warn(
            "Some text is written without spaces, so BLEU counts each run of it as one word. "
            f"Use {option('tokenize', 'zh')} or {option('tokenize', 'char')}."
        )
    elif not score.totals[-1]:
        warn("No hypothesis has four tokens, so BLEU is 0. Edit distance suits short segments.")
    lengths = [score.ref_len, score.sys_len]
    # Rounding in exp() takes a perfect score just past 100.
    return [
        min(score.score, 100),
        *score.precisions,
        score.bp,
        *lengths,
        str(metric.get_signature()),
    ]
