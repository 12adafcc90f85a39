"""The main job and the workbench, as processes. Every system must give these answers, from Linux.

The folder, the names and the line ends are those that systems treat differently.
"""

import json
from pathlib import Path

import programs
import pytest
from workbench import ENDLESS, serving

import lmsql

pytestmark = pytest.mark.slow

EXAMPLES = Path(__file__).parents[1] / "examples"


@pytest.fixture
def folder(tmp_path):
    (folder := tmp_path / "Zoë's 本 [1]").mkdir()
    for name in ("lighthouse.txt", "kitchen.txt"):
        (folder / name).write_text((EXAMPLES / name).read_text("utf-8"), "utf-8", newline="\r\n")
    return folder


@pytest.fixture
def db(folder):
    return lmsql.connect(folder / "warehouse")


def test_the_main_job(db, folder):
    def rows(*arguments):
        ran = programs.run(db, *arguments, "--format", "json", cwd=folder)
        assert ran.returncode == 0, ran.stderr
        return json.loads(ran.stdout)

    def column(name, *arguments):
        return [row[name] for row in rows(*arguments)]

    # `c` is also a drive, and no shell has expanded the pattern.
    assert column("tokens", "add", "c", "light*.txt") == [1034]
    assert column("count", "ngrams", "C", "-n", 2, "--after", "the", "--top", 2) == [11, 6]
    assert column("sentence", "concordance", "c", "the sea") == [1, 8, 12, 26, 41, 48]
    assert column("tokens", "split", "c") == [737, 155, 142]
    assert column("ngrams", "train", "model", "c:train") == [265, 557, 693]
    perplexities = column("perplexity", "perplexity", "model", "c:test", folder / "kitchen.txt")
    assert perplexities == pytest.approx([62.566196951842, 129.668606527354], rel=1e-12)
    assert column("ngrams", "index", "model") == [1515]
    assert db.load("model").perplexity("The sea was quiet.") == pytest.approx(17.515007058794)

    keywords = rows("compare", "c", "kitchen.txt", "--section", "keywords")
    assert (keywords[0]["word"], keywords[0]["g2"]) == ("i", pytest.approx(46.858733718049))
    ran = programs.run(db, "compare", "c", "kitchen.txt", "--output", "report.html", cwd=folder)
    assert ran.returncode == 0, ran.stderr
    assert "<svg" in (folder / "report.html").read_text("utf-8")

    query = "select 'ō' as letter, sum(count)::int as count from bigrams"
    assert rows("sql", query) == [{"letter": "ō", "count": 973}]
    programs.assert_refused(programs.run(db, "ngrams", "本"), "named '本'")


def test_the_workbench(db, folder):
    with serving(db, folder / "lighthouse.txt") as server:
        assert "lighthouse" in server.get("/").text
        assert "6 matches" in server.get("/search/lines", text="lighthouse", q="the sea").text
        # On Windows this name is the console's.
        report = server.change("add", [("con.txt", "Zoë likes 本.".encode())], name="note")
        assert "Done" in report.text
        job = server.start("/sql/result", q=ENDLESS).job
        server.send("POST", f"{job}/cancel")
        assert "Cancelled" in server.get(f"{job}/state").text
    assert db.sql("select text from documents where corpus = 'note'").item() == "Zoë likes 本."
    assert set(db.check()["status"]) == {"ok"}
