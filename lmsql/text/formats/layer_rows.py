"""The layers that a file gives its tokens, as the columns that are stored."""

import polars as pl

from lmsql.core.layers import COLUMNS, UNIVERSAL_TAGS
from lmsql.core.notices import counted, warn

_GIVEN = ["pos", "tag", "morph", "dep", "head", "entity"]
_MOSTLY = 0.9


def layer_rows(layers: pl.Series, sentences: pl.DataFrame) -> pl.DataFrame | None:
    """A row for each token, from `Annotated.layers`. None if no token has any."""
    if not layers.str.contains(r"[^\t\n]").any():
        return None
    fields = pl.col("line").str.split_exact("\t", len(_GIVEN) - 1).struct.rename_fields(_GIVEN)
    rows = (
        sentences.select("document", "sentence", line=layers.str.split("\n"))
        .with_columns(size=pl.col("line").list.len())
        .explode("line")
        .with_columns(line=fields)
        .unnest("line")
        .with_columns(pl.col(_GIVEN).replace(["", "_"], None))
    )
    head = pl.col("head").cast(pl.Int32, strict=False)
    rows = rows.with_columns(
        given_head="head", head=pl.when(head.is_between(0, "size")).then(head), pos=_universal()
    )
    if lost := rows["head"].null_count() - rows["given_head"].null_count():
        warn(f"Left out the head of {counted(lost, 'token')}: it is no word of the sentence.")
    return rows.with_columns(lemma=pl.lit(None, pl.String), **_entities()).select(list(COLUMNS))


def _universal() -> pl.Expr:
    """TEI and vertical files call any tag `pos`. It is one if a document's tags are universal."""
    tag = pl.col("tag")
    are_universal = (tag.is_in(UNIVERSAL_TAGS).mean() >= _MOSTLY).over("document")
    return pl.coalesce("pos", pl.when(are_universal).then(tag))


def _entities() -> dict[str, pl.Expr]:
    """From B-PER and I-PER, the schemes BIOES and BILOU, or the bare type."""
    label, sentence = pl.col("entity"), pl.col("sentence")
    kind = pl.when(label != "O").then(label.str.replace("^[BIESLU]-", ""))
    is_new = kind.ne_missing(kind.shift()) | sentence.ne_missing(sentence.shift())
    opens = pl.when(kind.is_not_null()).then(is_new | label.str.contains("^[BSU]-"))
    return {"entity": kind, "opens_entity": opens}
