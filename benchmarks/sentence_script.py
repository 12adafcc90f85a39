"""Scores each line of a file with one call, in lmsql or in KenLM, and times only those calls."""

import importlib
import json
import sys
import time
from pathlib import Path

name, location, text = sys.argv[1:]
library = importlib.import_module(name)
model = library.connect(location).load("model") if name == "lmsql" else library.Model(location)
lines = Path(text).read_text(encoding="utf-8").splitlines()
started = time.perf_counter()
total = sum(map(model.score, lines))
seconds = time.perf_counter() - started
print(json.dumps({"seconds": seconds, "sentences": len(lines), "log10_probability": total}))
