import ssl
import sys
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread

import pytest
import trustme

from lmsql.core.errors import LmsqlError
from lmsql.readers.sources import downloads

BOOK = (
    b"Title: Tea\nAuthor: Ann\n\n*** START OF THE PROJECT GUTENBERG EBOOK TEA ***\nWe like tea.\n"
    b"*** END OF THE PROJECT GUTENBERG EBOOK TEA ***\nLicence"
)
GENERATED = "/cache/epub/84/pg84.txt"


class Mirror(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append((self.path, self.headers["User-Agent"]))
        status, body, headers = self.server.answers.get(self.path, (404, b"", {}))
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture(autouse=True)
def mirror(monkeypatch, tmp_path):
    with HTTPServer(("127.0.0.1", 0), Mirror) as server:
        server.answers, server.requests = {GENERATED: (200, BOOK, {})}, []
        monkeypatch.setenv("LMSQL_GUTENBERG_MIRROR", f"http://127.0.0.1:{server.server_port}/")
        monkeypatch.setenv("LMSQL_CACHE", str(tmp_path / "cache"))
        monkeypatch.setenv("no_proxy", "*")
        Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


def test_a_book_is_downloaded_once_by_a_program_that_names_itself(read, mirror):
    for _ in range(2):
        loaded = read("gutenberg:84")
        assert loaded.texts == ["We like tea."]
    assert loaded.documents.select("id", "title", "author").row(0) == ("gutenberg:84", "Tea", "Ann")
    [(_, agent)] = mirror.requests
    assert agent.startswith("lmsql/")


@pytest.mark.parametrize(
    ("number", "place"),
    [(1184, "/1/1/8/1184/1184-0.txt"), (84, "/8/84/84-8.txt"), (5, "/0/5/5.txt")],
)
def test_a_mirror_of_the_main_collection_serves_too(read, mirror, number, place):
    mirror.answers = {place: (200, BOOK, {})}
    assert read(f"gutenberg:{number}").texts == ["We like tea."]


def test_the_cache_is_under_xdg_cache_home_by_default(read, monkeypatch, tmp_path):
    monkeypatch.delenv("LMSQL_CACHE")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    read("gutenberg:84")
    assert (tmp_path / "lmsql/gutenberg/pg84.txt").read_bytes() == BOOK


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        ((404, b"", {}), "no plain text of that number"),
        ((503, b"", {}), "status 503"),
        ((200, BOOK, {"Content-Length": 9999}), "broke off"),
        ((200, b"<!DOCTYPE html><p>Sign in", {}), "web page"),
        ((200, b"", {}), "empty file"),
    ],
)
def test_a_failed_download_is_named_and_not_cached(read, mirror, answer, cause):
    mirror.answers[GENERATED] = answer
    with pytest.raises(LmsqlError, match=f"gutenberg:84 from http://127.*{cause}"):
        read("gutenberg:84")
    mirror.answers[GENERATED] = (200, BOOK, {})
    assert read("gutenberg:84").texts == ["We like tea."]


def test_a_redirect_to_the_website_is_not_followed(read, mirror, monkeypatch):
    monkeypatch.setattr(downloads, "_WEBSITE", ["localhost"])
    mirror.answers[GENERATED] = (302, b"", {"Location": f"http://localhost:{mirror.server_port}/"})
    with pytest.raises(LmsqlError, match="website is for people"):
        read("gutenberg:84")
    assert len(mirror.requests) == 1


def test_requests_to_another_machine_are_spaced(read, mirror, monkeypatch):
    pauses = []
    monkeypatch.setattr(downloads, "_THIS_MACHINE", [])
    monkeypatch.setattr(downloads, "PAUSE_SECONDS", 1000)
    monkeypatch.setattr(downloads.time, "sleep", pauses.append)
    mirror.answers = {"/8/84/84-0.txt": (200, BOOK, {})}
    read("gutenberg:84")
    assert pauses == [pytest.approx(1000, abs=100)]


def test_a_mirror_must_be_a_web_address(read, monkeypatch):
    monkeypatch.setenv("LMSQL_GUTENBERG_MIRROR", "mirror")
    with pytest.raises(LmsqlError, match="must start with https://"):
        read("gutenberg:84")


def test_a_typo_costs_no_download(read, mirror):
    with pytest.raises(LmsqlError, match="Give its number"):
        read("gutenberg:84", "gutenberg:frankenstein")
    assert not mirror.requests


@pytest.fixture
def authority(mirror, monkeypatch):
    """The mirror over HTTPS, for a Python that has no certificates of its own."""
    authority, context = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(context)

    def accept():
        connection, address = mirror.socket.accept()
        return context.wrap_socket(connection, server_side=True), address

    mirror.get_request = accept
    monkeypatch.setenv("LMSQL_GUTENBERG_MIRROR", f"https://127.0.0.1:{mirror.server_port}")
    monkeypatch.setattr(ssl.SSLContext, "load_default_certs", lambda *_: None)
    return authority


@pytest.mark.skipif(sys.platform != "linux", reason="only here does a variable name the store")
def test_a_certificate_that_the_system_trusts_is_trusted(read, authority, monkeypatch):
    with authority.cert_pem.tempfile() as store:
        monkeypatch.setenv("SSL_CERT_FILE", store)
        assert read("gutenberg:84").texts == ["We like tea."]


def test_any_other_is_refused_without_blaming_the_mirror(read, authority, mirror):
    with pytest.raises(LmsqlError, match="does not trust the certificate") as refusal:
        read("gutenberg:84")
    assert "another mirror" not in str(refusal.value)
    assert not mirror.requests
