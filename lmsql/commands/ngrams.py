"""Listing a text's n-grams."""

from typing import Annotated, Unpack

from lmsql.commands.choosing import Where, chosen, grouped
from lmsql.commands.declaration import command
from lmsql.commands.shared import GroupBy, Marks, MinCount, Stopwords, TextName, TokenUnit, Top
from lmsql.core.choices import Punctuation, TokenSelection
from lmsql.core.options import LoadOptions
from lmsql.core.parameters import DataFrame, Option
from lmsql.corpus.ngrams import Counting, ngram_counts, opening_words
from lmsql.corpus.opening import open_text
from lmsql.corpus.query_tokens import stop_list
from lmsql.engine.relations import Sql, relation
from lmsql.engine.session import Session


@command(on_spark=True, has_textbook=True)
def ngrams(
    session: Session,
    text: TextName,
    n: Annotated[
        int | None, Option("How many words in a row.", unset="one more than `after` has")
    ] = None,
    *,
    after: Annotated[str | None, Option("Only n-grams that start with these.", "WORDS")] = None,
    top: Top = 20,
    min_count: MinCount = 1,
    stopwords: Stopwords = None,
    boundaries: Annotated[bool, Option("Count <BOS> and <EOS> too, as a model does.")] = False,
    unit: TokenUnit = "word",
    punctuation: Marks = "break",
    where: Where = None,
    group_by: GroupBy = None,
    **options: Unpack[LoadOptions],
) -> DataFrame:
    """List the commonest words or n-grams.

    >>> db.ngrams("frankenstein", n=2, after="the", top=5)
    """
    selection = TokenSelection.of(unit, punctuation)
    source = chosen(open_text(session, text, options), where)
    groups = grouped(source, group_by)
    prefix = opening_words(after, source, selection) if after is not None else []
    stopped = stop_list(stopwords, [source], selection) if stopwords else None
    size = len(prefix) + 1 if n is None else n
    counting = Counting(
        size, selection, boundaries, prefix, stopped, min_count, groups.rows if groups else None
    )
    base = "tokens" if selection.punctuation is Punctuation.KEEP else "words"
    total = getattr(source.sizes, base)
    if session.is_dry_run:
        from lmsql.corpus.textbook import ngrams_in_words

        session.explain_in_words(lambda: ngrams_in_words(source, counting, total, top))
    rates = relation(
        "corpus/counts/ngram_rates",
        counts=ngram_counts(source, counting, top=top and top + 1, sharded=True),
        n=size,
        size=Sql(base) if groups else total,
        group_sizes=groups and groups.sizes,
    )
    return session.answer_ranked(rates, "count desc, ngram", top, by_label=bool(groups))
