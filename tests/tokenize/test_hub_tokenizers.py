"""`hf:NAME`, against a hub of our own on this machine."""

import os
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from programs import assert_refused, run
from subword_files import STORY, like_gpt

pytestmark = pytest.mark.slow

ERRORS = {
    "gated": (403, "GatedRepo"),
    "bare": (404, "EntryNotFound"),
    "typo": (404, "RepoNotFound"),
}


@pytest.fixture
def hub(tmp_path):
    """The environment that names it, and the files that it was asked for."""
    like_gpt(tmp_path / "served.json")
    content, asked = (tmp_path / "served.json").read_bytes(), []

    class Hub(BaseHTTPRequestHandler):
        def do_HEAD(self):
            asked.extend([self.path] * ("/resolve/" in self.path))
            status, code = ERRORS.get(self.path.split("/")[2], (200, ""))
            self.send_response(status)
            headers = {"X-Error-Code": code, "X-Repo-Commit": "a" * 40, "ETag": '"b"'}
            for name, value in (headers | {"Content-Length": len(content)}).items():
                self.send_header(name, value)
            self.end_headers()

        def do_GET(self):
            self.do_HEAD()
            self.wfile.write(content)

    with HTTPServer(("127.0.0.1", 0), Hub) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        plain = {name: value for name, value in os.environ.items() if not name.startswith("HF_")}
        address = f"http://127.0.0.1:{server.server_port}"
        own = {"HF_ENDPOINT": address, "HF_HOME": str(tmp_path / "hf"), "no_proxy": "127.0.0.1"}
        yield plain | own, asked
        server.shutdown()


def test_one_file_is_fetched_and_never_needed_again(db, file, hub, tmp_path):
    env, asked = hub
    ran = run(db, "add", "story", file(STORY), "--tokenizer", "hf:someone/tiny", env=env)
    assert ran.returncode == 0, ran.stderr
    assert set(asked) == {"/someone/tiny/resolve/main/tokenizer.json"}
    asked.clear()
    no_cache = env | {"HF_HOME": str(tmp_path / "empty")}
    ran = run(db, "train", "model", "story", "--tokenizer", "hf:someone/tiny", env=no_cache)
    assert (ran.returncode, asked) == (0, [])


@pytest.mark.parametrize(
    ("name", "offline", "remedy"),
    [
        ("gated", "0", "hf auth login"),
        ("bare", "0", "it has no tokenizer.json"),
        ("typo", "0", "no public model of that name"),
        ("tiny", "1", "the hub cannot be reached"),
    ],
)
def test_a_failure_gets_its_cause_and_a_remedy(db, file, hub, name, offline, remedy):
    env = hub[0] | {"HF_HUB_OFFLINE": offline}
    ran = run(db, "add", "story", file(STORY), "--tokenizer", f"hf:someone/{name}", env=env)
    assert_refused(ran, remedy)
    assert "hf:PATH" in ran.stderr
