import re
import subprocess
import sys

import pytest


@pytest.fixture
def split(db, lines):
    lines("book", "\n".join(f"line {number}" for number in range(10)))
    db.split("book")
    db.train("model", "book:train")
    return db


@pytest.mark.parametrize(
    ("text", "warning"),
    [("book:train", "all 8 sentences"), ("book", "8 of the 10 sentences"), ("book:dev", None)],
)
def test_scoring_the_training_text_warns(split, caplog, text, warning):
    split.score("model", text)
    assert warning in caplog.text if warning else "trained on" not in caplog.text


def test_the_training_text_is_known_after_a_new_split_and_in_a_mixture(split, caplog):
    split.split("book", shares="50/50", by="block", replace=True)
    split.train("other", "book:train")
    split.mix("both", "model", "other")
    split.perplexity("both", "book:test")
    assert "'both' was trained on" in caplog.text


def test_the_training_text_is_known_as_a_file(db, file, caplog):
    db.train("model", file("One two."))
    db.perplexity("model", file("Two one."))
    assert "trained on" not in caplog.text
    db.perplexity("model", file("One two."))
    assert "trained on" in caplog.text


def test_each_use_of_a_test_part_is_logged_and_a_repeat_is_noticed(split, caplog):
    split.train("other", "book:train", smoothing="mle")
    first = split.perplexity("model", "other", "book:dev", "book:test")
    assert "before" not in caplog.text
    logged = split.sql("select model, text, perplexity from evaluations order by model")
    assert logged.rows() == first.filter(text="book:test")["model", "text", "perplexity"].rows()
    split.show_sql(lambda db: db.perplexity("model", "book:test"))
    split.perplexity("model", "book:test")
    assert "used 1 time before" in caplog.text
    assert split.sql("from evaluations").height == 3


def test_an_ngram_model_imports_no_other_kind_and_no_textbook(tea):
    tea.train("model", "tea")
    script = (
        "import sys, lmsql; db = lmsql.connect(sys.argv[1]); db.perplexity('model', 'tea');"
        "db.score('model', 'tea'); db.predict('model'); db.generate('model'); print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", script, tea.path], text=True)
    assert "lmsql.models.ngram.model" in loaded
    assert not re.findall(r"lmsql\.\w+\.(?:index|mixture|neural|arpa|textbook)", loaded)
