"""Times SQL in one process: `JOB SIDE FOLDER`, where the folder has a warehouse with `lib` in it.

Each query runs for several words, after one that is not timed. The seconds are those of the median
query, and the answer has a checksum of each query's rows.
"""

import json
import statistics
import sys
import time
import zlib
from collections.abc import Callable, Sequence
from pathlib import Path

import duckdb

import lmsql

WORDS = ["garden", "monster", "river", "letter"]
ON_TOKENS = {
    "a word": "select count(*) from tokens where word = '{word}'",
    "a word by document": """
        select document, count(*) from tokens where word = '{word}' group by all""",
    "a suffix by author": """
        select author, count(*) from tokens join documents using (corpus, document)
        where word like '%{ending}' group by all""",
    "a skip-gram": """
        select b.word, count(*) from tokens a join tokens b
        on (b.corpus, b.sentence, b.position) = (a.corpus, a.sentence, a.position + 2)
        where a.word = '{word}' group by all""",
    "sentence openers": """
        select word, count(*) from tokens where position = 1 and word <> '{word}'
        group by all order by 2 desc, 1 limit 20""",
    "tf-idf": """
        with counts as (
            select document, word, count(*) as uses from tokens
            where not is_punctuation and word <> '{word}' group by all
        )
        select document, word, round(uses * ln(500 / count(*) over (partition by word)), 6)
        from counts order by 3 desc, 1, 2 limit 20""",
    "a join to a CSV": """
        select document, sum(score)::bigint from tokens join 'scores.csv' using (word)
        where word <> '{word}' group by all""",
    "the commonest words": """
        select word, count(*) from tokens where word <> '{word}'
        group by all order by 2 desc, 1 limit 20""",
    "a lemma's forms": "select form, count(*) from tokens where lemma = '{word}' group by all",
    "a word in speech": "select is_speech, count(*) from tokens where word = '{word}' group by all",
    "word length by document": """
        select document, round(avg(length(word)), 6) from tokens
        where not is_punctuation and word <> '{word}' group by all""",
    "the first uses": "select * from tokens where word = '{word}' limit 5",
}
_NGRAMS = "select sum(count)::bigint from ngrams('lib', %d) where words[1] <> '{word}'"
_GROUPED = ", group_by := 'author') where"
JOBS = {
    "tokens": ON_TOKENS,
    "bigrams": {"after a word": "select w2, count from bigrams where w1 = '{word}'"},
    **{f"{n}-grams": {"all": _NGRAMS % n} for n in (2, 3)},
    "perplexity": {"all": "select round(avg(perplexity('model', text)), 3) from mine"},
}


def _asking(side: str, folder: Path) -> Callable[[str], Sequence[object]]:
    if side in ("table", "catalog"):
        connection = duckdb.connect(folder / f"{side}.duckdb", read_only=True)
        return lambda query: connection.sql(query).pl().rows()
    db = lmsql.connect(folder / "warehouse")
    if side == "grouped":
        return lambda query: db.sql(query.replace(") where", _GROUPED)).rows()
    if side in ("scalar", "loaded"):
        mine = db.sql("select text from sentences limit 100000")
        if side == "scalar":
            return lambda query: db.sql(query, tables={"mine": mine}).rows()
        model = db.load("model")
        return lambda _: [(round(statistics.fmean(model.perplexity_many(mine["text"])), 3),)]
    return lambda query: db.sql(query).rows()


def main(job: str, side: str, folder: str) -> None:
    Path("scores.csv").write_text("word,score\ngood,1\nhappy,2\nbad,-1\nsad,-2\nwretched,-3\n")
    ask, answer, seconds = _asking(side, Path(folder)), {}, {}
    for name, query in JOBS[job].items():
        times, rows = [], []
        for word in WORDS:
            started = time.perf_counter()
            found = ask(query.format(word=word, ending=word[-3:]))
            times.append(time.perf_counter() - started)
            rows += sorted(map(str, found))
        seconds[name] = statistics.median(times[1:])
        answer[name] = zlib.crc32("".join(rows).encode())
    print(json.dumps(seconds), file=sys.stderr)
    print(json.dumps({**answer, "seconds": statistics.median(seconds.values())}))


if __name__ == "__main__":
    main(*sys.argv[1:])
