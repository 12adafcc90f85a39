import io
import itertools
import json
import logging
import os
import shutil
import sys
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import held_files
import pytest
from loads import load, read, shrink, told  # noqa: F401
from treebanks import conllu

import lmsql
from lmsql.cli.main import exit_code
from lmsql.tokenize.tokenizer import Words

TEA = "we like tea\ntea we like\nwe do not want cold soup or bread\n"


@pytest.fixture(scope="session")
def data():
    folder = os.environ.get("LMSQL_TEST_DATA")
    if not folder:
        pytest.skip("LMSQL_TEST_DATA does not name a folder of real books")
    return Path(folder)


@pytest.fixture(autouse=True)
def _isolated(monkeypatch, caplog, tmp_path):
    """Notices reach `caplog`, the user's own settings reach no test, and no test downloads."""
    caplog.set_level(logging.INFO, "lmsql")
    for name in ("LMSQL_WAREHOUSE", "LMSQL_MEMORY_LIMIT"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("LMSQL_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("LMSQL_GUTENBERG_MIRROR", "none")


@pytest.fixture(autouse=True)
def _held_files_if_asked():
    with held_files.enforced() if os.environ.get("LMSQL_HELD_FILES") else nullcontext():
        yield


@pytest.fixture
def db(tmp_path):
    return lmsql.connect(tmp_path / "warehouse")


@pytest.fixture
def file(tmp_path):
    """Write text to a new file, and return its path."""
    numbers = itertools.count(1)

    def write(text, name=None):
        path = tmp_path / (name or f"text-{next(numbers)}.txt")
        path.write_bytes(text.encode())
        return path

    return write


@pytest.fixture
def first_rules(monkeypatch):
    """A context in which new corpora and models get the first release's rules."""

    @contextmanager
    def context():
        with monkeypatch.context() as patch:
            patch.setattr("lmsql.readers.options.Words", partial(Words, rules=1))
            yield

    return context


@pytest.fixture
def lines(db, file):
    """Store tokenized lines as a corpus."""

    def add(name, text):
        return db.add(name, file(text), tokenizer="whitespace", encoding="utf-8", replace=True)

    return add


@pytest.fixture
def tea(db, lines):
    """A warehouse with the corpus `tea`."""
    lines("tea", TEA)
    return db


@pytest.fixture(scope="session")
def books(data, tmp_path_factory):
    """A warehouse with the two novels, split. Tests may add to it under names of their own."""
    db = lmsql.connect(tmp_path_factory.mktemp("books"))
    for name in ("frankenstein", "monte-cristo"):
        db.add(name, data / "books" / f"{name}.txt")
        db.split(name)
    return db


@pytest.fixture(scope="session")
def novel(data, tmp_path_factory):
    """A warehouse with tokenized Monte Cristo as `train`, `dev` and `test`."""
    db = lmsql.connect(tmp_path_factory.mktemp("novel"))
    for name in ("train", "dev", "test"):
        db.add(name, data / "tokenized" / f"{name}.txt", tokenizer="whitespace")
    return db


@dataclass
class Ran:
    code: int
    out: str
    err: str

    @property
    def json(self):
        assert self.code == 0, self.err
        return json.loads(self.out)


@pytest.fixture
def cli(db, capsys, monkeypatch):
    """Run a command line in this process, on the warehouse of `db`."""

    def run(*arguments, stdin=""):
        monkeypatch.setenv("LMSQL_WAREHOUSE", str(db.path))
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin.encode())))
        capsys.readouterr()
        code = exit_code([str(argument) for argument in arguments])
        return Ran(code, *capsys.readouterr())

    return run


@pytest.fixture
def small_shards(monkeypatch):
    """Cut even a tiny text into several files and shards, as a large one is."""
    monkeypatch.setattr("lmsql.corpus.shift.TOKENS_PER_SHARD", 12)
    monkeypatch.setattr("lmsql.readers.batches.BATCH_TOKENS", 5)
    monkeypatch.setattr("lmsql.readers.sources.decoding.BLOCK_BYTES", 16)


@pytest.fixture
def tagged(db, file):
    """Store sentences in the shorthand of `treebanks.conllu` as a corpus."""

    def add(name, text, **options):
        return db.add(name, file(conllu(text), f"{name}.conllu"), encoding="utf-8", **options)

    return add


@pytest.fixture(scope="session")
def pud(data, tmp_path_factory):
    """A warehouse with the English treebank as `pud`."""
    db = lmsql.connect(tmp_path_factory.mktemp("pud"))
    db.add("pud", data / "treebanks" / "en-pud.conllu")
    return db


@pytest.fixture(scope="session")
def pipeline():
    folder = os.environ.get("LMSQL_SPACY_MODEL")
    if not folder:
        pytest.skip("LMSQL_SPACY_MODEL does not name an English spaCy pipeline")
    return folder


@pytest.fixture(scope="module")
def browser():
    """Chromium, or the Firefox that LMSQL_FIREFOX names, such as firefox-esr."""
    firefox = os.environ.get("LMSQL_FIREFOX")
    if not (program := shutil.which(firefox or "chromium")):
        pytest.skip(f"{firefox or 'chromium'} is not on the PATH")
    api = pytest.importorskip("playwright.sync_api")
    with api.sync_playwright() as playwright:
        if firefox:
            yield playwright.firefox.launch(channel="moz-firefox", executable_path=program)
        else:
            yield playwright.chromium.launch(executable_path=program, args=["--disable-gpu"])
