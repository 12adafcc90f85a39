import math

import pytest


def test_sentences_are_pooled_and_not_averaged(tea, file):
    tea.train("model", "tea", order=2, smoothing="mle")
    row = tea.perplexity("model", file("we like tea\nwe do not want cold soup or bread"))
    assert row["perplexity"].item() == pytest.approx(1.3294, abs=1e-4)
    assert row["cross_entropy"].item() == pytest.approx(math.log2(1.3294), abs=1e-4)


def test_an_impossible_word_is_shown_with_a_hint(tea, file, caplog):
    tea.train("model", "tea", order=2, smoothing="mle")
    row = tea.perplexity("model", file("we like jam")).row(0, named=True)
    assert (row["perplexity"], row["zeros"], row["oov"]) == (math.inf, 2, 1)
    assert '"like jam", "jam <EOS>"' in caplog.text
    assert 'smoothing="modified-kneser-ney"' in caplog.text


def test_each_model_meets_each_text(tea, lines, caplog):
    lines("more", "we like soup")
    tea.train("two", "tea", order=2)
    tea.train("three", "tea")
    rows = tea.perplexity("two", "three", "tea", "more")["model", "text", "predictions"].rows()
    assert rows == [
        ("two", "tea", 17),
        ("two", "more", 4),
        ("three", "tea", 17),
        ("three", "more", 4),
    ]
    assert "not comparable" not in caplog.text


def test_different_vocabularies_draw_a_warning(tea, caplog):
    tea.train("whole", "tea")
    tea.train("cut", "tea", vocabulary_size=3)
    tea.perplexity("whole", "cut", "tea")
    assert "not comparable" in caplog.text
    assert 'vocabulary="FILE"' in caplog.text


def test_the_command_the_macro_and_the_shown_sql_agree(books):
    books.train("agreeing", "monte-cristo:train")
    command = books.perplexity("agreeing", "monte-cristo:test")["perplexity"].item()
    macro = books.sql(
        "select exp(-avg(ln(probability))) from score('agreeing', 'monte-cristo:test')"
    )
    shown = books.sql(books.show_sql(lambda db: db.perplexity("agreeing", "monte-cristo:test")))
    assert [macro.item(), shown["perplexity"].item()] == pytest.approx([command] * 2, rel=1e-9)


def test_a_text_with_nothing_to_predict_says_so(tea, file, caplog):
    tea.train("model", "tea", punctuation="break")
    assert tea.perplexity("model", file("! ?"))["perplexity"].item() is None
    assert "only punctuation" in caplog.text
