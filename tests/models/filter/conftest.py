import json

import pytest

TRAINING = """We like tea. Tea, we like! We do not want cold soup, or bread.

They like soup. Do they like tea? We like bread and tea.
"""
TEXTS = [
    "We like tea.",
    "Zork blip quux fnord.",
    "They like tea. We want soup.",
    "Bread or soup we",
]


@pytest.fixture
def model(db, file):
    """A warehouse with the bigram model `model`, which has no index yet."""
    db.add("book", file(TRAINING), encoding="utf-8")
    db.train("model", "book", order=2, smoothing="witten-bell")
    return db


@pytest.fixture
def crawl(file):
    records = [{"id": 1037 + n, "source": "web", "text": text} for n, text in enumerate(TEXTS)]
    return file("".join(json.dumps(each) + "\n" for each in records), "crawl.jsonl")


@pytest.fixture
def small_batches(monkeypatch):
    monkeypatch.setattr("lmsql.readers.tables.records.BATCH_ROWS", 3)
