"""distilgpt2 through lmsql, against a script that calls `transformers` itself."""

import json
import sys
from pathlib import Path

from benchmarks.harness import Answer, Benchmark, Settings, Side
from benchmarks.inputs import novel
from benchmarks.processes import lmsql

NAME = "distilbert/distilgpt2"
SENTENCES = 300
_SCRIPT = Path(__file__).with_name("transformers_script.py")


def prepare(settings: Settings) -> list[Benchmark]:
    text = settings.cache / f"neural-{SENTENCES}.txt"
    lines = novel(settings, "test").read_text(encoding="utf-8").splitlines(keepends=True)
    text.write_text("".join(lines[:SENTENCES]), encoding="utf-8")
    # The import leaves the model in the hub's cache, where the script finds it.
    setup = [lmsql("import", "gpt", f"hf:{NAME}", "--segment", "line")]
    score = lmsql("score", "gpt", text, "--by", "token", "--format", "json")
    benchmark = Benchmark(
        f"The probability of each token in {SENTENCES} sentences of Monte Cristo, by distilgpt2",
        ours=Side("lmsql", {"score": score}, _probabilities, setup),
        peer=Side("transformers", {"score": [sys.executable, _SCRIPT, NAME, text]}, _probabilities),
        # On a probability, this is 1e-4 on its natural logarithm.
        tolerance=1e-4,
        at_most=1.2,
    )
    return [benchmark]


def _probabilities(output: str) -> Answer:
    return {str(place): row["probability"] for place, row in enumerate(json.loads(output))}
