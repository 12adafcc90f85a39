"""One Spark for all these tests: a master, and two executors in processes of their own."""

import importlib.util
import random
import shutil

import pytest
from clusters import MASTER

import lmsql

# Tiny tables: compiling code for them would take longer than running it.
DEFAULTS = """
spark.sql.shuffle.partitions 3
spark.sql.codegen.wholeStage false
spark.sql.codegen.factoryMode NO_CODEGEN
spark.locality.wait 0
spark.driver.extraJavaOptions -XX:TieredStopAtLevel=1 -XX:+UseSerialGC
spark.executor.extraJavaOptions -XX:TieredStopAtLevel=1 -XX:+UseSerialGC
"""


@pytest.fixture(scope="session", autouse=True)
def _spark_configuration(tmp_path_factory):
    if not shutil.which("java"):
        pytest.skip("Spark needs Java 17, and there is no java on the PATH")
    if not importlib.util.find_spec("pyspark"):
        pytest.skip("the extra `spark` is not installed")
    folder = tmp_path_factory.mktemp("spark-conf")
    (folder / "spark-defaults.conf").write_text(DEFAULTS)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SPARK_CONF_DIR", str(folder))
        patch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
        yield


@pytest.fixture(scope="session")
def context(_spark_configuration):
    from lmsql.engine.spark import starting

    yield starting.started(MASTER, 2).sparkContext
    starting.stop()


@pytest.fixture
def spark(db, context):
    """The warehouse of `db`, on Spark."""
    return lmsql.connect(db.path, engine="spark", spark_master=MASTER)


@pytest.fixture
def prose(db, file, monkeypatch):
    """Stores `seen` and `unseen`, in enough shards that some are empty."""
    monkeypatch.setattr("lmsql.corpus.shift.TOKENS_PER_SHARD", 500)
    rng = random.Random(0)
    words = ["the", ",", "Cats", "cat's", "${x}", "a\\b", "é", *(f"w{k}" for k in range(150))]
    weights = [1 / rank for rank in range(1, len(words) + 1)]
    for name, count in (("seen", 200), ("unseen", 24)):
        said = [" ".join(rng.choices(words, weights, k=rng.randint(1, 12))) for _ in range(count)]
        text = "".join(each + "\n" * rng.randint(1, 2) for each in said)
        db.add(name, file(text), tokenizer="whitespace", encoding="utf-8")
