import pytest

from lmsql import LmsqlError

pytestmark = pytest.mark.xdist_group("neural")


@pytest.fixture
def both(net, saved):
    net.train("kn", "story", order=2, tokenizer=f"hf:{saved}")
    return net


def test_a_mixture_is_the_weighted_sum_and_outlives_its_parts(both, file):
    text = file("The ship slept on the calm sea. Zebras yawn.")
    net, kn = (both.score(name, text, by="token")["probability"] for name in ("net", "kn"))
    both.mix("mixed", "kn", "net", weights=[0.7, 0.3])
    both.drop("net")
    mixed = both.score("mixed", text, by="token")
    assert mixed["probability"].to_list() == pytest.approx((0.7 * kn + 0.3 * net).to_list())

    # The network must get all of a history, though the other model needs one token.
    history = "<BOS>The ship slept on the"
    outcomes = both.predict("mixed", after=history, top=0)
    assert outcomes["probability"].sum() == pytest.approx(1)
    next_ = mixed.filter(position=mixed["word"].index_of("Ġthe") + 2).row(0, named=True)
    found = outcomes.filter(word=next_["word"])["probability"].item()
    assert found == pytest.approx(next_["probability"], rel=1e-4)
    assert both.generate("mixed", count=2, max_tokens=3).height == 2


def test_fitted_weights_beat_both_parts_and_the_network_reads_once(both, file, caplog, monkeypatch):
    own = both.generate("net", temperature=0, max_tokens=8)["text"].item()
    dev = file(f"The keeper saw the sea.\n\n{own}")
    weights = both.mix("mixed", "net", "kn", dev=dev)["weight"]
    assert weights.sum() == pytest.approx(1)
    caplog.clear()
    from lmsql.models.neural.reader import Reader

    readings, read = [], Reader.scores
    monkeypatch.setattr(Reader, "scores", lambda *given: readings.append(1) or read(*given))
    net, kn, mixed = both.perplexity("net", "kn", "mixed", dev)["perplexity"]
    assert mixed < 0.95 * min(net, kn)
    assert len(readings) == 1
    assert caplog.text.count("starts afresh") == caplog.text.count("training data") == 1
    assert "not comparable" not in caplog.text


def test_a_model_of_other_tokens_is_neither_mixed_nor_compared_in_silence(net, caplog):
    net.train("words", "story")
    with pytest.raises(LmsqlError, match=r"predict different tokens.*export.*net.*tokenizer\.json"):
        net.mix("mixed", "net", "words")
    net.perplexity("net", "words", "story")
    assert "not comparable" in caplog.text
