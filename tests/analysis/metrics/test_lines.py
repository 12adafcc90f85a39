import pytest
import sacrebleu

REFERENCES = ["the cat sat on the mat today", "we like tea and cold soup"]
HYPOTHESES = ["the cat sat\ron the mat now", "we like tea and cold bread"]


def test_a_lone_carriage_return_stays_in_its_line_as_in_sacrebleu(db, file, caplog):
    sides = [file("\n".join(side) + "\n") for side in (REFERENCES, HYPOTHESES)]
    expected = sacrebleu.corpus_bleu(HYPOTHESES, [REFERENCES]).score
    assert db.metrics_bleu(*sides)["bleu"][0] == pytest.approx(expected)
    assert db.metrics_edit_distance(*sides)["error_rate"][0] == pytest.approx(2 / 13)
    assert "lone carriage return" in caplog.text


def test_carriage_returns_end_the_lines_of_a_file_that_has_no_others(db, file, caplog):
    sides = file("\n".join(REFERENCES)), file("\r".join(REFERENCES) + "\r")
    assert db.metrics_edit_distance(*sides, per_line=True)["error_rate"].to_list() == [0, 0]
    assert "carriage returns as the line ends" in caplog.text


def test_a_table_on_standard_input_is_named_by_its_format(cli):
    rows = '{"gold": "a", "predicted": "a"}\n{"gold": "a", "predicted": "b"}\n'
    options = ["--input-format", "jsonl", "--format", "json"]
    assert cli("metrics", "classification", "-", *options, stdin=rows).json[0]["accuracy"] == 0.5
