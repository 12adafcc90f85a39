"""Time lmsql against its peers, as whole processes, and check that their answers agree."""

import argparse
import os
import platform
import re
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

from benchmarks import (
    billion,
    dedup,
    discovery,
    estimators,
    exploring,
    filtering,
    generation,
    grammar,
    growth,
    index,
    loading,
    measures,
    neural,
    nltk_peer,
    overlap,
    perplexity,
    questions,
    release,
    report,
    searching,
    shapes,
    spark,
    sql,
    starting,
    stored,
    tuning,
    verdicts,
    workbench,
)
from benchmarks.errors import BenchmarkError
from benchmarks.harness import DEFAULT_CACHE, Benchmark, Settings, measure
from benchmarks.processes import compile_lmsql
from benchmarks.summary import closing_table, summary
from lmsql.core.limits import usable_cores

# To add a benchmark, list here a function that prepares inputs and describes pairs of sides.
BENCHMARKS: dict[str, Callable[[Settings], Sequence[Benchmark]]] = {
    "perplexity": perplexity.prepare,
    "arpa": stored.arpa,
    "index": index.building,
    "score": index.scoring,
    "sentence": index.sentence,
    "filter": filtering.speed,
    "filter-memory": filtering.memory,
    "questions": questions.prepare,
    "release": release.perplexity,
    "release-loading": release.loading,
    "small-calls": release.small_calls,
    "predict": stored.predicting,
    "tidytext": starting.tidytext,
    "startup": starting.startup,
    "scaling": shapes.scaling,
    "shapes": shapes.awkward,
    "growth": growth.prepare,
    "estimators": estimators.prepare,
    "generate": generation.prepare,
    "neural": neural.prepare,
    "loading": loading.prepare,
    "crawl": loading.crawl,
    "tune": tuning.prepare,
    "overlap": overlap.prepare,
    "dedup": dedup.prepare,
    "views": sql.views,
    "macros": sql.macros,
    "topics": discovery.topics,
    "similar": discovery.similar,
    "exploring": exploring.prepare,
    "change": exploring.change,
    "measure": measures.prepare,
    "annotate": grammar.annotating,
    "patterns": grammar.patterns,
    "search": searching.against_the_release,
    "search-peers": searching.against_peers,
    "search-growth": searching.growth,
    "report": report.prepare,
    "verdicts": verdicts.prepare,
    "workbench": workbench.prepare,
    "nltk": nltk_peer.prepare,
}
# Each takes as long as all the others, so it runs only when it is named.
ON_REQUEST = {
    "spark": spark.report,
    "billion": billion.report,
    "billion-search": searching.on_a_billion,
}


def main() -> None:
    options = _options()
    settings = Settings(options.data.resolve(), options.cache.resolve(), options.volumes)
    settings.cache.mkdir(parents=True, exist_ok=True)
    compile_lmsql()
    print(f"On {_processor()}, with {usable_cores()} cores.")
    results = []
    for name in options.names or BENCHMARKS:
        if name in ON_REQUEST:
            for line in ON_REQUEST[name](settings):
                print(line, flush=True)
            continue
        for benchmark in BENCHMARKS[name](settings):
            rounds = measure(benchmark, options.runs, settings.cache)
            print("", *summary(benchmark, rounds), sep="\n", flush=True)
            results.append((benchmark, rounds))
    if len(results) > 1:
        print("", *closing_table(results), sep="\n")


def _processor() -> str:
    with suppress(OSError):
        if found := re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text()):
            return found[1]
    return platform.processor() or platform.machine()


def _options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument(
        "names",
        nargs="*",
        metavar="NAME",
        help=f"any of: {', '.join(BENCHMARKS)} (default: all); or {', '.join(ON_REQUEST)}",
    )
    parser.add_argument(
        "--data",
        type=Path,
        metavar="DIR",
        default=os.environ.get("LMSQL_TEST_DATA") or None,
        help="the folder that holds library/volume-N.jsonl.zst and tokenized/{train,dev,test}.txt "
        "(default: LMSQL_TEST_DATA)",
    )
    parser.add_argument(
        "--cache",
        type=Path,
        metavar="DIR",
        default=DEFAULT_CACHE,
        help="where prepared inputs and peers are kept (default: build/benchmarks)",
    )
    parser.add_argument(
        "--runs", type=int, metavar="N", default=3, help="runs of each side (default: 3)"
    )
    parser.add_argument(
        "--volumes",
        type=int,
        metavar="N",
        default=1,
        help="volumes of the library to take, about 10M tokens each (default: 1)",
    )
    options = parser.parse_args()
    if unknown := [name for name in options.names if name not in (*BENCHMARKS, *ON_REQUEST)]:
        parser.error(f"there is no benchmark '{unknown[0]}'; choose from {', '.join(BENCHMARKS)}")
    if options.data is None:
        parser.error("name the data folder with --data or LMSQL_TEST_DATA")
    if min(options.runs, options.volumes) < 1:
        parser.error("--runs and --volumes must be at least 1")
    return options


if __name__ == "__main__":
    try:
        main()
    except BenchmarkError as error:
        sys.exit(str(error))
