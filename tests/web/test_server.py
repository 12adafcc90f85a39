"""The guards of a real server, and its life beside the command line."""

import os
import signal
import time
from http.client import HTTPConnection
from urllib.parse import urlencode

import programs
import psutil
import pytest
from workbench import ENDLESS, serving

from lmsql.web.privacy import Keys
from lmsql.web.server import Server

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("workbench")]

PATHS = [
    "/",
    "/sql?q=select+1",
    "/texts/stored.csv",
    "/static/workbench.js",
    "/jobs/1",
    "/choose",
    "/none",
]


def until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.1)


def is_running(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_it_listens_on_loopback_alone(server):
    sockets = psutil.Process(server.process.pid).net_connections()
    listening = [tuple(each.laddr) for each in sockets if each.status == psutil.CONN_LISTEN]
    assert listening == [("127.0.0.1", server.port)]


def test_nothing_is_served_without_the_secret(server):
    for path in [*PATHS, "/?key=wrong", "/?key=%C3%A9"]:
        answer = server.send("GET", path, secret=False)
        assert (answer.status, "needs its secret" in answer.text) == (403, True)
        assert server.key not in f"{answer.headers}{answer.html}"
    cookie = {"Cookie": f"lmsql-{server.port}={server.key}"}
    assert server.send("GET", "/", headers=cookie, secret=False).status == 403
    assert server.send("POST", "/change/drop", b"name=kn", secret=False).status == 403
    opened = server.send("GET", f"/?key={server.key}", secret=False)
    assert opened.status == 200
    assert "set-cookie" not in opened.headers
    linked = {"Sec-Fetch-Site": "same-site", "Sec-Fetch-Mode": "navigate"}
    assert server.send("GET", "/", headers=linked).status == 200
    refused = server.send("GET", "/", headers=linked, secret=False)
    assert (refused.status, "<script" in refused.html) == (403, False)


def test_the_browsers_own_key_works_once():
    keys = Keys(1)
    key = keys.address_for_one_use().partition("key=")[2]
    assert [keys.admit(key), keys.admit(key), keys.admit("")] == [True, False, False]


@pytest.mark.parametrize(
    "header",
    [
        ("Host", "other.invalid"),
        ("Host", "127.0.0.1.other.invalid:{port}"),
        ("Origin", "http://other.invalid"),
        ("Origin", "http://127.0.0.1"),
        ("Origin", "null"),
        ("Sec-Fetch-Site", "same-site"),
    ],
)
def test_another_host_or_origin_is_refused_even_with_the_secret(server, shelf, header):
    headers = {header[0]: header[1].format(port=server.port)}
    assert {server.send("GET", path, headers=headers).status for path in PATHS} == {403}
    form = {**headers, "Content-Type": "application/x-www-form-urlencoded"}
    assert server.send("POST", "/change/drop", b"name=kn", form).status == 403
    assert "kn" in shelf.list()["name"]


def test_the_console_neither_reads_files_nor_writes(server, file, tmp_path):
    selection, copying = (
        f"from read_text('{file('swordfish')}')",
        f"copy (select 1) to '{tmp_path}/x'",
    )
    for path in ("/sql", "/sql/result.csv"):
        assert "has no read_text()" in server.get(path, q=selection).text
        assert "only queries that read" in server.get(path, q=copying).text
    assert not (tmp_path / "x").exists()
    assert "The first 500 rows" in server.get("/sql", q="from range(10000000000)").text
    assert "up to 100,000 rows" in server.get("/sql/result.csv", q="from range(10000000000)").text


def test_an_uploads_name_chooses_no_folder(server, shelf, tmp_path):
    names = ["../" * 12 + f"{tmp_path}/up.txt", f"{tmp_path}/whole.txt", "..\\back.txt", ".."]
    done = server.change("add", [(name, b"Some words.") for name in names], name="uploads")
    assert "is read under the name 'up.txt'" in done.text
    sources = shelf.sql("select source from documents where corpus = 'uploads'")["source"]
    assert sorted(sources) == ["_.", "back.txt", "up.txt", "whole.txt"]
    assert not list(tmp_path.iterdir())
    assert "Done" in server.change("add", [("-", b"More.")], name="dash").text
    assert "Done" in server.confirm("drop", name="dash").text
    assert "Done" in server.confirm("drop", name="uploads").text


def test_an_upload_can_be_divided_into_turns(server, shelf):
    talk = b"Ann: Who came?\nBo: Cy.\nAnn: Oh."
    assert "Done" in server.change("add", [("talk.txt", talk)], turns="on").text
    speakers = shelf.sql("select speaker from documents where corpus = 'talk' order by document")
    assert speakers["speaker"].to_list() == ["Ann", "Bo", "Ann"]
    assert "Done" in server.confirm("drop", name="talk").text


def test_bad_uploads_are_refused_and_store_nothing(server, shelf):
    before = shelf.list().rows()
    too_large = server.send("POST", "/change/add", headers={"Content-Length": "500000001"})
    assert (too_large.status, "up to 500 MB" in too_large.text) == (413, True)
    assert "Two files" in server.change("add", [("a/x.txt", b"A."), ("b/x.txt", b"B.")]).text
    assert "at least one file" in server.change("add", name="none").text
    assert "A model is named" in server.change("add", [("kn.txt", b"A model has this name.")]).text
    assert shelf.list().rows() == before


def test_only_the_answer_to_its_question_replaces_a_text(server, shelf, file):
    shelf.add("diary", file("One. Two."))
    shelf.subset("diary", "all", where="true")
    files = [("Diary.txt", b"Three."), ("fresh.txt", b"Four.")]
    asked = server.change("add", files, confirmed="1")
    assert "the text diary, of 1 document and 4 tokens, with its parts diary:all" in asked.text
    answer = asked.yes
    other = server.change("add", [("kitchen.txt", b"Five.")], confirmed=answer)
    assert "Replace kitchen?" in other.text
    assert (shelf.show("diary")["tokens"][0], "fresh" in shelf.list()["name"]) == (4, False)
    assert "Not done" not in server.change("add", files, confirmed=answer).text
    assert shelf.show("diary")["tokens"][0] == 2
    assert "Replace Diary?" in server.change("add", files[:1], confirmed=answer).text
    shelf.drop("diary")
    shelf.drop("fresh")


@pytest.mark.parametrize("hangs_up", [True, False])
def test_abandoned_work_gives_way_to_a_search(tea, hangs_up):
    """The twenty never end, so all but those that got a place must be dropped without a worker."""
    with serving(tea) as server:
        paths = [f"/sql?{urlencode({'q': ENDLESS, 'key': server.key})}"] * 20
        connections = [HTTPConnection(server.host) for _ in paths]
        for connection, path in zip(connections, paths, strict=True):
            connection.request("GET", path)
        time.sleep(0.5)
        for connection in connections:
            if not hangs_up:
                connection.getresponse().read()
            connection.close()
        workers, answer = set(), server.start("/search", text="tea", q="tea")
        while answer.job:
            workers |= set(psutil.Process(server.process.pid).children())
            answer = server.start(f"{answer.job}/state")
        assert "match" in answer.text
        assert len(workers) < 20


def test_a_file_that_has_changed_is_stored_beside_the_old_text(db, file):
    with Server(db, 0) as server:
        for text in ("We like tea.", "We like tea.", "We like jam.", "We like jam."):
            server.add([str(file(text, "note.txt"))], {})
    stored = db.sql("select corpus, text from documents order by corpus")
    assert stored.rows() == [("note", "We like tea."), ("note-2", "We like jam.")]


def test_a_write_from_the_command_line_shows_on_the_next_page(server, shelf, file):
    for words in ("one fox", "two foxes and a fox"):
        assert programs.run(shelf, "add", "late", file(words), "--replace").returncode == 0
        assert words in server.get("/search", text="late", q="fox").text
    shelf.drop("late")
    assert "no text named 'late'" in server.get("/search", text="late", q="fox").text


def test_long_work_holds_up_no_page_ends_when_it_is_left_and_resumes_on_return(server):
    job = server.start("/sql/result", q=ENDLESS).job
    workers = psutil.Process(server.process.pid).children()
    assert "was still quiet" in server.get("/search", text="lighthouse", q="the sea").text
    time.sleep(7)
    assert not all(each.is_running() for each in workers)
    assert server.start(f"{job}/state").job == job
    server.send("POST", f"{job}/cancel", headers={"Origin": server.origin})
    assert "Cancelled" in server.get(f"{job}/state").text


def test_killing_the_server_in_a_write_loses_nothing(tea, file, tmp_path):
    (temporary := tmp_path / "temporary").mkdir()
    first, before = file("A first text.", "first.txt"), programs.state(tea)
    with serving(tea, first, env={**os.environ, "TMPDIR": str(temporary)}) as server:
        assert "Done" in server.change("add", [("kept.txt", b"It was stored.")]).text
        folders = len(list((tea.path / "data").iterdir()))
        server.post("add", [("long.txt", b"We like tea and soup. " * 2_000_000)])
        until(lambda: len(list((tea.path / "data").iterdir())) > folders)
        workers = psutil.Process(server.process.pid).children(recursive=True)
        server.process.kill()
        until(lambda: not any(map(is_running, workers)))
    assert sorted(tea.list()["name"]) == ["first", "kept", "tea"]
    assert programs.state(tea)["tea"] == before["tea"]
    assert set(tea.check()["status"]) == {"ok"}
    assert not list(temporary.rglob("long.txt"))

    with serving(tea, first) as server:
        assert "'first' is already stored" in server.start("/").text
        taken = programs.run(tea, "serve", "--no-browser", "--port", server.port)
        programs.assert_refused(taken, "another --port")
        server.start("/sql/result", q=ENDLESS)
        server.process.send_signal(signal.SIGINT)
        assert server.process.wait(30) == 130
        assert "Traceback" not in server.process.stderr.read()
