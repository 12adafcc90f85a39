"""The layers: what a tagger or a treebank says of each token."""

# `dep` comes with `head`, and `entity` with `opens_entity`.
LAYERS = ("lemma", "pos", "tag", "morph", "dep", "entity")
# The source of a layer that came with the text.
FROM_FILES = "its files"
# https://universaldependencies.org/u/pos/
UNIVERSAL_TAGS = (
    *("ADJ", "ADP", "ADV", "AUX", "CCONJ", "DET", "INTJ", "NOUN", "NUM"),
    *("PART", "PRON", "PROPN", "PUNCT", "SCONJ", "SYM", "VERB", "X"),
)
# The stored columns, after `sentence`, `position` and `token`.
COLUMNS = {
    "lemma": "varchar",
    "pos": "varchar",
    "tag": "varchar",
    "morph": "varchar",
    "dep": "varchar",
    "head": "integer",
    "entity": "varchar",
    "opens_entity": "boolean",
}


def layer_of(column: str) -> str:
    return {"head": "dep", "opens_entity": "entity"}.get(column, column)
