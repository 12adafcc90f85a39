"""Opening two texts that must be tokenized alike, so that their words can match."""

from lmsql.core.errors import LmsqlError
from lmsql.core.notices import warn
from lmsql.core.options import LoadOptions
from lmsql.core.parameters import Input
from lmsql.corpus.load.opening import open_text, stored_tokenizers, warn_of_languages
from lmsql.corpus.load.rule_versions import under_oldest_rules
from lmsql.corpus.texts import Text
from lmsql.engine.session import Session


def open_pair(
    session: Session,
    first: Input,
    second: Input,
    options: LoadOptions,
    second_column: str | None = None,
) -> tuple[Text, Text]:
    """A file is tokenized as the other text was, if that one is stored, and else as the first."""
    stored = stored_tokenizers(session, [second, first])
    one = open_text(session, first, options, stored[0] if stored else None)
    if second_column:
        options = options | {"text_column": second_column}
    return comparable(one, open_text(session, second, options, (*stored, one.tokenizer)[0]))


def comparable(one: Text, other: Text) -> tuple[Text, Text]:
    """Both by the same rules. Tokens of different kinds are refused."""
    ours, theirs = one.tokenizer, other.tokenizer
    remedy = "Give one of them as a file, which is then cut like the other."
    if not ours.can_match(theirs):
        raise LmsqlError(
            f"'{one.label}' uses the {ours.label} tokenizer, and '{other.label}' the "
            f"{theirs.label} tokenizer. {remedy}"
        )
    warn_of_languages([one, other])
    if differing := [each for each in ours.differences(theirs) if each in ("tokenizer", "phrases")]:
        warn(
            f"'{one.label}' and '{other.label}' differ in their {' and '.join(differing)}, so "
            f"the same words may not match. {remedy}"
        )
    one, other = under_oldest_rules([one, other])
    return one, other
