"""Loading raw books: one volume against only finding its tokens, five against one, and a crawl."""

import gzip
import json
import sys
import uuid
from pathlib import Path

from benchmarks.harness import Answer, Benchmark, Settings, Side
from benchmarks.inputs import short_documents, volumes
from benchmarks.processes import lmsql


def prepare(settings: Settings) -> list[Benchmark]:
    library = volumes(settings.data, 5)
    one = _adding("add one volume", library[:1])
    script = [Path(sys.executable), Path(__file__).with_name("extract_script.py"), library[0]]
    return [
        Benchmark(
            "Load a raw volume, against one Series.str.extract_all with the word pattern",
            ours=one,
            peer=Side("extract_all", {"extract_all": script}, json.loads, times_itself=True),
            tolerance=None,
            at_most=8,
        ),
        Benchmark(
            "Load five raw volumes, against one",
            ours=_adding("add five volumes", library),
            peer=one,
            tolerance=None,
            at_most=6,
            peak_bytes_under=10**9,
        ),
    ]


def crawl(settings: Settings) -> list[Benchmark]:
    """The pages are short, where a record's header costs the most."""
    pages = short_documents(settings)
    wet, lines = pages.with_suffix(".warc.wet.gz"), pages.with_suffix(".jsonl.gz")
    longer = pages.with_suffix(".ten-times.warc.wet.gz")
    if not longer.exists():
        texts = [json.loads(line)["text"] for line in pages.read_bytes().splitlines()]
        rows = "".join(json.dumps({"text": text}, ensure_ascii=False) + "\n" for text in texts)
        lines.write_bytes(gzip.compress(rows.encode(), 3))
        records = b"".join(gzip.compress(_record(*each), 3) for each in enumerate(texts))
        wet.write_bytes(records)
        longer.write_bytes(records * 10)
    once = _adding("add 10M as WET", [wet])
    job = "Load a WET file, gzipped by record, against its text as gzipped JSON Lines"
    return [
        Benchmark(job, once, _adding("add 10M as JSON Lines", [lines]), at_most=2),
        Benchmark(
            "The memory for the same WET records ten times over, against once",
            ours=_adding("add 100M as WET", [longer]),
            peer=once,
            tolerance=None,
        ),
    ]


def _record(number: int, text: str) -> bytes:
    head = [
        "WARC/1.0",
        "WARC-Type: conversion",
        f"WARC-Target-URI: https://books.example/{number}",
        "WARC-Date: 2024-01-31T09:30:00Z",
        f"WARC-Record-ID: <urn:uuid:{uuid.uuid5(uuid.NAMESPACE_URL, str(number))}>",
        "Content-Type: text/plain",
        f"Content-Length: {len(text.encode())}",
    ]
    return "\r\n".join([*head, "", text, "", ""]).encode()


def _adding(name: str, sources: list[Path]) -> Side:
    return Side(name, {"add": lmsql("add", "library", *sources, "--format", "json")}, _sizes)


def _sizes(output: str) -> Answer:
    (row,) = json.loads(output)
    return {key: row[key] for key in ("documents", "tokens")}
