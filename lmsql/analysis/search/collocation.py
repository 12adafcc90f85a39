"""Collocates: the words in the windows of a pattern's matches, and how strongly each is tied."""

from dataclasses import dataclass, replace

from lmsql.analysis.search.phrases import drops_marks
from lmsql.analysis.search.queries import Query, check_pos
from lmsql.core.choices import Punctuation, Side, TokenSelection
from lmsql.corpus.derived.excerpts import WHOLE_SENTENCE, Excerpt
from lmsql.corpus.derived.windows import Windows
from lmsql.corpus.texts import Text
from lmsql.engine.relations import Relation, Source, relation


@dataclass(frozen=True)
class Collocation:
    """What to count around the node."""

    selection: TokenSelection
    window: int
    side: Side
    pos: str | None

    def node(self, text: Text, typed: str, cql: bool) -> Query:
        """A pattern, or a word such as C++, names its marks. Only the windows pass over them."""
        node = replace(self.selection, punctuation=Punctuation.KEEP) if cql else self.selection
        if drops_marks(text, node, typed):
            node = replace(node, punctuation=Punctuation.BREAK)
        return Query.of(text, typed, node, cql=cql)

    def measures(
        self, text: Text, matches: Source, labels: Source | None, stopwords: Source | None
    ) -> Relation:
        """One row per collocate, and `label` of a document."""
        pos, marks = self.pos and check_pos(text, self.pos), self.selection.punctuation
        tokens = text.tokens(self.selection.unit, with_pos=bool(pos))
        windows = Windows(tokens, marks, self.window, bool(pos))
        margin = WHOLE_SENTENCE if marks is Punctuation.DROP else self.window
        near = Excerpt.around(tokens, matches, margin)
        nodes = relation(
            "analysis/search/nodes",
            matches=matches,
            tokens=near.stream,
            marks=marks is not Punctuation.KEEP
            and relation("corpus/windows/marks", spellings=tokens.spellings),
            sentences=labels and near.sentences,
            labels=labels,
        )
        shared = {
            "nodes": text.session.reused(nodes),
            "side": self.side,
            "by_label": bool(labels),
            "pos": pos,
        }
        pairs = relation(
            "analysis/search/collocate_counts",
            windows=windows.rows(near),
            spellings=tokens.spellings,
            window=self.window,
            **shared,
        )
        return relation(
            "analysis/search/association_measures",
            pairs=text.session.reused(pairs),
            margins=windows.margins(labels),
            stopwords=stopwords,
            **shared,
        )
