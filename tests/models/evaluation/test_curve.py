import pytest

TRAIN, DEV = "frankenstein:train", "frankenstein:dev"


@pytest.fixture
def texts(tea, lines):
    lines("held", "we like soup\nwe like jam\n")
    return tea


def test_a_small_lambda_overfits_from_bigrams_up(books):
    found = books.curve(TRAIN, dev=DEV, smoothing="add-lambda", lambda_=0.001)
    assert found["value"].to_list() == [1, 2, 3, 4, 5]
    assert found["train_perplexity"][1:].is_sorted(descending=True)
    assert found["dev_perplexity"][1:].is_sorted()


@pytest.mark.parametrize(
    ("asked", "trained"),
    [
        ({"values": "2-3"}, {"order": 2}),
        ({"by": "lambda", "values": [0.5, 2]}, {"smoothing": "add-lambda", "lambda_": 0.5}),
        ({"by": "size", "values": 100}, {}),
    ],
)
def test_a_point_is_the_known_perplexity_of_that_model(texts, asked, trained):
    texts.train("model", "tea", **trained)
    expected = texts.perplexity("model", "tea", "held")["perplexity_known"].to_list()
    assert texts.curve("tea", dev="held", **asked).row(0)[1:] == pytest.approx(expected)


def test_every_size_has_the_whole_vocabulary(texts):
    # So large a lambda leaves the uniform distribution, whose perplexity is V.
    found = texts.curve("tea", dev="held", by="size", smoothing="add-lambda", lambda_=1e12)
    assert found["dev_perplexity"].to_list() == pytest.approx([12, 12, 12])


def test_samples_are_nested_and_seeded(db, lines):
    # A sample's size in binary spells out which sentences it has.
    lines("powers", "".join("a " * 2**power + "\n" for power in range(8)))
    lines("held", "a a a\n")

    def sizes(seed):
        found = db.curve("powers", dev="held", by="size", values="25,50,75", order=1, seed=seed)
        return found["value"].to_list()

    small, middle, large = sizes(0)
    assert (small & middle, middle & large) == (small, middle)
    assert sizes(0) == [small, middle, large] != sizes(1)


def test_the_plot_follows_only_a_plain_table(cli, texts):
    command = ("curve", "tea", "--dev", "held", "--order", "3")
    rows = cli(*command, "--format", "json").json
    best = min(rows, key=lambda row: row["dev_perplexity"])
    printed = cli(*command).out
    assert f"Dev is lowest at order {best['value']}" in printed
    assert "○ train" in printed
    assert "\x1b" not in printed


@pytest.mark.parametrize("options", ["--by size", "--by lambda", "--smoothing mle", "--order 1"])
def test_a_chart_names_both_lines(cli, texts, tmp_path, options):
    command = ("curve", "tea", "--dev", "held", *options.split())
    assert cli(*command).code == cli(*command, "--output", tmp_path / "curve.svg").code == 0
    drawn = (tmp_path / "curve.svg").read_text()
    assert ">train<" in drawn
    assert ">dev<" in drawn


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--by lambda --smoothing katz", "no lambda"),
        ("--by lambda --lambda 1", "--values"),
        ("--by size --values 0,200", "percentages"),
        ("--values 0.5", "orders"),
        ("--smoothing stupid-backoff", "no perplexity"),
    ],
)
def test_wrong_usage_names_its_cause(cli, texts, options, cause):
    ran = cli("curve", "tea", "--dev", "held", *options.split())
    assert ran.code == 2
    assert cause in ran.err


def test_dev_text_that_was_trained_on_warns_once_and_names_no_model(texts, caplog):
    texts.curve("tea", dev="tea", values="1,2", smoothing="jelinek-mercer")
    assert caplog.text.count("was trained on") == caplog.text.count("The model was trained") == 1
