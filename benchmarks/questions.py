"""Every kind of question against the last release, so that no slowdown passes unseen."""

import shlex
import shutil
from pathlib import Path

from benchmarks import release
from benchmarks.harness import Benchmark, Settings, Side, no_answer
from benchmarks.inputs import volumes
from benchmarks.processes import lmsql, run

_NAME_WIDTH = 40
# `{data}` is the data folder, and `{volume}` its first volume.
SETUP = """
add a {data}/books/frankenstein.txt --chapters
add b {data}/books/monte-cristo.txt --chapters
add papers {data}/federalist.csv
add pud {data}/treebanks/en-pud.conllu
add volume {volume}
split b
train kn3 b:train
train indexed b:train
index indexed
"""
QUESTIONS = """
list
add new {data}/books/frankenstein.txt --replace
add new {data}/addresses.csv.zst --replace
add new {volume} --replace
split volume --replace
export b out.txt
ngrams a
ngrams volume -n 2 --after the
concordance a monster
concordance volume monster
count volume --cql '"as" [] "as" "a|an" []'
collocates volume monster
sketch pud say
keywords a b
trends volume monster
cluster papers
classify a --train papers --label author
compare a b --output report.html
train kn5 volume --order 5 --replace
perplexity kn5 b
tune tuned b:train --dev b:dev --order 2,3 --replace
prune small kn3 --size 50000 --replace
export kn3 out.arpa
predict kn3 --after 'of the'
generate kn3 --count 20
score indexed {data}/books/frankenstein.txt
filter indexed {data}/federalist.csv
overlap a --against b
dedup papers
metrics spans {data}/wnut17-tags.conll
sql "select w2, count from bigrams where corpus = 'b' and w1 = 'the' order by 2 desc limit 5"
"""


def prepare(settings: Settings) -> list[Benchmark]:
    """Each side has a warehouse of its own making. Answers may differ, since some were wrong."""
    programs = {"lmsql": lmsql()[0], "last release": release.program(settings, release.LAST)}
    places = {"data": settings.data, "volume": volumes(settings.data, 1)[0]}

    def warehouse(side: str) -> Path:
        return settings.cache / f"questions of {side}"

    def command(side: str, line: str) -> list[str | Path]:
        words = [word.format_map(places) for word in shlex.split(line)]
        return [programs[side], *words, "--warehouse", warehouse(side)]

    def asking(side: str, line: str) -> Side:
        name = line[:_NAME_WIDTH] if side == "lmsql" else side
        return Side(name, {line.split()[0]: command(side, line)}, no_answer)

    for side in programs:
        shutil.rmtree(warehouse(side), ignore_errors=True)
        for line in SETUP.strip().splitlines():
            run(command(side, line), settings.cache)
    return [
        Benchmark(line, asking("lmsql", line), asking("last release", line), None, at_most=1.05)
        for line in QUESTIONS.strip().splitlines()
    ]
