"""The `dedup` command."""

from typing import Unpack

from lmsql.core.errors import require
from lmsql.core.frames import DataFrame
from lmsql.core.notices import counted, notice, warn
from lmsql.corpus.load.opening import Input, open_text
from lmsql.corpus.texts import Text
from lmsql.engine.relations import relation
from lmsql.engine.session import Session
from lmsql.evaluation.overlap import minhash
from lmsql.evaluation.overlap.clean_part import CleanPart
from lmsql.text.options import LoadOptions

_NOTABLE_CHANCE = 0.01


def dedup(
    session: Session,
    text: Input,
    *,
    threshold: float = 0.8,
    save: str | None = None,
    replace: bool = False,
    seed: int = 0,
    **options: Unpack[LoadOptions],
) -> DataFrame:
    """List each document that repeats an earlier one. `save` names a part for the rest.

    `similarity` is the Jaccard index of the two documents' sets of word 5-grams. Documents
    that are alike only in a template, such as a system prompt, are not copies.
    """
    require(
        0 < threshold <= 1,
        f"--threshold must be above 0 and at most 1, such as 0.8, not {threshold:g}.",
    )
    source = open_text(session, text, options)
    clean = CleanPart.claim(source, save, replace)
    _warn_if_unsuited(source, threshold)
    pairs = minhash.similar_pairs(source, float(threshold), seed)
    result = session.answer(
        relation("dedup/duplicates", confirmed=pairs, documents=source.table("documents"))
    )
    notice(
        f"Found {counted(result.height, 'copy', 'copies')} among "
        f"{counted(source.sizes.documents, 'document')}."
    )
    if clean:
        clean.save(pairs, {"threshold": threshold, "seed": seed})
    return result


def _warn_if_unsuited(text: Text, threshold: float) -> None:
    if text.sizes.documents == 1:
        warn(
            f"'{text.label}' is one document, so it has no other to repeat. A document is a file, "
            "a chapter under --chapters, or a row of a table such as JSON Lines."
        )
    if (kind := text.tokenizer.token_kind) != "word":
        warn(
            f"'{text.label}' is cut into {kind}s, so similarity is of {kind} 5-grams, which "
            "unlike texts share more often. For words, add it with --tokenizer words."
        )
    missed = minhash.chance_of_missing(threshold, minhash.bins_for(threshold))
    if missed > _NOTABLE_CHANCE:
        warn(f"MinHash may miss {missed:.0%} of the pairs that are only {threshold:g} alike.")
