"""Inputs made once from the data folder, and kept in the cache."""

import sys
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.errors import BenchmarkError
from benchmarks.harness import Settings
from benchmarks.processes import Command, lmsql, run

_HOLD_OUT_EVERY = 10


@dataclass(frozen=True)
class HeldOut:
    """Tokenized text, a sentence a line."""

    train: Path
    test: Path


def tokenized_library(settings: Settings, count: int | None = None) -> HeldOut:
    """The first volumes of the library as lmsql tokenizes them, every tenth sentence held out."""
    count = count or settings.volumes
    home = settings.cache / f"library-{count}"
    if not home.exists():
        sources = volumes(settings.data, count)
        print(f"Tokenizing the library into {home}, once.", file=sys.stderr)
        with TemporaryDirectory(prefix="input-", dir=settings.cache) as name:
            scratch = Path(name)
            run(lmsql("add", "library", *sources), scratch)
            run(lmsql("export", "library", "sentences.txt"), scratch)
            _hold_out(scratch / "sentences.txt", scratch / "parts")
            (scratch / "parts").rename(home)
    return HeldOut(home / "train.txt", home / "test.txt")


def novel(settings: Settings, part: str) -> Path:
    """The part `train`, `dev` or `test` of tokenized Monte Cristo."""
    path = settings.data / "tokenized" / f"{part}.txt"
    if not path.is_file():
        raise BenchmarkError(f"There is no {path}, with a sentence a line. Check --data.")
    return path


def add_novel(settings: Settings, *parts: str) -> list[Command]:
    """Commands that store each part under its own name."""
    return [
        lmsql("add", part, novel(settings, part), "--tokenizer", "whitespace") for part in parts
    ]


def volumes(data: Path, count: int) -> list[Path]:
    return [_volume(data, number + 1) for number in range(count)]


def _volume(data: Path, number: int) -> Path:
    path = data / "library" / f"volume-{number}.jsonl.zst"
    if not path.is_file():
        raise BenchmarkError(
            f"There is no {path}. Check --data and --volumes: a volume is JSON Lines compressed "
            'with zstd, with a book in the "text" of each line.'
        )
    return path


def _hold_out(sentences: Path, folder: Path) -> None:
    folder.mkdir()
    with (
        sentences.open("rb") as lines,
        (folder / "train.txt").open("wb") as train,
        (folder / "test.txt").open("wb") as test,
    ):
        for number, line in enumerate(lines, 1):
            (train if number % _HOLD_OUT_EVERY else test).write(line)
