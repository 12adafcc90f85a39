"""A text with its lemmas and layers as CoNLL-U, a file of tokens at a time."""

from collections.abc import Iterator

from lmsql.corpus.layers.alignment import Passage
from lmsql.corpus.texts import Text
from lmsql.corpus.tokens import annotated_words
from lmsql.engine.base import Row
from lmsql.engine.relations import Files, relation


def conllu_lines(text: Text) -> Iterator[bytes]:
    engine, words = text.session.duckdb, annotated_words(text)
    for stored in text.table("tokens").paths:
        sentences = relation(
            "layers/conllu",
            sentences=text.table("sentences"),
            selection=text.selection,
            documents=text.table("documents"),
            words=words,
            **engine.row(relation("corpus/sentence_span", rows=Files([stored]))),
        )
        yield "".join(map(_lines, engine.frame(sentences).iter_rows(named=True))).encode()


def _lines(sentence: Row) -> str:
    forms = sentence["forms"]
    (passage,) = Passage.all_of(sentence["text"], forms, len(forms))
    following = [start for start, _ in passage.spans[1:]]
    following.append(len(passage.text) if sentence["is_joined"] else -1)
    lines = [sentence["comments"]]
    for fields, name, (_, end), start in zip(
        sentence["fields"], sentence["names"], passage.spans, following, strict=True
    ):
        others = "|".join(filter(None, [name, "SpaceAfter=No" * (start == end)]))
        lines.append(f"{fields}\t{others or '_'}")
    return "\n".join(lines) + "\n\n"
