"""Starting Spark, once for the process, and checking that its executors can do the work."""

import atexit
import os
import re
import shutil
import socket
import sys
import tempfile
from contextlib import suppress
from functools import cache
from importlib import metadata
from pathlib import Path

from pyspark import SparkConf, SparkContext
from pyspark.errors import PySparkRuntimeError
from pyspark.java_gateway import launch_gateway
from pyspark.sql import SparkSession

from lmsql.core.errors import LmsqlError, option, require
from lmsql.engine.spark.failures import LOG, reworded, within_the_wait

_CONNECT_SECONDS = 5
# A local Spark has no reason to accept connections from other machines.
_ON_ONE_MACHINE = {"spark.driver.host": "127.0.0.1", "spark.ui.enabled": "false"}


def started(master: str | None, threads: int) -> SparkSession:
    """The process's Spark. It runs until `stop`, since starting one takes seconds."""
    context = SparkContext._active_spark_context
    if context is None:
        _require_listening(master)
        conf = _configuration(master, threads)
        with reworded(f"Spark could not start on {conf.get('spark.master')}"):
            context = within_the_wait(lambda: SparkContext(conf=conf), "Spark did not start")
    require(
        master in (None, context.master),
        f"This process already runs Spark on {context.master}, and can have only one. "
        "Leave spark_master out, or stop that session first.",
    )
    return SparkSession.getActiveSession() or SparkSession(context)


def stop() -> None:
    """End the Spark that lmsql launched, if it did."""
    if _launch.cache_info().currsize and (context := SparkContext._active_spark_context):
        with suppress(Exception):
            context.stop()
    LOG.discard()


def _configuration(master: str | None, threads: int) -> SparkConf:
    """What spark-defaults.conf and spark-submit say, and lmsql's choices where they are silent."""
    if SparkContext._gateway is None:
        _launch()
    conf = SparkConf()
    chosen = master or conf.get("spark.master", "local[*]")
    conf.setMaster(f"local[{threads}]" if master is None and chosen == "local[*]" else chosen)
    if conf.get("spark.app.name", "pyspark-shell") == "pyspark-shell":
        conf.setAppName("lmsql")
    # A task has one core.
    conf.setIfMissing("spark.executorEnv.POLARS_MAX_THREADS", "1")
    _require_listening(chosen)
    if chosen.startswith("local"):
        os.environ.setdefault("PYSPARK_PYTHON", sys.executable)
        for key, value in _ON_ONE_MACHINE.items():
            conf.setIfMissing(key, value)
    return conf


@cache
def _launch() -> None:
    """Start Java, or join the one that spark-submit started."""
    home = os.environ.get("JAVA_HOME")
    if not shutil.which("java", path=Path(home, "bin") if home else None):
        where = f"JAVA_HOME ({home}) holds none" if home else "there is none on the PATH"
        raise LmsqlError(
            f"Spark needs Java 17 or later, and {where}. Install it, or set JAVA_HOME."
        )
    descriptor, LOG.path = tempfile.mkstemp(prefix="lmsql-spark-", suffix=".log")
    atexit.register(stop)
    try:
        streams = {"stdout": descriptor, "stderr": descriptor}
        gateway = launch_gateway(popen_kwargs=streams)  # type: ignore[no-untyped-call]
    except PySparkRuntimeError as error:
        raise LmsqlError(
            f"Java stopped as Spark started. It must be Java 17 or later.{LOG.kept()}"
        ) from error
    finally:
        os.close(descriptor)
    SparkContext._ensure_initialized(gateway=gateway)


def _require_listening(master: str | None) -> None:
    """Fail at once on a master that cannot be reached: Spark would retry for a minute."""
    if master is None or not master.startswith("spark://"):
        return
    addresses = re.findall(r"(?:^spark://|,)\[?([^,/\]]+)\]?:(\d{1,5})(?=,|/?$)", master)
    require(bool(addresses), f"'{master}' is no master. Give one such as spark://host:7077.")
    for host, port in addresses:
        with suppress(OSError, OverflowError, UnicodeError):
            socket.create_connection((host, int(port)), _CONNECT_SECONDS).close()
            return
    raise LmsqlError(
        f"Nothing answers at the Spark master {master}. Check its host and port, and that it is "
        f"running; or use this machine, with {option('spark_master')} 'local[*]'."
    )


def require_ready(context: SparkContext, scratch: Path, warehouse: Path, tag: str) -> None:
    """Refuse executors that never start, lack this lmsql, or cannot write in the warehouse."""

    # Nested, so that it is sent whole and needs no lmsql at the other end.
    def report(_: int) -> tuple[bool, str | None]:
        import os
        from importlib import metadata, util

        version = metadata.version("lmsql") if util.find_spec("lmsql") else None
        return os.access(scratch, os.W_OK), version

    def ask() -> list[tuple[bool, str | None]]:
        context.addJobTag(tag)
        tasks = context.defaultParallelism
        return context.parallelize(range(tasks), tasks).map(report).collect()

    reports = within_the_wait(ask, "No executor took up work")
    if not all(sees for sees, _ in reports):
        raise LmsqlError(
            f"The executors cannot see or write the warehouse {warehouse}. Give "
            f"{option('warehouse')} a writable folder on a shared file system, mounted at one "
            "path on every machine."
        )
    ours = metadata.version("lmsql")
    for theirs in {version for _, version in reports} - {ours}:
        raise LmsqlError(
            f"The executors' Python has {f'lmsql {theirs}' if theirs else 'no lmsql'}, and needs "
            f"{ours}. Set PYSPARK_PYTHON to one that has it; docs/reference/scaling.md shows how."
        )
