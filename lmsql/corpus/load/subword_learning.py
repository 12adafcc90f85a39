"""`--tokenizer bpe:N`: the subwords are learned from a text's sentences, which are then cut."""

from dataclasses import replace

from lmsql.core.notices import notice
from lmsql.corpus.texts import Text
from lmsql.engine.relations import relation
from lmsql.text.tokenize.spaces import LINE_BREAK
from lmsql.text.tokenize.subwords.tokenizer import Subwords
from lmsql.text.tokenize.tokenizer import Tokenizer

# A longer text is sampled, which bounds the memory and the time.
MOST_CHARACTERS = 50_000_000
_BATCH = 10_000


def learned(tokenizer: Tokenizer, text: Text) -> Tokenizer:
    """The tokenizer itself, unless it has yet to be learned. One command learns it once, from its
    first text, so that all its texts have the same subwords.
    """
    if not isinstance(tokenizer, Subwords) or tokenizer.definition:
        return tokenizer
    from lmsql.text.tokenize.subwords.learning import learn

    session, name = text.session, tokenizer.name
    if name in session.learned:
        notice(f"'{text.label}' is cut into those same subwords.")
        return replace(tokenizer, definition=session.learned[name])
    sample = session.engine.frame(
        relation("corpus/sampled_sentences", sentences=text.sentences, most=MOST_CHARACTERS)
    )
    sentences = sample["text"].str.replace_all(LINE_BREAK, " ")
    starts = range(0, len(sentences), _BATCH)
    batches = (sentences[start : start + _BATCH].to_list() for start in starts)
    session.learned[name], size = learn(batches, tokenizer.size)
    total = text.sizes.sentences
    source = f"{len(sentences):,} of the {total:,} sentences of " * (len(sentences) < total)
    short = f", not {tokenizer.size:,}: no other pair occurs twice" * (size < tokenizer.size)
    notice(f"Learned {size:,} subwords from {source}'{text.label}'{short}.")
    return replace(tokenizer, definition=session.learned[name])
