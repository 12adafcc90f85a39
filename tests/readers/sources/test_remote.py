"""Sources in stores, each of which is a server that the test starts on this machine."""

import base64
import gzip
import json
import os
import socket
import sys
import traceback
import zipfile

import fsspec
import polars as pl
import programs
import pytest
import stores
import trustme
import workbench
from stores import SECRET

from lmsql.core.errors import LmsqlError, UsageError
from lmsql.core.parameters import Address
from lmsql.readers.sources import remote
from lmsql.web.served import Served


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("store")
    (folder / "texts/more").mkdir(parents=True)
    (folder / "texts/a b.txt").write_text("We like tea.")
    (folder / "texts/more/c.txt.gz").write_bytes(gzip.compress(b"Soup is hot."))
    (folder / "texts/README.md").write_text("About them.")
    (folder / "texts/_SUCCESS").write_text("1")
    with zipfile.ZipFile(folder / "texts/z.zip", "w") as archive:
        archive.writestr("d.txt", "Bread is dry.")
    for number in (1, 2):
        rows = pl.DataFrame({"text": [f"we like tea {number}", "cold soup"], "n": [number, 0]})
        rows.write_ndjson(folder / f"part-{number}.jsonl")
        rows.write_parquet(folder / f"part-{number}.parquet")
    (folder / "about.csv").write_text("file,year\na b.txt,1818\n")
    return folder


@pytest.fixture(scope="module")
def s3(folder):
    with stores.s3_server() as client:
        stores.upload(client, folder, "tea")
        yield client


@pytest.fixture
def site(folder, monkeypatch):
    """Over HTTPS where a variable can name the authorities to trust."""
    authority = trustme.CA()
    with (
        stores.serving(folder, authority=authority if sys.platform == "linux" else None) as server,
        authority.cert_pem.tempfile() as trusted,
    ):
        monkeypatch.setenv("SSL_CERT_FILE", trusted)
        monkeypatch.setenv("NETRC", os.devnull)
        monkeypatch.setenv("no_proxy", "*")
        yield server


@pytest.fixture(params=["s3", "site"])
def root(request):
    store = request.getfixturevalue(request.param)
    return "s3://tea" if request.param == "s3" else store.url


def documents(db, source):
    db.add("a", source, replace=True)
    return db.sql("select * exclude (source) from documents order by document").rows()


@pytest.mark.parametrize(
    "name", ["texts/a b.txt", "texts/z.zip", "texts/**", "*/*.txt", "part-*.jsonl", "*.parquet"]
)
def test_a_store_gives_what_a_disk_does(db, folder, root, name):
    assert documents(db, f"{root}/{name}") == documents(db, folder / name)


@pytest.mark.parametrize("name", ["texts", "texts/", "t?xts", "part-[12].jsonl"])
def test_so_do_the_folders_and_patterns_of_s3(db, folder, s3, name):
    assert documents(db, f"s3://tea/{name}") == documents(db, folder / name)


def test_filter_and_any_text_and_a_sheet_may_be_there(tea, folder, root, tmp_path):
    tea.train("m", "tea", order=2)
    for name, place in (("theirs", root), ("ours", folder)):
        tea.filter("m", f"{place}/part-*.jsonl", output=tmp_path / name)
    assert (tmp_path / "theirs").read_text() == (tmp_path / "ours").read_text() != ""
    tea.add(root.partition(":")[0], f"{root}/texts/a b.txt", metadata=f"{root}/about.csv")
    assert tea.sql("select source from documents where year = 1818").item().startswith(root)
    assert tea.count(f"{root}/part-*.jsonl", "soup")["count"].to_list() == [2]


def test_reading_past_the_end_logs_nothing(site, caplog):
    with remote.web_file(Address(f"{site.url}/about.csv"))() as file:
        assert [bool(file.read()) for _ in range(9)] == [True] + [False] * 8
    assert not caplog.text


def test_a_later_command_sees_what_has_changed(db, s3):
    s3.create_bucket(Bucket="news")
    for count in (1, 2):
        s3.put_object(Bucket="news", Key=f"{count}.txt", Body=b"Tea.")
        assert len(documents(db, "s3://news/*.txt")) == count


@pytest.mark.parametrize(
    ("name", "message"), [("none.txt", "no such file"), ("*.none", "No file matches")]
)
def test_what_is_not_there_is_named(db, root, name, message):
    with pytest.raises(LmsqlError, match=message) as refusal:
        db.add("a", f"{root}/part-1.jsonl", f"{root}/{name}")
    assert f"{root}/{name}" in str(refusal.value)


def test_a_bucket_is_private_unless_it_is_public(db, s3, monkeypatch):
    monkeypatch.setitem(fsspec.config.conf, "s3", {"anon": True})
    s3.put_object(Bucket="tea", Key="public", Body=b"Tea.", ACL="public-read")
    assert len(documents(db, "s3://tea/public")) == 1
    with pytest.raises(LmsqlError, match=r"access was refused.*AWS_PROFILE"):
        db.add("b", "s3://tea/part-1.jsonl")


def test_s3_without_its_package_names_the_extra(db, s3):
    ran = programs.run(
        db, "add", "a", "s3://tea/a", prelude="import sys; sys.modules['s3fs'] = None"
    )
    programs.assert_refused(ran, "the extra `s3`")


@pytest.mark.parametrize("name", ["part-1.jsonl", "*.jsonl"])
@pytest.mark.parametrize("status", [403, 503])
def test_a_refusal_is_an_error_that_quotes_no_secret(db, site, status, name):
    site.refusal = lambda _: status
    address = site.url.replace("//", f"//ann:{SECRET}@") + f"/{name}?sig={SECRET}"
    with pytest.raises(LmsqlError, match=f"HTTP status {status}") as refusal:
        db.add("a", address)
    assert SECRET not in "".join(traceback.format_exception(refusal.value))


def test_a_folder_that_refuses_is_not_passed_over(db, site):
    site.refusal = lambda request: 403 * ("more" in request.path)
    with pytest.raises(LmsqlError, match="refused"):
        db.add("a", f"{site.url}/texts/**")


@pytest.mark.parametrize("scheme", ["http", "s3"])
def test_a_silent_or_absent_server_is_an_error(db, s3, monkeypatch, scheme):
    monkeypatch.setattr(remote, "TIMEOUT_SECONDS", 0.1)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        monkeypatch.setenv("AWS_ENDPOINT_URL", url := f"http://127.0.0.1:{silent.getsockname()[1]}")
        address = f"{url}/a.txt" if scheme == "http" else "s3://tea/a.txt"
        with pytest.raises(LmsqlError, match="timed out"):
            db.add("a", address)
    with pytest.raises(LmsqlError, match="cannot be reached"):
        db.add("a", address)


def test_a_password_and_a_signature_are_sent_and_neither_shown_nor_stored(cli, db, site, tmp_path):
    query, login = f"?sig={SECRET}%2F", base64.b64encode(f"ann:{SECRET}".encode()).decode()
    site.refusal = lambda request: (
        403 * (not request.path.endswith(query) or login not in request.headers["Authorization"])
    )
    address = site.url.replace("//", f"//ann:{SECRET}@") + f"/texts/a%20b.txt{query}"
    for command in [
        ["add", "a", address],
        ["train", "m", address, "--order", "2"],
        ["perplexity", "m", address],
        ["ngrams", f"{address}@narration"],
        ["ngrams", address, "--show-sql"],
        ["compare", "a", address, "--output", tmp_path / "report.html"],
        ["show", "m"],
        ["history"],
        ["sql", "from documents", "--format", "json"],
    ]:
        ran = cli(*command)
        assert ran.code == 0, ran.err
        assert SECRET not in ran.out + ran.err
    assert (ran.json[0]["id"], ran.json[0]["source"]) == ("a b", f"{site.url}/texts/a%20b.txt")
    assert all("credentials" in each for each in db.history()["missing"])
    assert not any(SECRET.encode() in each for each in programs.files(tmp_path).values() if each)


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("https://ann:p@ss@tea.example/a.txt?b=c@d#e", "https://tea.example/a.txt"),
        ("https://tea.example:8080/@ann/a", "https://tea.example:8080/@ann/a"),
        ("s3://key:se/cret@tea/a?.txt", "s3://tea/a?.txt"),
        ("hf://datasets/ann/tea@main/a", "hf://datasets/ann/tea@main/a"),
    ],
)
def test_an_address_shows_no_secret(typed, shown):
    assert Address(typed) == shown


def test_only_what_stands_for_a_file_is_taken_for_an_address(db, file):
    db.add("a", file("See https://tea.example/a?b=c now."))
    assert db.count("a", "https://tea.example/a?b=c")["count"].to_list() == [1]


def test_a_file_s_address_is_guarded_as_its_path_is(db, file):
    source = file("We like tea.")
    with pytest.raises(UsageError, match="input of this command"):
        db.add("a", f"file://{source}", rejected=source)


@pytest.mark.slow
def test_the_hub_is_read_with_its_token(db, folder, tmp_path):
    with stores.serving(folder, stores.Hub) as hub:
        # The hub's package reads these when it is imported.
        own = {name: value for name, value in os.environ.items() if not name.startswith("HF_")}
        own |= {"HF_ENDPOINT": hub.url, "HF_HOME": str(tmp_path), "no_proxy": "*"}
        command = "add", "a", "hf://datasets/ann/tea/*.parquet", "--format", "json"
        programs.assert_refused(programs.run(db, *command, env=own), "HF_TOKEN")
        ran = programs.run(db, *command, env=own | {"HF_TOKEN": SECRET})
    assert json.loads(ran.stdout)[0]["documents"] == 4
    assert db.sql("select min(source) from documents").item().endswith("ann/tea/part-1.parquet")


@pytest.mark.slow
def test_the_workbench_opens_no_address_that_a_request_names(tea, site):
    address = f"{site.url}/part-1.jsonl"
    with workbench.serving(tea) as server:
        assert address in server.change("train", model="m", text=address).text
        server.change("train", model="m", text="tea", dev=address)
        server.change("add", [(address, b"Tea.")], name="a", metadata=address)
        server.get("/search", text=address, against=address, q="tea")
    with pytest.raises(UsageError, match="opens no address"):
        Served(tea.path, tea.limits).keywords("tea", address)
    assert site.requests == []
    with workbench.serving(tea, f"{address}?sig={SECRET}") as server:
        assert "part-1" in (page := server.get("/").text)
    assert SECRET not in page
