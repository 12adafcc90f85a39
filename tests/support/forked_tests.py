"""Starts pytest and imports lmsql once, then runs tests in forks, where a file may be broken.

The parent imports no test, so a fork has empty caches and misses no thread of Polars or DuckDB.
"""

import gc
import importlib
import json
import os
import pkgutil
import resource
import signal
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import duckdb
import hypothesis
import jinja2
import pytest

import lmsql
from lmsql.engine import render

ROOT = Path(__file__).parents[2]
MOST_BYTES = 8 << 30
_INVALID = (
    duckdb.ParserException,
    duckdb.BinderException,
    duckdb.CatalogException,
    duckdb.NotImplementedException,
    duckdb.OutOfMemoryException,
    jinja2.TemplateError,
)
_IMPORTED_LATE = [
    *["numpy", "pandas", "polars", "polars.testing", "pyarrow.compute", "pyarrow.parquet"],
    *["scipy.cluster.hierarchy", "scipy.stats", "sklearn.decomposition", "sqlglot"],
]


def _in_a_fork(results):
    """What a generator yields there, until it ends or dies."""
    with tempfile.TemporaryFile("w+") as file:
        if not (child := os.fork()):
            try:
                os.setsid()
                for stream in (1, 2):
                    os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
                for result in results():
                    print(json.dumps(result), file=file, flush=True)
            finally:
                os._exit(0)
        try:
            os.waitpid(child, 0)
        finally:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(child, signal.SIGKILL)
        file.seek(0)
        return [json.loads(line) for line in file]


class ForkedTests:
    """The pytest plug-in that calls `work` with itself, in place of running the tests."""

    def __init__(self, work):
        self.work, self.result = work, "The tests could not be collected."
        self.files, self.invalid, self.reports, self.shared = set(), [], [], {}

    def main(self, left_out):
        # Shrinking an example would take longer than finding it.
        phases = [hypothesis.Phase.explicit, hypothesis.Phase.generate]
        hypothesis.settings.register_profile(
            "forked", phases=phases, derandomize=True, deadline=None
        )
        hypothesis.settings.load_profile("forked")
        os.chdir(ROOT)
        with tempfile.TemporaryDirectory() as folder:
            options = ["-qq", "--tb=native", "--assert=plain", "--capture=sys"]
            options += ["-p", "no:hypothesispytest"]
            options += [f"--ignore=tests/{each}" for each in left_out]
            pytest.main([*options, f"--basetemp={folder}/tests"], plugins=[self])
        return self.result

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection(self, session):
        self.session = session
        modules = [module.name for module in pkgutil.walk_packages(lmsql.__path__, "lmsql.")]
        for name in [*modules, *_IMPORTED_LATE]:
            with suppress(ImportError):
                importlib.import_module(name)
        gc.freeze()
        if listed := _in_a_fork(self._listed):
            self.items, self.slow = [test for test, _ in listed], {t for t, slow in listed if slow}
            self.result = self.work(self)
        return True

    def _listed(self):
        items = self.session.perform_collect()
        for item in [] if self.session.testsfailed else items:
            yield item.nodeid, bool(item.get_closest_marker("slow")) or "data" in item.fixturenames

    def run(self, tests, seconds, broken=None):
        """What became of each test. One that takes over so many seconds of CPU is `stopped`."""

        def results():
            self._prepare(broken)
            yield from self._each(tests, seconds)

        done = _in_a_fork(results)
        if len(done) < len(tests):
            done.append({"test": tests[len(done)], "outcome": "stopped", "files": []})
        return done

    def _prepare(self, broken):
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_DATA, (MOST_BYTES, MOST_BYTES))
        read, load = render.read_sql_file, jinja2.Environment.get_template
        target, text = broken or (None, None)
        render.read_sql_file = lambda name: text if name == target else read(name)
        render._environment.cache_clear()
        jinja2.Environment.get_template = lambda environment, name, *rest: (
            self.files.add(name) or load(environment, name, *rest)
        )
        # A test of the command line sees only an exit code, so errors are noted as they are made.
        for kind in _INVALID:
            kind.__init__ = lambda error, *given, init=kind.__init__: (
                self.invalid.append(str(given[0])[:40]) or init(error, *given)
            )

    def _each(self, tests, seconds):
        files = sorted({test.partition("::")[0] for test in tests})
        collected = {item.nodeid: item for item in self.session.perform_collect(files)}
        items = [collected[test] for test in tests]
        for item, following in zip(items, [*items[1:], None], strict=True):
            self.files, self.invalid, self.reports = set(), [], []
            started = time.process_time()
            resource.setrlimit(
                resource.RLIMIT_CPU, (int(started + seconds), resource.RLIM_INFINITY)
            )
            signal.alarm(int(10 * seconds))  # Waiting takes no CPU.
            earlier = [self.shared[name] for name in item.fixturenames if name in self.shared]
            item.ihook.pytest_runtest_protocol(item=item, nextitem=following)
            worst = next((report for report in self.reports if not report.passed), self.reports[0])
            yield {
                "test": item.nodeid,
                "outcome": "stopped" if "MemoryError" in worst.longreprtext else worst.outcome,
                "error": worst.longreprtext[-300:],
                "invalid": self.invalid,
                "files": sorted(self.files.union(*(files for files, _ in earlier))),
                "seconds": time.process_time() - started + sum(cost for _, cost in earlier),
            }

    def pytest_runtest_logreport(self, report):
        self.reports.append(report)

    @pytest.hookimpl(wrapper=True)
    def pytest_fixture_setup(self, fixturedef):
        """A shared fixture's files and seconds count for every test that needs it."""
        before, self.files, started = self.files, set(), time.process_time()
        try:
            return (yield)
        finally:
            if fixturedef.scope != "function":
                self.shared[fixturedef.argname] = set(self.files), time.process_time() - started
            self.files |= before
