"""The sides of a comparison: several texts, or one text's documents grouped by a label."""

import itertools
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from lmsql.core.errors import LmsqlError, invocation, option, require
from lmsql.core.notices import counted, notice, warn
from lmsql.core.options import LoadOptions
from lmsql.core.parameters import Input
from lmsql.corpus.document_columns import columns_of, document_values
from lmsql.corpus.load.retokenizing import under_oldest_rules
from lmsql.corpus.opening import open_text, short_label, stored_tokenizers
from lmsql.corpus.samples import Samples
from lmsql.corpus.texts import Text
from lmsql.engine.relations import Relation, Source, relation
from lmsql.engine.session import Session
from lmsql.tokenize.languages.codes import warn_if_languages_differ
from lmsql.tokenize.tokenizer import RULES, sharing_hint

# Every text's model reads every text, so across corpora the work grows with the square of this.
MOST_TEXTS = 12


@dataclass(frozen=True)
class Labelling:
    """A text's documents, grouped by a column or expression. `keep` computes a relation once."""

    text: Text
    keep: Callable[[Relation], Source]
    column: str
    rows: Source
    labels: list[str]
    unlabelled: int

    @classmethod
    def of(cls, text: Text, name: str, keep: Callable[[Relation], Source]) -> "Labelling":
        column, labels = document_labels(text, name)
        rows = keep(labels)
        found = text.session.engine.rows(relation("analysis/sides/label_sizes", labels=rows))
        sizes = {row["label"]: row["documents"] for row in found}
        unlabelled = sizes.pop(None, 0)
        return cls(text, keep, column, rows, list(sizes), unlabelled)

    @property
    def in_order(self) -> list[str]:
        return in_order(self.labels)

    @property
    def sizes(self) -> Relation:
        """One row per label: its `tokens` and `words`."""
        tokens = self.text.tokens()
        return relation(
            "analysis/sides/group_sizes",
            counts=tokens.by_document,
            spellings=tokens.spellings,
            labels=self.rows,
        )

    def samples(self, sample_by: str | None) -> Samples:
        """Those of each group. The sides are the labels `in_order`."""
        sides = relation("analysis/sides/numbered_groups", labels=self.rows, in_order=self.in_order)
        return Samples([self.text], sample_by, sides)

    def mention_unlabelled(self, noun: str = "document") -> None:
        if self.unlabelled:
            notice(f"Left out {counted(self.unlabelled, noun)} with no '{self.column}'.")

    def text_of(self, label: str) -> Text:
        documents = relation("analysis/sides/labelled", labels=self.rows, label=label)
        return self.text.only(documents, self.keep)


def in_order(labels: Iterable[str]) -> list[str]:
    """By size if they are all numbers. Groups are listed, and take their colours, in this order."""
    listed = sorted(labels)
    try:
        return sorted(listed, key=float)
    except ValueError:
        return listed


def document_labels(text: Text, given: str | None) -> tuple[str, Relation]:
    """The column's name, and a row for each document: document, id, title and label."""
    name, values = document_values(text, given or "nullif('', '')")
    is_expression = name not in columns_of(text)
    return name, relation(
        "analysis/sides/document_labels", values=values, is_expression=is_expression
    )


@dataclass(frozen=True)
class Sides:
    """The texts by their labels, and their samples."""

    texts: dict[str, Text]
    samples: Samples


def open_sides(
    session: Session,
    names: Sequence[Input],
    group_by: str | None,
    options: LoadOptions,
    choose: Callable[[Mapping[str, Text]], dict[str, Text]],
    sample_by: str | None,
) -> Sides:
    """`choose` makes the sides of the texts that are named."""
    if group_by is not None:
        require(
            len(names) == 1, f"{option('group_by')} compares the groups of one text. Name only one."
        )
        whole = open_text(session, names[0], options)
        (text,) = choose({whole.label: whole}).values()
        groups = groups_of(text, group_by, MOST_TEXTS, "compare")
        texts = {label: replace(groups.text_of(label), label=label) for label in groups.in_order}
        return Sides(texts, groups.samples(sample_by))
    require(
        len(names) <= MOST_TEXTS,
        f"compare takes at most {MOST_TEXTS} texts, not {len(names):,}. Name fewer, or see "
        f"which are alike with {invocation('cluster')}, which takes thousands.",
    )
    texts = choose(open_alike(session, names, options))
    warn_if_overlapping(list(texts.values()))
    return Sides(texts, Samples(list(texts.values()), sample_by))


def open_alike(session: Session, names: Sequence[Input], options: LoadOptions) -> dict[str, Text]:
    """Texts by their labels, all read by one version of the rules."""
    rules = min((each.rules for each in stored_tokenizers(session, names)), default=RULES)
    sides = _labelled([open_text(session, each, options, rules=rules) for each in names])
    check_tokenized_alike(sides)
    return dict(zip(sides, under_oldest_rules(list(sides.values())), strict=True))


def _labelled(texts: list[Text]) -> dict[str, Text]:
    short = [_title(text) or short_label(text) for text in texts]
    for labels in (short, [text.label for text in texts]):
        if len(set(labels)) == len(texts):
            return dict(zip(labels, texts, strict=True))
    return {f"{short[place]} ({place + 1})": text for place, text in enumerate(texts)}


def _title(text: Text) -> str | None:
    """A downloaded book's title, without its subtitle."""
    if not text.label.lower().startswith("gutenberg:"):
        return None
    titles = relation("engine/maximum", rows=text.table("documents"), column="title")
    title = text.session.engine.row(titles)["maximum"] or ""
    return re.split(r"[;:\n]|, or\b", title)[0].strip()


def check_tokenized_alike(sides: Mapping[str, Text]) -> None:
    (first, ours), *others = [(name, text.tokenizer) for name, text in sides.items()]
    warn_if_languages_differ((name, text.tokenizer.language) for name, text in sides.items())
    for name, theirs in others:
        if not ours.can_match(theirs):
            raise LmsqlError(
                f"'{first}' uses the {ours.label} tokenizer and '{name}' the "
                f"{theirs.label} tokenizer, so their tokens cannot be compared. "
                + (sharing_hint(first, ours) or f"Give both the same {option('tokenizer')}.")
            )
        if differing := [option(each) for each in ours.differences(theirs) if each != "language"]:
            warn(
                f"'{first}' and '{name}' differ in {' and '.join(differing)}, so some differences "
                "come from how they were tokenized. Read both with the same options."
            )


def warn_if_overlapping(texts: Sequence[Text]) -> None:
    for first, second in itertools.combinations(texts, 2):
        if shared := shared_sentences(first, second):
            warn(
                f"'{first.label}' and '{second.label}' overlap: {counted(shared, 'sentence')} on "
                "both sides, which understates their differences. Compare parts that share none."
            )


def shared_sentences(first: Text, second: Text) -> int:
    if (
        (first.voice and second.voice and first.voice != second.voice)
        or first.corpus.sizes.sentences != second.corpus.sizes.sentences
        or first.fingerprint != second.fingerprint
    ):
        return 0
    if first.subset is None or second.subset is None:
        return min(first.sizes.sentences, second.sizes.sentences)
    shared = relation("analysis/sides/shared_sentences", first=first.subset, second=second.subset)
    return int(first.session.engine.row(shared)["sentences"])


def groups_of(text: Text, name: str, most: int, command: str) -> Labelling:
    groups = Labelling.of(text, name, text.session.reused)
    count, remedy = len(groups.labels), "Use another column."
    if count > most:
        remedy = (
            f"Pick some with {option('where')}, or see which are alike with "
            f"{invocation('cluster', group_by=None)}."
        )
        remedy += f" {invocation('keywords', group_by=None)} gives each one's words." * (
            command == "compare"
        )
    if not 2 <= count <= most:
        raise LmsqlError(
            f"'{text.label}' has {counted(count, 'value')} in '{groups.column}', and {command} "
            f"takes 2 to {most:,} groups. {remedy}"
        )
    groups.mention_unlabelled()
    return groups
