"""Each documented limit at its real value, in a process with little memory and CPU time."""

import gzip
import io
import json
import os
import random
import shlex
import socket
import zipfile
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from threading import Thread

import polars as pl
import pytest
from programs import THOROUGH, assert_refused, files, run

from lmsql.readers.sources.archives import COMPRESSIONS

MIB = 1 << 20
CAPS = """
import os, resource
resource.setrlimit(resource.RLIMIT_DATA, (1536 << 20, 1536 << 20))
resource.setrlimit(resource.RLIMIT_CPU, (30, 30))
# Each thread's stack counts as data, so a machine with many cores would need a higher cap.
os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:2])
"""
huge = pytest.mark.skipif(not THOROUGH, reason="LMSQL_THOROUGH is not set")
pytestmark = [
    pytest.mark.skipif(not hasattr(os, "sched_setaffinity"), reason="The caps are Linux's"),
    pytest.mark.slow,
]


@pytest.fixture
def refused(tea, tmp_path):
    """Run a command line under the caps. It must fail with this message, and change nothing."""

    def refused(line, message, **variables):
        before = files(tea.path)
        (scratch := tmp_path / "scratch").mkdir()
        env = {**os.environ, "TMPDIR": str(scratch), **variables}
        assert_refused(run(tea, *shlex.split(line), prelude=CAPS, cwd=tmp_path, env=env), message)
        assert stored(files(tea.path)) == stored(before)
        assert not stored(files(scratch))

    return refused


def stored(contents):
    return {path: content for path, content in contents.items() if content}


def zipped(members, size=0):
    """An archive of members given in blocks, padded in front to `size` bytes."""
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, blocks in members.items():
            with archive.open(name, "w", force_zip64=True) as member:
                member.writelines(blocks)
    return packed.getvalue().rjust(size)


def letters(count):
    """So many, in blocks."""
    return [b"a" * MIB] * (count // MIB) + [b"a" * (count % MIB)]


def nested(depth):
    return zipped({"a.zip": [nested(depth - 1)]} if depth > 1 else {"a.txt": [b"Tea"]})


def joined(template, count, separator="\n"):
    return separator.join(template.format(n) for n in range(1, count + 1)).encode()


def entities(levels):
    """XML in which each entity stands for ten of the one before."""
    declared = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(levels))
    return f'<!DOCTYPE a [<!ENTITY e0 "Tea">{declared}]><a>&e{levels};</a>'.encode()


def parquet(columns):
    packed = io.BytesIO()
    pl.DataFrame({f"c{n}": ["Tea"] for n in range(columns)}).write_parquet(packed)
    return packed.getvalue()


def slowly_packed(mebibytes):
    """Zstandard frames that expand about 250 times."""
    block = random.Random(0).randbytes(4096).ljust(MIB)
    zstd = import_module(COMPRESSIONS[".zst"])
    return [zstd.compress(block)] * mebibytes + [zstd.compress(b"a")]


def case(line, blocks, message, marks=()):
    """The last word of the command line is a file, and `blocks()` is what it holds."""
    return pytest.param(line, blocks, message, marks=marks, id=line)


EXPANDS, WHOLE = "more than 500 times", "more than 128 MiB"
LONG, WIDE = "longer than 100,000,000 characters", "more than 2,000 columns"
WARC = b"WARC/1.0\r\nWARC-Type: conversion\r\nContent-Length: 134217729\r\n\r\n"
LINES = [b"a" * MIB + b"\n"] * 129
FILES = [
    case("add a a.txt.gz", lambda: [gzip.compress(b"a" * (64 * MIB + 1))], EXPANDS),
    case("add a a.zip", lambda: [zipped({"a": letters(500 * 140_000 + 1)}, 140_000)], EXPANDS),
    case("add a a.xlsx", lambda: [zipped({"a": letters(64 * MIB + 1)})], EXPANDS),
    case("import a a.arpa.gz", lambda: [gzip.compress(b"a" * (64 * MIB + 1))], EXPANDS),
    case("add a nested.zip", lambda: [nested(4)], "more than 3 deep"),
    case("add a a.html", lambda: [b"<html><body>", b"<div>" * 1999], "more than 2,000 deep"),
    case("add a deep.xml", lambda: [b"<a>" * 2001, b"</a>" * 2001], "more than 2,000 deep"),
    case("add a deeper.xml", lambda: [b"<a>" * 100_000], "more than 2,000 deep"),
    case("add a deep.rtf", lambda: [b"{\\rtf1", b"{" * 2000], "more than 2,000 deep"),
    case("add a entities.xml", lambda: [entities(10)], "more than 5 times"),
    case("add a a.xml", lambda: letters(128 * MIB + 1), WHOLE, huge),
    case("add a a.rtf", lambda: letters(128 * MIB + 1), WHOLE, huge),
    case("add a a.srt", lambda: letters(128 * MIB + 1), WHOLE, huge),
    case(
        "add a a.odt", lambda: [zipped({"content.xml": letters(128 * MIB + 1)}, MIB)], WHOLE, huge
    ),
    case("add a a.vrt", lambda: letters(100_000_001), LONG, huge),
    case("add a wide.vrt", lambda: [b"<text ", joined('c{}="a"', 2001, " "), b">"], WIDE),
    case("add a a.cha", lambda: letters(128 * MIB + 1), WHOLE, huge),
    case("add a --input-format transcript talk.txt", lambda: letters(128 * MIB + 1), WHOLE, huge),
    case("add a a.warc", lambda: [WARC, *letters(128 * MIB + 1)], WHOLE, huge),
    case("add a a.nexis", lambda: [b"1 of 2 DOCUMENTS\n\n", *LINES], WHOLE, huge),
    case("add a a.wikiextractor", lambda: [b'<doc id="1" title="A">\n', *LINES], WHOLE, huge),
    case("add a a.whatsapp", lambda: [b"1/2/23, 9:01 - Ann: Tea\n", *LINES], WHOLE, huge),
    case("add a line.whatsapp", lambda: letters(100_000_001), LONG, huge),
    case("add a a.tagged", lambda: letters(100_000_001), LONG, huge),
    case(
        "add a - --tokenizer hf:tokenizer.json", lambda: letters(100 * MIB + 1), "over 100 MB", huge
    ),
    case(
        "measure tea --dictionary terms.csv",
        lambda: [b"category,term\n", joined("tea,a{}", 500_001)],
        "over 500,000 terms",
        huge,
    ),
    case("add a a.md", lambda: letters(128 * MIB + 1), WHOLE),
    case("add a --chapters a.txt", lambda: letters(128 * MIB + 1), WHOLE, huge),
    case("add a a.docx", lambda: [zipped({"a.xml": letters(128 * MIB + 1)}, MIB)], WHOLE, huge),
    case("add a a.pdf.zst", lambda: slowly_packed(8 * 1024), "more than 8 GiB", huge),
    case(
        "add a large.xlsx",
        lambda: [zipped({"a": letters(2048 * MIB + 1)}, 5 * MIB)],
        "more than 2 GiB",
        huge,
    ),
    case("add a a.jsonl", lambda: letters(100_000_001), LONG),
    case("add a a.conllu", lambda: letters(100_000_001), LONG, huge),
    case("metrics spans a.conll", lambda: letters(100_000_001), LONG, huge),
    case("import a a.arpa", lambda: letters(100_000_001), LONG),
    case(
        "add a cell.csv",
        lambda: [b'text\n"', *[b"a" * 999 + b"\n"] * 100_000, b'a"\n'],
        LONG,
        huge,
    ),
    case("add a a.json", lambda: letters(200_000_001), "longer than 200,000,000", huge),
    case("add a deep.json", lambda: [b"[" * 100_000], "nested too deeply"),
    case("add a wide.csv", lambda: [joined("c{}", 2001, ",")], WIDE),
    case("add a wider.csv", lambda: [joined("c{}", 1_000_000, ",")], WIDE, huge),
    case("add a wide.jsonl", lambda: [joined('{{"c{}": "Tea"}}', 2001)], WIDE),
    case("add a wide.parquet", lambda: [parquet(2001)], WIDE),
    case("add a - --phrases many.txt", lambda: [joined("a {}", 100_001)], "over 100,000 lines"),
    case("add a - --phrases long.txt", lambda: letters(201), "over 200 characters"),
    case("import a deep.arpa", lambda: [b"\\data\\\n", joined("ngram {}=1", 11)], "up to 10"),
    case("metrics edit-distance a.txt a.txt", lambda: [b"a " * 200_001], "than 200,000 words"),
    case(
        "compare --group-by kind groups.csv",
        lambda: [b"text,kind\n", joined("Tea,k{}", 13)],
        "2 to 12 groups",
    ),
    case(
        "classify tea --label kind --train labels.csv",
        lambda: [b"text,kind\n", joined("Tea,k{}", 51)],
        "the limit is 50",
    ),
]


@pytest.mark.parametrize(("line", "blocks", "message"), FILES)
def test_a_file_just_past_a_limit_is_refused(refused, tmp_path, line, blocks, message):
    path = tmp_path / line.split()[-1].removeprefix("hf:")
    with path.open("wb") as file:
        file.writelines(blocks())
    try:
        refused(line, message)
    finally:
        path.unlink()


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("from range(1048576)", "1,048,575"),
        ("select repeat('a', 32768)", "32,767"),
        pytest.param(f"select {joined('1', 16_385, ',').decode()}", "16,384", marks=huge),
    ],
    ids=["rows", "characters", "columns"],
)
def test_a_result_too_large_for_a_workbook_is_refused(refused, tmp_path, query, message):
    refused(f'sql "{query}" --output a.xlsx', message)
    assert not list(tmp_path.glob("*a.xlsx*"))


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        ([b"HTTP/1.0 200 OK\r\n\r\n", *letters(256 * MIB + 1)], "larger than 256 MiB"),
        pytest.param([], "timed out", marks=huge),
    ],
    ids=["large", "silent"],
)
def test_a_download_past_a_limit_is_given_up(refused, answer, message):
    def serve():
        with suppress(OSError), server.accept()[0] as client:
            for block in answer:
                client.sendall(block)
            while client.recv(MIB):
                pass

    with socket.create_server(("127.0.0.1", 0)) as server:
        Thread(target=serve, daemon=True).start()
        mirror = f"http://127.0.0.1:{server.getsockname()[1]}"
        refused("add a gutenberg:84", message, LMSQL_GUTENBERG_MIRROR=mirror, no_proxy="*")
    assert not stored(files(Path(os.environ["LMSQL_CACHE"])))


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.csv", lambda: "sep=," + "\t" * 1_000_000 + "x"),
        ("a.conllu", lambda: joined("{}\t" + "tea" * 30 + "\t_" * 8, 200_000).decode() + "\nx"),
    ],
    ids=["spaces after sep=", "one long sentence"],
)
def test_a_long_run_does_not_use_up_the_cpu_time(refused, file, name, text):
    file(text(), name)
    refused(f"add a {name} --encoding utf-8", "Cannot read")


# The check leaves room for two columns besides the 50.
CONDITIONS = joined('"w{}"', 53, " ").decode()
OPTIONS = {
    f"train {'a' * 101} tea": "up to 100 letters",
    "train a tea --order 11": "from 1 to 10",
    "tune a tea --dev tea --order 2-11": "from 1 to 10",
    "ngrams tea -n 11": "from 1 to 10",
    "ngrams tea --threads 1025": "from 1 to 1024",
    f"ngrams tea --top {2**62}": "--top must be",
    "overlap tea --against tea -n 51": "from 2 to 50",
    f"concordance tea '{'we ' * 51}'": "50 or fewer",
    "concordance tea we --width 1000001": "from 0 to 1,000,000",
    "collocates tea we --window 51": "from 1 to 50",
    "generate model --count 100001": "from 1 to 100,000",
    "generate model --max-tokens 10001": "from 1 to 10,000",
    "generate model --temperature 1000.1": "from 0 to 1,000",
    f"tune a tea --dev tea --lambda {joined('{}', 201, ',').decode()}": "from 1 to 200 values",
    "compare" + " tea" * 13: "at most 12 texts",
    "add a - --tokenizer bpe:1000001": "1,000,000",
    "trends tea we --bins 10001": "10,000",
    "trends tea we --output a.svg --size 5001x100px": "at most 5,000px",
    f"trends tea {joined('w{}', 201, ' ').decode()}": "up to 200 terms",
    "topics tea --count 201": "from 2 to 200",
    "cluster tea --words 5001": "5,000",
    f"count tea --cql {'a' * 10_001}": "10,000 or fewer",
    f"count tea --cql '{CONDITIONS}'": "over 50",
    "count tea --cql '[]{201}'": "over 200 tokens",
    f"count tea --cql '[{'!' * 31}word=\"we\"]'": "more than 30 deep",
}
# Of `rows`, which has 5,001 documents, and of `long`, which is one sentence of 2,001 tokens.
QUESTIONS = {
    "dedup rows --where 'n <= 101' --group-by n": "up to 100 groups",
    "overlap rows --against tea --where 'n <= 101' --group-by n": "up to 100 groups",
    "keywords rows --where 'n <= 1001' --group-by n": "2 to 1,000 groups",
    "similar rows tea --group-by 'n % 51'": "2 to 50 groups",
    "trends rows --where 'n <= 201' --group-by n": "up to 200 groups",
    "trends rows tea --where 'n <= 11' --group-by n --bins 9091": "the limit is 100,000",
    f"trends tea {joined('w{}', 25, ' ').decode()} --output a.svg": "up to 24 terms",
    "cluster rows": "up to 5,000",
    "classify tea --train rows --label n --method delta": "the limit is 5,000",
    "count long --cql '\"tea\"+'": "the limit of 2,000",
    "count tea --list patterns.txt": "up to 200",
    "measure tea --dictionary categories.csv": "up to 200 categories",
}
EACH_LINE = """
import contextlib, io, json, shlex, sys
from lmsql.cli.main import exit_code
for line in sys.argv[1:]:
    with contextlib.redirect_stderr(io.StringIO()) as said:
        code = exit_code([*shlex.split(line), *["--output", "a.csv"] * ("--output" not in line)])
    print(json.dumps([code, said.getvalue()]))
sys.exit()
"""


def refusals(db, messages, folder):
    """The exit codes of lines that must each fail with their message, and change nothing."""
    before = files(db.path)
    ran = run(db, *messages, prelude=CAPS + EACH_LINE, cwd=folder)
    assert ran.returncode == 0, ran.stderr
    codes, said = zip(*map(json.loads, ran.stdout.splitlines()), strict=True)
    pairs = zip(messages.items(), said, strict=True)
    assert [(line[:50], each) for (line, message), each in pairs if message not in each] == []
    assert stored(files(db.path)) == stored(before)
    return set(codes)


def test_an_option_just_past_its_limit_is_wrong_usage(tea, tmp_path):
    tea.train("model", "tea", order=2)
    assert refusals(tea, OPTIONS, tmp_path) == {2}


def test_a_question_just_past_a_limit_is_refused(tea, file, lines, tmp_path):
    tea.add(
        "rows",
        file(
            "n,text\n" + "".join(f"{n},We like tea w{n % 20}.\n" for n in range(1, 5002)),
            "rows.csv",
        ),
    )
    lines("long", "tea " * 2001)
    file(joined("w{}*", 201).decode(), "patterns.txt")
    file("category,term\n" + joined("c{},tea", 201).decode(), "categories.csv")
    assert refusals(tea, QUESTIONS, tmp_path) == {1, 2}
