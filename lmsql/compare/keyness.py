"""How typical each word or n-gram is of one text against others. Nothing here runs a query."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from lmsql.corpus.ngrams import Counting
from lmsql.corpus.shift import Shift
from lmsql.corpus.texts import Text
from lmsql.engine.relations import Relation, Source, relation, stacked

# A difference is significant if its q-value is under this.
LEVEL = 0.05
# A text with fewer documents than this is divided into blocks. The shortest text gets this many,
# or up to twice as many if each is still CHAPTER long. Both lengths below are in tokens.
FEWEST_PARTS = 10
SMALLEST_BLOCK, CHAPTER = 100, 4000


@dataclass(frozen=True)
class Keyness:
    """The keyword queries. They use only the texts' tables, so a catalog file can swap those."""

    texts: Sequence[Text]
    counting: Counting

    @cached_property
    def lexicon(self) -> Relation:
        spellings = [text.spellings(self.counting.reading.unit) for text in self.texts]
        return relation("keywords/lexicon", spellings=stacked("all_spellings", spellings))

    @cached_property
    def part_counts(self) -> Relation:
        extents = [
            relation("keywords/extent", text=number, sentences=text.sentences)
            for number, text in enumerate(self.texts)
        ]
        divisions = relation(
            "keywords/divisions",
            extents=stacked("extents", extents),
            fewest_parts=FEWEST_PARTS,
            smallest_block=SMALLEST_BLOCK,
            chapter=CHAPTER,
        )
        each = [
            relation(
                "keywords/part_counts",
                text=number,
                shifted=self._shifted(text),
                offsets=offsets(text),
                divisions=divisions,
                n=self.counting.n,
            )
            for number, text in enumerate(self.texts)
        ]
        return stacked("all_part_counts", each)

    def measures(self, a: int = 0, part_counts: Source | None = None) -> Relation:
        """Text number `a` against all the others, from `part_counts` if they are staged."""
        counts, n = part_counts or self.part_counts, self.counting.n
        sizes = relation("keywords/part_sizes", part_counts=counts, a=a)
        t_tests = relation(
            "keywords/t_tests",
            usage=relation("keywords/usage", part_counts=counts, part_sizes=sizes, n=n),
            side_sizes=relation("keywords/side_sizes", part_sizes=sizes),
            n=n,
        )
        tests = relation("keywords/distinct_tests", t_tests=t_tests)
        p_values = relation("keywords/p_values", tests=tests)
        q_values = relation("keywords/q_values", p_values=p_values)
        return relation("keywords/measures", t_tests=t_tests, q_values=q_values, n=n)

    def listed(
        self, measures: Source, level: float | None = None, *, or_untested: bool = False
    ) -> Relation:
        """The measures in words, filtered. With a `level`, only those whose q-value is under it."""
        n = self.counting.n
        chosen = relation(
            "keywords/chosen",
            measures=measures,
            lexicon=self.lexicon,
            level=level,
            or_untested=or_untested,
            **vars(self.counting),
        )
        spelt = relation("counts/spelt", ngrams=chosen, types=self.lexicon, n=n)
        return relation("keywords/keywords", "keyword_list", spelt=spelt, n=n)

    def _shifted(self, text: Text) -> Relation:
        shift = Shift.of(text, self.counting.reading, self.lexicon, self.counting.n, False)
        if self.counting.n > 1:
            return shift.rows()
        tokens = text.tokens(self.counting.reading.unit).rows
        return relation("keywords/running_ids", tokens=tokens, token_ids=shift.token_ids)


def offsets(text: Text) -> Relation:
    return relation("keywords/offsets", sentences=text.sentences)
