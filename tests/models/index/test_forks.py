"""A forked worker gets its scores, or an error that says to spawn. It never hangs."""

import multiprocessing
import subprocess
import sys
from functools import partial

import pytest

from lmsql import LmsqlError, UsageError

pytestmark = [
    pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks by default"),
    pytest.mark.filterwarnings("ignore:.*fork"),
]

# The last two need the tokenizer, and so Polars.
TEXTS = ["we like tea", "tea we like", "", "We like tea. They don't!", "καλό τσάι"]
# Only a hang takes this long.
PATIENCE = 120
inherited = {}


@pytest.fixture
def model(tea):
    tea.train("model", "tea", order=2)
    inherited["model"] = tea.load("model")
    yield inherited["model"]
    inherited.clear()


def forked(function, items, workers=1):
    with multiprocessing.get_context("fork").Pool(workers) as pool:
        return pool.map_async(function, items).get(PATIENCE)


def perplexity_by_inherited_model(text):
    return inherited["model"].perplexity(text)


def score_after_loading(db, text):
    return db.load("model").score(text)


def test_a_pool_gives_the_scores(model):
    assert forked(model.score, TEXTS, workers=2) == [*map(model.score, TEXTS)]


def test_a_worker_can_inherit_the_model_or_load_it(tea, model):
    assert forked(perplexity_by_inherited_model, TEXTS) == [*map(model.perplexity, TEXTS)]
    assert forked(partial(score_after_loading, tea), TEXTS) == [*map(model.score, TEXTS)]


def test_every_other_call_says_to_spawn(tea, model):
    tea.train("bare", "tea")
    for call, argument in [
        (model.score_many, TEXTS),
        (model.perplexity_many, TEXTS),
        (model.predict, "we"),
        (tea.load, "bare"),
        (tea.ngrams, "tea"),
        (tea.sql, "from tokens"),
        (partial(tea.perplexity, "model"), "tea"),
    ]:
        with pytest.raises(LmsqlError, match=r'get_context\("spawn"\)'):
            forked(call, [argument])


def test_a_workers_error_reaches_the_parent(tea, model):
    with pytest.raises(UsageError, match="one string"):
        forked(model.score, [7])
    (path,) = tea.path.glob("data/*/index_2*")
    with path.open("rb+") as file:
        file.write(b"damaged!")
    with pytest.raises(LmsqlError, match=path.name):
        forked(model.score, TEXTS)


PROGRAM = f"""
import multiprocessing, sys
import lmsql, polars

def count(path):
    try:
        return lmsql.connect(path).count("tea", "tea")["count"].item()
    except lmsql.LmsqlError as error:
        return "spawn" in str(error)

for _ in range(2):
    with multiprocessing.get_context("fork").Pool(1) as pool:
        print(pool.apply_async(count, sys.argv[1:]).get({PATIENCE}))
    polars.LazyFrame({{"a": range(1000)}}).group_by("a").len().collect()
"""


@pytest.mark.slow
def test_commands_run_in_a_fork_until_the_parent_has_used_polars(tea):
    ran = subprocess.run([sys.executable, "-c", PROGRAM, tea.path], capture_output=True, text=True)
    assert ran.stdout.split() == [str(tea.count("tea", "tea")["count"].item()), "True"], ran.stderr
