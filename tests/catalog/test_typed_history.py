"""A catalog file tokenizes a typed history in SQL. It must agree with the tokenizer itself."""

import random
from contextlib import closing, nullcontext
from pathlib import Path

import duckdb
import pytest
from polars.testing import assert_frame_equal

from lmsql.catalog.ready_macros import _typed_context
from lmsql.engine.render import literal, statement
from lmsql.engine.session import Session
from lmsql.models.histories import typed_items
from lmsql.models.kinds import open_model

KITCHEN = Path(__file__).parents[2] / "examples" / "kitchen.txt"
PIECES = [
    *[
        "the",
        "The",
        "oven",
        "Dr.",
        "M.D.",
        "I.",
        "l'",
        "L’eau",
        "count’s",
        "4.3",
        ".02%",
        "p.5",
        "x<3",
        "<30",
        "<3",
        ":D",
        ":)",
        ";-p",
        "(this:)",
    ],
    *[
        ":Paris",
        "^_^",
        "...",
        "--",
        "“",
        ",",
        ".",
        "'",
        "#",
        "@",
        "_",
        "▁",
        "a.org/b_c",
        "ann@a.org",
        "www.a.fr",
        "<BOS>",
        "<EOS>",
        "<UNK>",
        "<s>",
    ],
    *[
        "ΟΔΟΣ",
        "Σ",
        "ΣΑΣ.",
        "İSTANBUL",
        "ILIK",
        "ǅ",
        "ẞ",
        "Dantès",
        "Dantès",
        "́",
        "हिन्दी",
        "北京",
        "👍🏽",
        "🇫🇷",
        "❤️",
    ],
    *["#snow", "@ann_k", "@a.b", "＃雪", "U.S.'s", "_any_one", "a_b_", "USA:ssa", ":pa", "lake²"],
    *['צה"ל', "צה״ל", "'של'", "۱۲٫۵", "３．１４", "，", "1\u202f000", "o‘z", "·", "gov\xad\nern"],
    *["ofﬁce", "Ｉ", "𝐁", "ſ", "ｶﾞ", "كتـاب", "ـ", "ﻛ", "\ufe0f", "ş"],
    *["δ’", "δ᾽", "δ\u0313", "‘λόγον’", "don`t", "l´", "oʻz", "aʼ"],
    *["gov\xadern", "\u200b", "\u200d", "\ufeff", "\x1c", "ʼ", "\\", "$1"],
    *[" ", " ", " ", " ", "  ", "\t", "\n", "\xa0", "\u3000", "\x85"],
]


def test_an_emoticon_is_dropped_as_punctuation(db, tmp_path):
    db.train("m", KITCHEN, order=2, punctuation="drop")
    db.catalog(tmp_path / "kitchen.duckdb")
    query = "from predict('m', 'in the :D')"
    with duckdb.connect(tmp_path / "kitchen.duckdb") as plain:
        assert_frame_equal(plain.sql(query).pl(), db.sql(query))
    assert db.sql(query)["word"][0] == "oven"


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"punctuation": "drop", "language": "fr"},
        {"punctuation": "break", "unit": "form"},
        {"language": "tr"},
        {"language": "fi"},
        {"rules": 1},
        {"tokenizer": "whitespace", "punctuation": "break"},
        {"tokenizer": "characters", "punctuation": "drop"},
    ],
    ids=str,
)
@pytest.mark.slow
def test_random_histories_get_the_same_ids(db, file, first_rules, options):
    rng = random.Random(0)
    histories = ["", *("".join(rng.choices(PIECES, k=12)) for _ in range(30)), " ".join(PIECES)]
    # The model knows every word, so that a wrong token cannot hide as <UNK>.
    known = "\n\n".join(histories).replace("<BOS>", " ").replace("<EOS>", " ").replace("<UNK>", " ")
    options = {"encoding": "utf-8", "segment": "paragraph", **options}
    with first_rules() if options.pop("rules", None) else nullcontext():
        db.train("m", file(known), order=1, **options)
    with closing(Session(db.path, db.limits)) as session:
        model = open_model(session, "m")
        query = statement(_typed_context(model).rows)
        for history in histories:
            rows = session.duckdb.connection.sql(
                query.replace("lmsql_slot_after", literal(history))
            )
            found = rows.filter("back > 0").order("back desc").pl()["word"].to_list()
            assert found == model.ids_of(typed_items(history, model.entry)), ascii(history)


def test_the_file_does_not_repeat_its_queries(db, tmp_path):
    db.add("kitchen", KITCHEN)
    db.train("m", "kitchen")
    shown = db.show_sql(lambda db: db.catalog(tmp_path / "a.duckdb"))
    # `ngrams` alone has over a thousand calls that shift the tokens.
    assert 0 < shown.count("-- sql/corpus/counts/shifted.sql") < 20
