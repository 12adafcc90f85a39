"""Inputs made once from the data folder, and kept in the cache."""

import json
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.errors import BenchmarkError
from benchmarks.harness import Settings
from benchmarks.processes import Command, lmsql, run

_HOLD_OUT_EVERY = 10
_DOCUMENT_WORDS = 100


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
        with _tokenized(settings, volumes(settings.data, count)) as sentences:
            _hold_out(sentences, sentences.with_name("parts"))
            sentences.with_name("parts").rename(home)
    return HeldOut(home / "train.txt", home / "test.txt")


def tokenized_volume(settings: Settings, number: int) -> Path:
    """One whole volume, a sentence a line."""
    path = settings.cache / f"volume-{number}.txt"
    if not path.exists():
        with _tokenized(settings, [_volume(settings.data, number)]) as sentences:
            sentences.rename(path)
    return path


def short_documents(settings: Settings, numbers: Sequence[int] = (2,)) -> Path:
    """Volumes as JSON Lines of `id`, `source` and `text`, like a crawl: 10M tokens a volume.

    A document has about 100 tokens with spaces between, and a sentence a line.
    """
    path = settings.cache / f"documents-{'-'.join(map(str, numbers))}.jsonl"
    if not path.exists():
        draft = path.with_suffix(".part")
        texts = ((n, text) for n in numbers for text in _documents(tokenized_volume(settings, n)))
        with draft.open("w", encoding="utf-8") as file:
            for id_, (number, text) in enumerate(texts, 1):
                record = {"id": id_, "source": f"volume-{number}", "text": text}
                print(json.dumps(record, ensure_ascii=False), file=file)
        draft.rename(path)
    return path


def _documents(sentences: Path) -> Iterator[str]:
    held, words = [], 0
    with sentences.open(encoding="utf-8", newline="\n") as lines:
        for line in lines:
            held.append(line)
            if (words := words + line.count(" ") + 1) >= _DOCUMENT_WORDS:
                yield "".join(held).rstrip("\n")
                held, words = [], 0


@contextmanager
def _tokenized(settings: Settings, sources: list[Path]) -> Iterator[Path]:
    print(f"Tokenizing {', '.join(each.name for each in sources)}, once.", file=sys.stderr)
    with TemporaryDirectory(prefix="input-", dir=settings.cache) as name:
        run(lmsql("add", "library", *sources), Path(name))
        run(lmsql("export", "library", "sentences.txt"), Path(name))
        yield Path(name, "sentences.txt")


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
