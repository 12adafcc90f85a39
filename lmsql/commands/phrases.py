"""Finding a text's fixed expressions and terms."""

from typing import Annotated, Unpack

from lmsql.analysis.phrases import RAREST_STOP, WORDS, Phrases
from lmsql.analysis.sides import warn_if_overlapping
from lmsql.commands.choosing import AgainstWhere, Where, chosen, grouped
from lmsql.commands.declaration import command
from lmsql.commands.shared import GroupBy, TextName, Top
from lmsql.core.errors import option, require
from lmsql.core.notices import counted, notice
from lmsql.core.options import LoadOptions
from lmsql.core.parameters import DataFrame, Input, Location, Option, Stored
from lmsql.corpus.opening import open_pair, open_text
from lmsql.corpus.query_tokens import stop_list, usual_stop_list
from lmsql.engine.relations import relation
from lmsql.engine.session import Session

# With fewer words, a text of prose seldom repeats a phrase three times.
_ENOUGH_WORDS = 5000


@command()
def phrases(
    session: Session,
    text: TextName,
    *,
    against: Annotated[
        Input | None,
        Option("List the phrases that this text uses less.", "TEXT", stored=Stored.TEXT),
    ] = None,
    where: Where = None,
    against_where: AgainstWhere = None,
    group_by: GroupBy = None,
    top: Top = 20,
    min_count: Annotated[int, Option("Leave out what is seen less often.", least=2)] = 3,
    stopwords: Annotated[
        Location | None,
        Option(
            "No phrase opens or closes with these.", "FILE|LANGUAGE", unset="the text's language"
        ),
    ] = None,
    **options: Unpack[LoadOptions],
) -> DataFrame:
    """List a text's fixed expressions and terms, the strongest first.

    The result, saved in any format, is a list of phrases for `add`.

    >>> db.phrases("frankenstein", top=10)
    """
    if against is None:
        source = open_text(session, text, options)
        other = source if against_where else None
    else:
        source, other = open_pair(session, text, against, options)
    if other:
        other = chosen(other, against_where, "against_where")
        require(other.sizes.words > 0, f"'{other.label}' has no words to set phrases against.")
    source, tokenizer = chosen(source, where), source.tokenizer
    require(
        tokenizer.token_kind == "word",
        f"'{source.label}' is tokenized into {tokenizer.token_kind}s, and phrases are made of "
        f"words. Add it with {option('tokenizer', 'words')}.",
    )
    if other:
        warn_if_overlapping([source, other])
    given = None if stopwords is None else stop_list(stopwords, [source], WORDS)
    if not (stopped := given or usual_stop_list(tokenizer, WORDS.unit)):
        notice(
            f"The language of '{source.label}' has no stop list, so words commoner than 1 in "
            f"{RAREST_STOP} open or close no phrase. {option('stopwords')} gives a list."
        )
    groups = grouped(source, group_by)
    labels = relation("corpus/counts/label_numbers", labels=groups.rows) if groups else None
    found = Phrases(source, min_count, stopped, labels).listed(other)
    table = session.answer_ranked(found, "score desc, phrase", top, by_label=bool(groups))
    if table.is_empty():
        than = f"in '{other.label}'" if other else "by chance"
        size = source.sizes.words
        needed = f" It has {counted(size, 'word')}, and prose needs about {_ENOUGH_WORDS:,}."
        notice(
            f"'{source.label}' uses no phrase {min_count} times and more often than {than}."
            + needed * (size < _ENOUGH_WORDS)
        )
    return table
