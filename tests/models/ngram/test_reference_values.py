import polars as pl
import pytest

from lmsql.engine.relations import relation, values
from lmsql.engine.render import statement

SENTENCE = "The dog found a muddy ball and the dog ran off to bury a bone ."
BARE = {"closed_vocabulary": True, "no_boundaries": True}


def probability(db, word, after=""):
    return db.prob("model", word, after=after)["probability"].item()


@pytest.mark.parametrize(
    ("smoothing", "dog", "ball"), [("mle", 1 / 8, 1 / 16), ("add-lambda", 1 / 10, 1 / 15)]
)
def test_unigrams_of_one_sentence(db, file, smoothing, dog, ball):
    assert db.add("dog", file(SENTENCE))["tokens", "forms"].row(0) == (16, 14)
    db.train("model", "dog", order=1, smoothing=smoothing, unit="form", **BARE)
    assert [probability(db, "dog"), probability(db, "ball")] == pytest.approx([dog, ball])


@pytest.mark.parametrize(("unit", "expected"), [("form", 1), ("word", 1 / 2)])
def test_case_decides_a_trigram_of_one_sentence(db, file, unit, expected):
    db.train("model", file(SENTENCE), smoothing="mle", unit=unit, **BARE)
    assert probability(db, "found", "The dog") == expected


@pytest.mark.parametrize(
    ("smoothing", "order", "text", "perplexity", "known"),
    [
        ("mle", 2, "we like tea", 1.732051, 1.732051),
        ("mle", 3, "we like tea", 1.565085, 1.565085),
        ("add-lambda", 2, "we like tea", 5.916080, 5.916080),
        ("modified-kneser-ney", 2, "we like tea", 2.971265, 2.971265),
        ("modified-kneser-ney", 3, "we like tea", 2.173517, 2.173517),
        ("modified-kneser-ney", 2, "we like jam", 8.008518, 4.905865),
    ],
)
def test_three_lines(tea, file, smoothing, order, text, perplexity, known):
    tea.train("model", "tea", order=order, smoothing=smoothing)
    row = tea.perplexity("model", file(text))["perplexity", "perplexity_known"].row(0)
    assert row == pytest.approx((perplexity, known), rel=1e-6)


@pytest.mark.parametrize(
    ("order", "smoothing", "options", "perplexity", "known"),
    [
        (3, "add-lambda", {"lambda_": 0.01}, 1040.3751, 989.5519),
        (3, "interpolation", {"lambda_": 0.5}, 132.0595, 120.2158),
        (3, "jelinek-mercer", {"dev": "dev"}, 115.14, 102.45),
        (3, "backoff", {}, 128.5302, 118.5602),
        (3, "discounted-backoff", {"discount": 0.75}, 106.4017, 105.5739),
        (3, "katz", {}, 107.6171, 105.7338),
        (3, "good-turing", {}, 106.4781, 104.8498),
        (3, "witten-bell", {}, 131.2674, 112.8885),
        (3, "absolute", {"discount": 0.75}, 123.1208, 105.5892),
        (3, "kneser-ney", {"discount": 0.75}, 107.2716, 94.0635),
        (3, "modified-kneser-ney", {"prune": "0,0,1"}, 106.0382, 93.9462),
        (2, "modified-kneser-ney", {}, 124.5768, 110.4634),
        (3, "modified-kneser-ney", {}, 103.5612, 91.6019),
        (5, "modified-kneser-ney", {}, 102.0395, 90.2689),
    ],
)
def test_a_novel(novel, order, smoothing, options, perplexity, known):
    orders = novel.train(
        "row", "train", order=order, smoothing=smoothing, unit="form", replace=True, **options
    )
    row = novel.perplexity("row", "test").row(0, named=True)
    assert (row["predictions"], row["oov"], row["zeros"]) == (57000, 800, 0)
    assert (row["perplexity"], row["perplexity_known"]) == pytest.approx(
        (perplexity, known), rel=1e-3 if "dev" in options else 1e-5
    )
    if "prune" in options:
        assert orders["ngrams"][2] == 45719


def test_simple_good_turing_on_the_prosody_counts(db, data):
    table = [(1, *row) for row in pl.read_csv(data / "prosody.csv").rows()]
    counts = values("given", {"n": "bigint", "r": "bigint", "ngrams": "bigint"}, table)
    smoothed = relation("models/smoothing/fitting/good_turing_counts", counts_of_counts=counts)
    rare = relation("models/smoothing/fitting/rare_counts", counts_of_counts=counts, order=1)
    scale = relation(
        "models/smoothing/fitting/good_turing_scale", good_turing_counts=smoothed, rare_counts=rare
    )
    fitted = db.sql(statement(scale)).row(0, named=True)
    r_star = db.sql(statement(smoothed)).sort("r")["r_star"] * fitted["scale"]
    assert r_star.head(5).to_list() == pytest.approx(
        [0.7628079, 1.706448, 2.679796, 3.663988, 4.653366], rel=1e-6
    )
    assert fitted["unseen_share"] == pytest.approx(0.003883244, rel=1e-6)
