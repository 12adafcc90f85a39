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
        pos = self.pos and check_pos(text, self.pos)
        windows, near, nodes = self._around(text, matches, labels)
        pairs = relation(
            "analysis/search/collocate_counts",
            node_windows=self._node_windows(windows, near, nodes),
            spellings=windows.tokens.spellings,
            by_label=bool(labels),
            pos=pos,
        )
        return relation(
            "analysis/search/association_measures",
            pairs=text.session.reused(pairs),
            margins=windows.margins(labels),
            stopwords=stopwords,
            nodes=nodes,
            side=self.side,
            by_label=bool(labels),
            pos=pos,
        )

    def pairs(self, text: Text, matches: Source, word: str) -> Relation:
        """What `measures` counts for one word: each match with each use of it in its windows."""
        windows, near, nodes = self._around(text, matches, None)
        return relation(
            "analysis/search/with_collocate",
            node_windows=self._node_windows(windows, near, nodes),
            words=windows.rows(near),
            spellings=windows.tokens.spellings,
            word=word,
        )

    def _around(
        self, text: Text, matches: Source, labels: Source | None
    ) -> tuple[Windows, Excerpt, Source]:
        """The text's windows, as much of it as the nodes' own can reach, and the nodes."""
        marks = self.selection.punctuation
        tokens = text.tokens(self.selection.unit, with_pos=bool(self.pos))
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
        return Windows(tokens, marks, self.window, bool(self.pos)), near, text.session.reused(nodes)

    def _node_windows(self, windows: Windows, near: Excerpt, nodes: Source) -> Relation:
        return relation(
            "analysis/search/node_windows",
            windows=windows.rows(near),
            nodes=nodes,
            side=self.side,
            window=self.window,
        )
