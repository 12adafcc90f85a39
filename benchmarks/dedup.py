"""`dedup` against datasketch's MinHash LSH, each from the file to pairs that are checked exactly.

The counts differ a little: datasketch's bands are set to miss many pairs near the threshold.
Also ten times the copies of one page, and ten times the pages of one template.
"""

import json
import random
from pathlib import Path

from benchmarks.environments import peer_python
from benchmarks.harness import Answer, Benchmark, Settings, Side
from benchmarks.inputs import short_documents
from benchmarks.processes import lmsql

VERSION = "2.0.0"
THRESHOLD = "0.8"
COPIED_SHARE = 0.05
PAGE_WORDS = 150


def prepare(settings: Settings) -> list[Benchmark]:
    crawl = _with_copies(settings)
    ours = lmsql("dedup", crawl, "--threshold", THRESHOLD, "--format", "json")
    python = peer_python(settings.cache, "datasketch", VERSION)
    script = Path(__file__).with_name("datasketch_script.py")
    benchmark = Benchmark(
        "Near copies among short documents of about 10M tokens",
        ours=Side("lmsql", {"dedup": ours}, _copies),
        peer=Side("datasketch", {"dedup": [python, "-I", script, THRESHOLD, crawl]}, _copies),
        tolerance=None,
        at_most=0.5,
        peak_bytes_under=2_000_000_000,
    )
    growth = [
        Benchmark(job, _crowd(settings, 100_000, own), _crowd(settings, 10_000, own), None, 12)
        for job, own in (("Copies of one page", 0), ("Pages of one template", 10))
    ]
    return [benchmark, *growth]


def _crowd(settings: Settings, count: int, own_words: int) -> Side:
    """Documents that have the same words, and then some of their own."""
    path = settings.cache / f"crowd-{count}-{own_words}.jsonl"
    if not path.exists():
        draw = random.Random(0)

        def words(length: int) -> list[str]:
            return [f"w{draw.randrange(5000)}" for _ in range(length)]

        page = words(PAGE_WORDS)
        texts = (" ".join(page + words(own_words)) for _ in range(count))
        path.write_text("\n".join(json.dumps({"text": text}) for text in texts))
    return Side(f"{count:,} pages", {"dedup": lmsql("dedup", path, "--format", "json")}, _copies)


def _copies(output: str) -> Answer:
    rows = json.loads(output)
    return {"copies": len(rows), "above 0.9": sum(row["similarity"] > 0.9 for row in rows)}


def _with_copies(settings: Settings) -> Path:
    """The documents, and then copies of some of them, with up to two words changed."""
    path = settings.cache / "documents-with-copies.jsonl"
    if not path.exists():
        draw = random.Random(0)
        lines = short_documents(settings).read_bytes().splitlines()
        for line in draw.sample(lines, int(len(lines) * COPIED_SHARE)):
            record = json.loads(line)
            words = record["text"].split(" ")
            for _ in range(draw.randint(0, 2)):
                words[draw.randrange(len(words))] = "changed"
            copy = record | {"id": len(lines) + 1, "text": " ".join(words)}
            lines.append(json.dumps(copy).encode())
        path.write_bytes(b"\n".join(lines))
    return path
