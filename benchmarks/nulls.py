"""How often random sides get a verdict: `python -m benchmarks.nulls DATA [DRAWS]`.

Every keyword or finding between them is false. Each shape draws from one stored corpus, whose
counts are derived once, and no kind of verdict should appear in more than 8% of its draws.
"""

import random
import sys
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

import polars as pl

import lmsql
from benchmarks.inputs import volumes

DRAWS, MOST = 200, 0.08
CHAPTERS, CHAPTER_CHARACTERS = 8, 6000
# A corpus; how many of its works go to each side; and how many of the first side's make a sample.
SHAPES = {
    "equal sides": ("chapters", 58, 59, 1),
    "10 against 107": ("chapters", 10, 107, 1),
    "long against short": ("chapters", 60, 57, 6),
    "books by chapters, 12 against 12": ("books", 12, 12, 1),
    "books by chapters, 5 against 5": ("books", 5, 5, 1),
}
OPENINGS = (
    "The words most",
    "Sentences are",
    "The vocabulary",
    "Speech",
    "The commonest",
    "A model",
)


def store(db: lmsql.Warehouse, data: Path) -> dict[str, int]:
    """Monte Cristo's chapters, and the openings of a volume's books. Returns how many of each."""
    db.add("novel", data / "books" / "monte-cristo.txt", chapters=True)
    chapters = db.sql("select chapter - 1 as work, text from documents where chapter > 0")
    db.add("chapters", chapters.sort("work"))
    books = pl.read_ndjson(volumes(data, 1)[0])["text"]
    pieces = [
        (f"{work}#{k}", work, book[k * CHAPTER_CHARACTERS : (k + 1) * CHAPTER_CHARACTERS])
        for work, book in enumerate(books)
        for k in range(CHAPTERS)
    ]
    db.add("books", pl.DataFrame(pieces, ["id", "work", "text"], orient="row"))
    for name in ("chapters", "books"):
        db.index(name)
    return {"chapters": chapters.height, "books": books.len()}


def main(data: Path, draws: int, scratch: Path) -> int:
    db = lmsql.connect(scratch / "warehouse")
    works, worst = store(db, data), 0
    for shape, (corpus, first, second, joined) in SHAPES.items():
        said: Counter[str] = Counter()
        for seed in range(draws):
            drawn = random.Random(seed).sample(range(works[corpus]), first + second)
            place = f"(list_position({drawn}, work) - 1)"
            sample = f"if({place} < {first}, {place} // {joined}, {place})"
            findings = db.compare(
                corpus,
                group_by=f"{place} < {first}",
                sample_by=sample if joined > 1 else None,
                section="findings",
            )["findings"]["finding"]
            said.update(each for each in OPENINGS if findings.str.starts_with(each).any())
        print(f"{shape}: {dict(said) or 'no verdict'} in {draws} draws", flush=True)
        worst = max([worst, *said.values()])
    return int(worst > MOST * draws)


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        sys.exit(main(Path(sys.argv[1]), int(sys.argv[2]) if sys.argv[2:] else DRAWS, Path(folder)))
