"""How often each way of classifying finds the author: python -m benchmarks.attribution DATA."""

import argparse
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import lmsql

METHODS: dict[str, dict[str, Any]] = {
    "naive Bayes": {},
    "--vocabulary-size 200": {"vocabulary_size": 200},
    "--method delta": {"method": "delta"},
    "--measure burrows": {"method": "delta", "measure": "burrows"},
}
_UNDISPUTED = "author in ('hamilton', 'madison', 'jay')"
_PROLIFIC = "select {} from documents where corpus = 'c' group by author having count(*) >= 3"


def tried(db: lmsql.Warehouse, held_out: str, known: str) -> Counter[str]:
    db.subset("c", "held", where=held_out, replace=True)
    db.subset("c", "rest", where=f"not ({held_out}) and {known}", replace=True)
    right: Counter[str] = Counter()
    for name, options in METHODS.items():
        correct = db.classify("c:held", train="c:rest", label="author", **options)["correct"]
        right[name], right["of"] = int(correct.sum()), len(correct)
    return right


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.attribution", description=__doc__)
    parser.add_argument("data", type=Path, help="the folder with federalist.csv and library/")
    data = parser.parse_args().data
    with TemporaryDirectory() as folder:
        db, books, papers = lmsql.connect(folder), Counter[str](), Counter[str]()
        for volume in sorted((data / "library").glob("volume-*")):
            db.add("c", volume, replace=True)
            last, authors = _PROLIFIC.format("max(document)"), _PROLIFIC.format("author")
            books += tried(db, f"document in ({last})", f"author in ({authors})")
            print(volume.name, dict(books), flush=True)
        db.add("c", data / "federalist.csv", replace=True)
        for fold in range(10):
            papers += tried(db, f"document % 10 = {fold} and {_UNDISPUTED}", _UNDISPUTED)
        print("Federalist Papers", dict(papers))


if __name__ == "__main__":
    main()
