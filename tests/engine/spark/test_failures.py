import json
import os
import socket
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil
import pytest
from clusters import MASTER, assert_alike, on_spark
from programs import assert_refused, run

import lmsql
from lmsql import LmsqlError

pytestmark = [on_spark, pytest.mark.slow]


def test_the_program_needs_no_set_up_and_prints_only_its_result(db, file):
    folders = [each for each in os.get_exec_path() if Path(each) != Path(sys.executable).parent]
    unset = {key: each for key, each in os.environ.items() if not key.startswith("PYSPARK")}
    command = ["ngrams", file("We like tea. We do."), "--engine", "spark", "--format", "json"]
    ran = run(db, *command, env={**unset, "PATH": os.pathsep.join(folders)})
    assert (ran.returncode, ran.stderr) == (0, "")
    assert json.loads(ran.stdout)[0] == {"ngram": "we", "count": 2, "per_million": 400_000}


def test_without_the_extra_only_spark_is_refused(tea):
    absent = "sys.modules['pyspark'] = sys.modules['sqlglot'] = None"
    assert run(tea, "train", "model", "tea", prelude=absent).returncode == 0
    assert_refused(run(tea, "ngrams", "tea", "--engine", "spark", prelude=absent), '".[spark]"')


def test_without_java(tea):
    assert_refused(run(tea, "ngrams", "tea", "--engine", "spark", env={"PATH": ""}), "Java 17")


def test_an_unreachable_master(tea):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        master = f"spark://127.0.0.1:{deaf.getsockname()[1]}"
        assert_refused(run(tea, "ngrams", "tea", "--spark-master", master), "Nothing answers")


def test_a_master_does_not_go_with_duckdb(cli, tea):
    assert cli("ngrams", "tea", "--engine", "duckdb", "--spark-master", "local").code == 2


def test_the_users_configuration_is_honoured(context):
    assert context.getConf().get("spark.sql.shuffle.partitions") == "3"


@pytest.mark.skipif(sys.platform != "linux", reason="needs /proc")
def test_a_warehouse_that_executors_cannot_see(tea, context, monkeypatch):
    # This path leads somewhere else in each process.
    monkeypatch.chdir(tea.path)
    with pytest.raises(LmsqlError, match="executors cannot see or write the warehouse"):
        lmsql.connect("/proc/self/cwd", spark_master=MASTER).train("model", "tea")
    assert tea.list()["name"].to_list() == ["tea"]


def test_executors_that_never_come(tea, spark, context, monkeypatch):
    tracker = context.statusTracker()
    with ThreadPoolExecutor(1) as pool:
        pool.submit(context.parallelize([60] * 4, 4).foreach, lambda s: __import__("time").sleep(s))
        while not tracker.getActiveStageIds():
            time.sleep(0.05)
        monkeypatch.setenv("LMSQL_SPARK_WAIT", "1")
        try:
            with pytest.raises(LmsqlError, match="No executor took up work within 1 s"):
                spark.ngrams("tea")
        finally:
            context.cancelAllJobs()


def test_a_damaged_file_is_named_in_a_short_error(tea, spark):
    (tokens,) = tea.path.glob("data/*/tokens-*")
    tokens.write_bytes(b"x" * tokens.stat().st_size)
    with pytest.raises(LmsqlError, match=tokens.name) as caught:
        spark.train("model", "tea")
    assert len(str(caught.value)) < 500
    assert len(list(tea.path.glob("data/*"))) == 1


def test_a_killed_executor_changes_nothing(db, spark, context, prose):
    def executors():
        children = psutil.Process().children(recursive=True)
        alive = [each for each in children if each.status() != psutil.STATUS_ZOMBIE]
        return [
            each for each in alive if "CoarseGrainedExecutorBackend" in " ".join(each.cmdline())
        ]

    def busy():
        stages = map(tracker.getStageInfo, tracker.getActiveStageIds())
        return any(stage and stage.numActiveTasks for stage in stages)

    spark.ngrams("seen")
    tracker, (victim, _) = context.statusTracker(), executors()
    with ThreadPoolExecutor(1) as pool:
        training = pool.submit(spark.train, "theirs", "seen", order=5)
        while not (list(db.path.glob("data/*/counts_5-*")) and busy()):
            assert not training.done()
            time.sleep(0.01)
        victim.kill()
        assert not training.done()
        assert_alike(training.result(), db.train("ours", "seen", order=5))
    assert victim not in executors()
    assert_alike(db.score("theirs", "unseen"), db.score("ours", "unseen"))
