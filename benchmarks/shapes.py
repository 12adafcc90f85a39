"""The main job on more text, and on awkward text, against the same job on ordinary text."""

import itertools
import json
from collections.abc import Callable, Iterator
from pathlib import Path

from benchmarks.harness import Benchmark, Settings, Side
from benchmarks.inputs import HeldOut, tokenized_library
from benchmarks.perplexity import lmsql_side

Lines = Iterator[str]


def large_and_small(settings: Settings) -> tuple[HeldOut, HeldOut]:
    """About 50M tokens, and a tenth of them."""
    large = tokenized_library(settings, 5)
    return large, _rewritten(large, "tenth.txt", lambda lines: itertools.islice(lines, 0, None, 10))


def scaling(settings: Settings) -> list[Benchmark]:
    large, small = large_and_small(settings)
    return [
        Benchmark(
            "The main job on five volumes, against a tenth of them, both with a limit of 1GB",
            lmsql_side(large, "five volumes", memory_limit="1GB"),
            lmsql_side(small, "a tenth", memory_limit="1GB"),
            tolerance=None,
            at_most=12.5,
            peak_bytes_under=1_500_000_000,
        )
    ]


def awkward(settings: Settings) -> list[Benchmark]:
    """Each shape has as many tokens as the ordinary text beside it."""
    text = tokenized_library(settings, 1)
    books = lmsql_side(_rewritten(text, "books.jsonl", _books), "books")
    ninth = _rewritten(text, "ninth.txt", lambda lines: itertools.islice(lines, 0, None, 9))
    letters = _rewritten(text, "letters.txt", _as_many_characters)
    shapes: list[tuple[Side, Side]] = [
        (lmsql_side(_rewritten(text, "rows.jsonl", _one_line_documents), "1M documents"), books),
        (lmsql_side(text, "one document"), books),
        (
            lmsql_side(_rewritten(ninth, "line.txt", _one_line), "one line"),
            lmsql_side(ninth, "lines"),
        ),
        (lmsql_side(_rewritten(text, "types.txt", _many_types), "2M types"), books),
        (lmsql_side(letters, "characters, 8", tokenizer="characters", order="8"), books),
    ]
    return [
        Benchmark(f"An awkward shape: {shape.name}", shape, usual, tolerance=None, at_most=2)
        for shape, usual in shapes
    ]


def _rewritten(text: HeldOut, name: str, change: Callable[[Lines], Lines]) -> HeldOut:
    def rewrite(source: Path) -> Path:
        target = source.with_name(f"{source.stem}-{name}")
        if not target.exists():
            draft = target.with_suffix(".part")
            with source.open(encoding="utf-8") as lines, draft.open("w", encoding="utf-8") as file:
                file.writelines(change(lines))
            draft.rename(target)
        return target

    return HeldOut(rewrite(text.train), rewrite(text.test))


def _books(lines: Lines) -> Lines:
    while book := "".join(itertools.islice(lines, 4000)):
        yield json.dumps({"text": book}) + "\n"


def _one_line_documents(lines: Lines) -> Lines:
    tokens = (token for line in lines for token in line.split())
    while row := " ".join(itertools.islice(tokens, 9)):
        yield json.dumps({"text": row}) + "\n"


def _one_line(lines: Lines) -> Lines:
    return (line.replace("\n", " ") for line in lines)


def _many_types(lines: Lines) -> Lines:
    """Two tokens in nine get a number of their own."""
    numbers = itertools.count()
    for line in lines:
        numbered = zip(line.split(), numbers, strict=False)
        yield " ".join(f"{word}{at}" if at % 9 < 2 else word for word, at in numbered) + "\n"


def _as_many_characters(lines: Lines) -> Lines:
    owed = 0
    for line in lines:
        owed += line.count(" ") + 1
        if owed > 0:
            owed -= len(line) - 1
            yield line
