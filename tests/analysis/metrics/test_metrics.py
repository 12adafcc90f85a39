import random

import polars as pl
import pytest
from pytest import approx

from lmsql.core.errors import LmsqlError
from lmsql.output.charts.drawing import COLOURS

JSON = ("--format", "json")
SCORES = ["precision", "recall", "f1"]


def pairs(gold, predicted):
    return pl.DataFrame({"gold": list(gold), "predicted": list(predicted)})


@pytest.mark.parametrize(
    ("chosen", "expected"),
    [("111111111", (5 / 9, 1, 5 / 7)), ("100000000", (1, 0.2, 1 / 3)), ("111001100", (0.6,) * 3)],
)
def test_five_positives_among_nine(db, chosen, expected):
    result = db.metrics_classification(pairs("111110000", chosen).to_arrow(), positive=1)
    assert result.select(SCORES).rows() == [approx(expected)]


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("seed", range(8))
def test_classification_agrees_with_scikit_learn(db, seed):
    from sklearn import metrics

    draw = random.Random(seed)
    gold, predicted = draw.choices(range(8, 13), k=30), draw.choices(range(9, 14), k=30)
    result = db.metrics_classification(pairs(gold, predicted))
    expected = metrics.classification_report(gold, predicted, output_dict=True)
    expected["macro"] = expected["macro avg"]
    for label, *scores, accuracy in result.fill_null(0).rows()[:-1]:
        assert scores == approx(list(expected[label].values()))
        assert accuracy == approx(expected["accuracy"])
    assert result["f1"][-1] == approx(metrics.f1_score(gold, predicted, average="micro"))
    counts = db.metrics_classification(pairs(gold, predicted), confusion=True)["count"]
    assert counts.to_list() == [n for n in metrics.confusion_matrix(gold, predicted).flat if n]


@pytest.mark.parametrize(
    ("gold", "predicted"),
    [
        (["spam", "ham"], ["Spam ", "HAM"]),
        (["spam", "ham"], ["\uff53pam", "ham"]),
        (["1", "10"], ["1.0", "10,00"]),
        (["TRUE", "FALSE"], [True, False]),
        ([1, 0], [True, False]),
        (["é", "e"], ["e\u0301", "e"]),
    ],
)
def test_labels_saved_differently_are_one_class(db, caplog, gold, predicted):
    assert db.metrics_classification(pairs(gold, predicted))["accuracy"].to_list() == [1] * 4
    assert "exact_labels=True" in caplog.text
    assert db.metrics_classification(pairs(gold, predicted), exact_labels=True)["accuracy"][0] < 1


def test_missing_labels_are_dropped_aloud_and_undefined_precision_is_null(cli, file):
    table = file("gold,predicted\nnone,none\nb,none\nb,\nNA,b\n", "a.csv")
    ran = cli("metrics", "classification", table, *JSON)
    assert [row["precision"] for row in ran.json] == [None, 0.5, 0.25, 0.5]
    assert "Dropped 2 rows" in ran.err
    assert "precision is undefined" in ran.err
    grid = cli("metrics", "classification", table, "--confusion").out.splitlines()
    assert [line.split() for line in grid[-2:]] == [["b", "0", "1"], ["none", "0", "1"]]


def test_probabilities_in_place_of_labels_draw_a_warning(db, caplog):
    db.metrics_classification(pairs([1, 0], [0.9, 0.2]))
    assert "no label in common" in caplog.text


def test_spans_match_the_published_scores(db, data):
    label, *scores, _ = db.metrics_spans(data / "wnut17-tags.conll").row(-1)
    assert (label, scores) == ("all", approx([0.5754, 0.3290, 0.4186], abs=5e-5))


@pytest.mark.parametrize(
    "tags", ["I-A I-A B-A O I-B I-A", "B-A E-A S-A O S-B S-A", "b-a L-A U-A o U-B U-A"]
)
def test_every_scheme_marks_the_same_spans(db, tags):
    result = db.metrics_spans(pairs(["B-A", "I-A", "B-A", "O", "B-B", "B-A"], tags.split()))
    assert result.row(-1) == ("all", 1, 1, 1, 4)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.conll", "-DOCSTART- O O\n# a remark\n# I-A I-A\r\n\r\nx\tI-A\tI-A\ny I-A O"),
        ("a.csv", "word,truth,guess\nw,I-A,I-A\n,,\nx,I-A,I-A\ny,I-A,O\n"),
    ],
)
def test_a_span_ends_with_its_sentence_and_must_match_whole(db, file, name, text):
    assert db.metrics_spans(file(text, name)).row(-1) == ("all", 0.5, 0.5, 0.5, 2)


def test_lines_fitted_to_the_penguins(cli, data, tmp_path):
    command = ["metrics", "regression", data / "penguins.csv", "--gold", "bill_length_mm"]
    command += ["--predictor", "body_mass_g", "--predictor", "bill_depth_mm"]
    rows = cli(*command, "--part-column", "part", *JSON).json
    assert [(row["train_rows"], row["test_rows"]) for row in rows] == [(266, 67)] * 2
    assert [row["mse"] for row in rows] == approx([16.72451, 26.83769], abs=5e-6)
    first, again, other = (cli(*command, "--seed", seed).out for seed in (1, 1, 2))
    assert first == again != other
    assert cli(*command, "--output", tmp_path / "fit.svg").code == 0
    drawn = (tmp_path / "fit.svg").read_text()
    assert drawn.count(f'fill="{COLOURS[0]}"') == 2 * 69
    assert drawn.count(f'stroke="{COLOURS[1]}"') == 2


@pytest.mark.parametrize("seed", range(3))
def test_regression_agrees_with_scikit_learn(db, seed):
    from sklearn import linear_model, metrics

    draw = random.Random(seed)
    x = [draw.gauss(1e6, 3) for _ in range(50)]
    table = pl.DataFrame({"x": x, "gold": [2 * each + draw.gauss(0, 2) for each in x]})
    tested = db.metrics_regression(table, predictor="x", seed=seed, points=True)
    train = table.join(tested, on="x", how="anti")
    line = linear_model.LinearRegression().fit(train[["x"]].to_numpy(), train["gold"])
    both = tested["gold"], line.predict(tested[["x"]].to_numpy())
    assert tested["residual"].to_list() == pytest.approx(list(both[0] - both[1]), abs=1e-4)
    measures = metrics.mean_squared_error, metrics.mean_absolute_error, metrics.r2_score
    errors = [measure(*both) for measure in measures]
    fitted = db.metrics_regression(table, predictor="x", seed=seed).row(0)
    assert fitted[1:] == approx((40, 10, line.intercept_, line.coef_[0], *errors))
    assert db.metrics_regression(tested).row(0)[1:] == approx((0, 10, None, None, *errors))


def test_decimal_commas_give_the_same_error(db, file):
    assert db.metrics_regression(file("Gold;Predicted\n1,5;1\n2;3,5\n", "a.csv"))["mse"][0] == 1.25


def test_a_constant_predictor_has_no_line(db, caplog):
    table = pl.DataFrame({"x": [0.1] * 9, "gold": range(9)})
    assert db.metrics_regression(table, predictor="x")["slope"][0] is None
    assert "undefined" in caplog.text


def test_bleu_in_pieces_is_sacrebleus(db, monkeypatch):
    import sacrebleu

    monkeypatch.setattr("lmsql.analysis.metrics.segments._LINES_AT_ONCE", 1)
    right = ["The dog bit the man.", "It was not unexpected.", "The man bit him first."]
    given = ["The dog bit the man.", "", "The man had just bitten him."]
    expected = sacrebleu.corpus_bleu(given, [right]).score
    assert db.metrics_bleu(right, pl.DataFrame({"text": given}))["bleu"][0] == approx(expected)


def test_edits_are_pooled_over_lines_and_aligned(db, file):
    sides = file("a b c d\r\ne\r\nf\r\n\r\n"), file("a x c d y\ne\n\n")
    assert db.metrics_edit_distance(*sides).row(0) == (3, 1, 1, 1, 0.5, 6)
    assert db.metrics_edit_distance(*sides, per_line=True)["distance"].to_list() == [2, 0, 1]
    aligned = db.metrics_edit_distance(*sides, alignment=True)
    assert aligned.row(1) == (1, "substitution", 1, "b", "x")
    assert db.metrics_edit_distance(["kitten"], ["sitting"], by="character")["distance"][0] == 3


def test_unequal_files_and_overlong_lines_name_the_line(db):
    with pytest.raises(LmsqlError, match="line 2 of the reference has no partner"):
        db.metrics_bleu(["a", "b"], ["a"])
    with pytest.raises(LmsqlError, match="Line 2 has more than 200,000 characters"):
        db.metrics_edit_distance(["a", "b" * 200_001], ["a", "b"], by="character")


@pytest.mark.parametrize(
    ("command", "name", "text", "cause"),
    [
        ("classification", "a.csv", "truth,guess\na,b\n", "It has 'truth', 'guess'"),
        ("classification --positive c", "a.csv", "gold,predicted\na,b\n", "There are 'a', 'b'"),
        ("classification", "a.csv", "gold,predicted\na,NA\n", "Every row"),
        ("regression", "a.csv", "gold,predicted\n1,2\n3,four\n", "line 3"),
        ("regression", "a.csv", "gold,predicted\n1,2\n3,1e999\n", "line 3"),
        ("regression --part-column p", "a.csv", "gold,predicted,p\n1,2,tset\n", "line 2"),
        ("regression --predictor x", "a.csv", "gold,x\n1,2\n", "at least 3"),
        ("spans", "a.conll", "a O O\n\nb X-PER O\n", "line 3"),
        ("spans", "a.conll", "a B-PER O\nI O\n", "line 2"),
        ("spans", "a.conll", "", "a.conll"),
    ],
)
def test_bad_input_names_its_cause(cli, file, command, name, text, cause):
    ran = cli("metrics", *command.split(), file(text, name))
    assert (ran.code, ran.out, len(ran.err.splitlines())) == (1, "", 1)
    assert cause in ran.err


@pytest.mark.parametrize(
    ("reference", "tokenizer"),
    [
        ("我们今天早上去了图书馆", "zh"),
        ("今日は朝から雨でした", "char"),
        ("He wrote 雨 on it", "13a"),
    ],
)
def test_bleu_finds_words_where_there_are_no_spaces(db, reference, tokenizer):
    scores = db.metrics_bleu([reference], [reference[:-1]]).row(0, named=True)
    assert f"tok:{tokenizer}|" in scores["signature"]
    assert scores["bleu"] > 50


@pytest.mark.parametrize(
    ("reference", "by", "rate"),
    [("我们喝茶", None, 1 / 4), ("我们喝茶", "word", 1), ("我们 喝 茶", None, 1 / 3)],
)
def test_unspaced_text_has_its_errors_counted_by_character(db, reference, by, rate):
    heard = reference.replace("茶", "水")
    assert db.metrics_edit_distance([reference], [heard], by=by)["error_rate"].item() == rate
