import numpy as np
import pytest
from networks import Alone

NAME = "distilbert/distilgpt2"
END = 50256


@pytest.mark.slow
@pytest.mark.xdist_group("neural")
def test_distilgpt2_gives_the_log_probabilities_of_transformers_alone(db, file):
    sentences = ["The count opened the door.", "“Dantès!” cried Mercédès, in 1815 🙂", "Yes."]
    (row,) = db.import_("gpt", f"hf:{NAME}").to_dicts()
    assert (len(row["revision"]), row["parameters"], row["window"]) == (40, 81_912_576, 1024)
    alone = Alone(NAME)
    expected = np.concatenate([alone.logs([END, *alone.tokens(text), END]) for text in sentences])
    rows = db.score("gpt", file("\n".join(sentences)), by="token", segment="line")
    assert rows["probability"].log().to_list() == pytest.approx(expected.tolist(), abs=1e-4)

    (first,) = db.predict("gpt", after="The United States of", top=1).to_dicts()
    logs = alone.after(alone.tokens("The United States of"))
    assert first["word"] == "ĠAmerica"
    assert np.log(first["probability"]) == pytest.approx(logs.max(), abs=1e-4)
