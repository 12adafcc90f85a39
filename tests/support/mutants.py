"""Breaks a formula in each file of sql/, and runs the tests that use that file until one fails.

`make mutants` runs it, for all files or for some, as in `models/smoothing/katz.sql`. A break is
noticed when it is valid SQL, and a test that passes alone without it fails alone with it.

What has run is kept in build/mutants, so a run resumes, and after a change each file goes first to
the test that noticed it last. Which files a test uses is learnt again only when its own file
changes. That can hide a test from a break, but never credit one; delete the folder to start afresh.
"""

import hashlib
import json
import re
import sys
from collections import Counter, defaultdict
from functools import cache
from pathlib import Path

from forked_tests import ROOT, ForkedTests

KEPT = ROOT / "build" / "mutants"
SQL = ROOT / "sql"
# These run in other processes, which a break would not reach, or read SQL as text.
LEFT_OUT = ["storage", "web", "test_limits.py", "test_fuzzing.py", "test_docs.py", "test_course.py"]
LEFT_OUT += ["test_smoothing_page.py", "test_main_job.py", "test_windows.py"]
# The first of these that applies, and leaves the query valid, is the break.
BREAKS = [
    (r"(?<=[\w)}]) / (?=[\w({])", " * "),
    (r"(?<=[\w)}]) - (?=[\w({])", " + "),
    (r"(?<=[\w)}]) \+ (?!0\b)(?=[\w({])", " - "),
    (r"(?<!select)(?<=[\w)}]) \* (?=[\w({])(?!from|exclude|replace)", " + "),
    (r"\bsum\(", "2 * sum("),
    (r"\bcount\(\*\)", "2 * count(*)"),
    (r" <> ", " = "),
    (r" <=? ", " > "),
    (r" >=? ", " < "),
    (r"\bis not null", "is null"),
    (r"(?<! not) in \(", " not in ("),
    (r"(?<! not)(?<!rows)(?<!range) between ", " not between "),
    (r" = ", " <> "),
    (r"\bmin\(", "max("),
    (r"\bmax\(", "min("),
    (r" not in \(", " in ("),
    (r"\bis null", "is not null"),
    (r"\bsemi join", "anti join"),
    (r"\banti join", "semi join"),
    (r" desc\b", " asc"),
]
# Where no break is valid, or the first would change no result, as doubling every weight does.
CHOSEN = {
    "catalog/file/drop.sql": ("}} {{ name }}", "}} if exists no_such_name"),
    "catalog/comment.sql": ("is {{ comment }}", "is null"),
    "engine/no_rows.sql": ("select *", "select 1 as other"),
    "analysis/comparison/usual_history.sql": ("round(sum(rate)", "round(-sum(rate)"),
    "corpus/joined_lines.sql": ("where contains", "where not contains"),
    "models/evaluation/deviations.sql": ("(nats - predictions", "(nats + predictions"),
    "models/mixture/blocks.sql": ("min(coalesce(lead_in, 0))", "max(coalesce(lead_in, 0))"),
    "models/mixture/lexicon.sql": ("- 1 +", "- 2 +"),
    "analysis/copies/by_document.sql": ("sum(shared_words)", "-sum(shared_words)"),
    "analysis/copies/sources.sql": ("count(*)", "-count(*)"),
    "analysis/comparison/word_ranks.sql": ("round(sum(rate)", "round(-sum(rate)"),
    "analysis/copies/counterparts.sql": ("count(*) over", "-count(*) over"),
    "analysis/copies/other_pairs.sql": ("by sum(evidence)", "by -sum(evidence)"),
    "analysis/entities/named.sql": ("count(*) desc", "count(*) asc"),
    "analysis/entities/running.sql": ("-count, count", "count, -count"),
    "analysis/measures/group_sums.sql": ("sum(words) as words", "-sum(words) as words"),
    "analysis/search/tags.sql": ("count(*) desc", "count(*) asc"),
    "analysis/sketch/ranked.sql": ("*, sum(", "*, -sum("),
    "analysis/copies/confirmed.sql": ("in_both / (in_each", "in_both * (in_each"),
    "analysis/comparison/lookup_uses.sql": ("* stride < 1000003", "* stride >= 1000003"),
    "analysis/comparison/lookup_compound_counts.sql": ("by sum(count)", "by -sum(count)"),
    "catalog/document_columns.sql": ("where false", "where true"),
    "catalog/file/scalar.sql": ("as error(", "as length("),
    "catalog/macro.sql": ("is not distinct from", "is distinct from"),
    "catalog/file/no_layers.sql": ("where false", "where true"),
    "corpus/counts/predictions.sql": ("max(", "sum("),
    "models/arpa/backoffs.sql": ("max(", "sum("),
    "models/scoring/weights.sql": ("max(", "sum("),
}
# What the names of tests say of how closely they look at figures.
_WEAK = re.compile("refus|warn|_say|_said|told|wrong|error|_sql|nothing|terminal")
_STRONG = re.compile("plain|referen|agree|equal|brute|by_hand|worked|formula|defin|planted")
_NOT_SQL = re.compile(r"--[^\n]*|\{\{.*?\}\}|\{%.*?%\}|\{#.*?#\}|'[^'\n]*'", re.DOTALL)


def breaks(name):
    """The file with one break, and that line. A file with no formula loses its rows."""
    text = (SQL / name).read_text()

    def changed(start, end, replacement):
        broken = text[:start] + replacement + text[end:]
        return broken, broken.splitlines()[text.count("\n", 0, start)].strip()

    if name in CHOSEN and (start := text.find(CHOSEN[name][0])) >= 0:
        yield changed(start, start + len(CHOSEN[name][0]), CHOSEN[name][1])
    masked = _NOT_SQL.sub(lambda found: "x" * len(found[0]), text)
    for pattern, replacement in BREAKS:
        for found in re.finditer(pattern, masked):
            yield changed(*found.span(), replacement)
    yield f"select * from (\n{text}\n) where false", "no rows"


def checksum(*parts):
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]


@cache
def checksum_of(*patterns):
    return checksum([path.read_bytes() for each in patterns for path in sorted(ROOT.glob(each))])


def version_of(test):
    return checksum_of(file_of(test), f"{Path(file_of(test)).parent}/*.toml")


class Kept(dict):
    """A dictionary that is also a file, of a line for each assignment."""

    def __init__(self, name):
        self.path = KEPT / f"{name}.jsonl"
        KEPT.mkdir(parents=True, exist_ok=True)
        self.path.touch()
        super().__init__(map(json.loads, self.path.read_text().splitlines()))

    def __setitem__(self, key, value):
        super().__setitem__(key, value)
        with self.path.open("a") as file:
            file.write(json.dumps([key, value]) + "\n")


def file_of(test):
    return test.partition("::")[0]


@cache
def stems(text):
    return frozenset(word[:5] for word in re.findall("[a-z]{4,}", text.lower()))


def promise(name, test):
    """A guess at the odds that a test notices: by the folders and words that it shares."""
    shared = stems(name) & stems(test.removeprefix("tests/"))
    return 2 ** len(shared) * (0.2 if _WEAK.search(test) else 5 if _STRONG.search(test) else 1)


class Mutants:
    def __init__(self, tests):
        self.tests = tests
        self.uses, self.trials, self.noticers = Kept("uses"), Kept("trials"), Kept("noticers")
        self.source = checksum_of(
            "lmsql/**/*.py", "sql/**/*.sql", "sql/*.jinja", "sql/*/*.toml", "tests/**/conftest.py"
        )

    def learn(self, tests):
        """Note the files that each test uses, and its seconds."""
        unknown = defaultdict(list)
        for test in tests:
            if self.uses.get(test, {}).get("version") != version_of(test):
                unknown[file_of(test)].append(test)
        for file, some in unknown.items():
            for ran in self.tests.run(some, seconds=900):
                self.uses[ran["test"]] = {**ran, "version": version_of(file)}
                if ran["outcome"] not in ("passed", "skipped"):
                    print(f"Left out, as it fails with no break: {ran['test']}", flush=True)

    def candidates(self, name, seconds):
        """So many seconds of tests, likeliest first. The cases of one function are alike."""
        known = (self.uses[test] for test in self.tests.items if test in self.uses)
        users = [ran for ran in known if ran["outcome"] == "passed" and name in ran["files"]]
        proven, cases = set(self.noticers.values()), Counter()

        def rank(ran):
            test = ran["test"]
            cases[function := test.partition("[")[0]] += 1
            odds = promise(name, test) * (2 if test in proven else 1) / cases[function]
            return (0.2 + ran["seconds"]) / odds

        if self.noticers.get(name) in self.tests.items:
            yield self.noticers[name]
        for ran in sorted(users, key=rank):
            if seconds > 0:
                yield ran["test"]
            seconds -= ran["seconds"]

    def trial(self, test, broken=None):
        """What becomes of a test, alone in its process."""
        key = checksum(self.source, version_of(test), test, broken)
        if key not in self.trials:
            limit = 10 + 5 * self.uses.get(test, {}).get("seconds", 10)
            (ran,) = self.tests.run([test], limit, broken)
            self.trials[key] = {**ran, "files": []}
        return self.trials[key]

    def first_failure(self, tests, broken):
        for test in tests:
            ran = self.trial(test, broken)
            if ran["outcome"] in ("failed", "stopped") and self.trial(test)["outcome"] == "passed":
                return ran
        return None

    def verdict(self, name, seconds):
        """Whether a break was noticed, what it was, and how many before it proved nothing."""
        tests = list(self.candidates(name, seconds))
        if not tests:
            return "UNUSED", "no test uses it", 0
        for void, (text, change) in enumerate(breaks(name)):
            if not (failure := self.first_failure(tests, (name, text))):
                return "SURVIVED", f"{change} ({len(tests)} tests)", void
            test = failure["test"]
            usual = set(self.trial(test)["invalid"])
            if failure["outcome"] == "failed" and usual.issuperset(failure["invalid"]):
                if self.noticers.get(name) != test:
                    self.noticers[name] = test
                return "noticed", f"{change}\n          by {test}", void
        return "NO BREAK", "each was invalid or ran away, so choose one", void + 1


def rounds(tests):
    """Ever more tests, and seconds of them, for the files that are still unnoticed."""
    quick = [test for test in tests.items if test not in tests.slow]
    folders = tuple(f"tests/{each}/" for each in ["formulas", *(x.name for x in SQL.iterdir())])
    near = [test for test in quick if test.startswith(folders)]
    yield [], 0
    yield near, 0.8
    yield near, 4
    yield quick, 20
    yield [test for test in tests.items if "/spark/" in test], 60
    yield tests.items, 120


def judge(tests, names):
    mutants, verdicts, left = Mutants(tests), {}, names
    for some, seconds in rounds(tests):
        mutants.learn(some)
        for name in left:
            verdict, detail, _ = verdicts[name] = mutants.verdict(name, seconds)
            if verdict == "noticed" or some:
                said = verdict if verdict == "noticed" else "not yet"
                print(f"{said:10}{name}: {detail}", flush=True)
        if not (left := [name for name in left if verdicts[name][0] != "noticed"]):
            break
        print(f"{len(left)} files are left.", flush=True)
    for name in left:
        print(f"{verdicts[name][0]:10}{name}: {verdicts[name][1]}")
    void = sum(verdict[2] for verdict in verdicts.values())
    print(f"{void} breaks were invalid or ran away, and gave way to the next.")
    print(f"A break was noticed in {len(names) - len(left)} of {len(names)} files.")
    return bool(left)


def main(names):
    every = [path for path in SQL.rglob("*") if path.suffix in (".sql", ".jinja")]
    every = sorted(path.relative_to(SQL).as_posix() for path in every)
    if unknown := {*names, *CHOSEN} - {*every}:
        return f"sql/ has no {', '.join(sorted(unknown))}."
    return ForkedTests(lambda tests: judge(tests, names or every)).main(LEFT_OUT)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
