import gzip
import io
import zipfile
from importlib import import_module

import pytest

from lmsql.core.errors import LmsqlError
from lmsql.readers.sources import archives
from lmsql.readers.sources.finding import Tally, find_sources, names_a_source

TEXT = " ".join(f"Word {number}." for number in range(300)).encode()


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


@pytest.fixture
def save(tmp_path):
    def save(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
        return path

    return save


@pytest.fixture(params=archives.COMPRESSIONS)
def compression(request):
    return request.param, import_module(archives.COMPRESSIONS[request.param]).compress


def test_every_stream_of_a_compressed_file_is_read_in_its_format(read, save, compression):
    suffix, compress = compression
    loaded = read(save(f"a.html{suffix}", compress(b"<p>One") + compress(b"<p>Two")))
    assert loaded.texts == ["One", "Two"]
    assert loaded.documents["id"].to_list() == ["a"]


@pytest.mark.parametrize("damage", [lambda data: data[:-20], lambda _: TEXT])
def test_a_damaged_compressed_file_is_named(read, save, compression, damage):
    suffix, compress = compression
    with pytest.raises(LmsqlError, match=rf"a\.txt\{suffix}: it is damaged"):
        read(save(f"a.txt{suffix}", damage(compress(TEXT))))


def test_a_zip_archive_is_read_like_a_folder(read, save, told):
    files = {
        "c.txt.gz": gzip.compress(b"C"),
        "b/in.zip": zipped({"x.md": "*B*"}),
        "a.txt": "A",
        "__MACOSX/._a.txt": "Fork",
        "style.css": "p {}",
    }
    loaded = read(save("all.zip", zipped(files)))
    assert loaded.texts == ["A", "B", "C"]
    assert loaded.documents["id"].to_list() == ["a", "b/in/x", "c"]
    assert "Skipped 2 files" in told.text


def test_a_member_can_be_copied_after_the_search_has_ended(save):
    path = save("all.zip", zipped({"in/t.CSV.gz": gzip.compress(TEXT)}))
    [source] = find_sources([path], Tally())
    assert (source.suffix, source.file_name) == (".csv", "t.CSV")
    with source.local() as copy:
        assert copy.read_bytes() == TEXT
    assert not copy.exists()


def test_a_damaged_archive_or_member_is_named(read, save):
    whole = zipped({"a.txt": TEXT})
    with pytest.raises(LmsqlError, match=r"cut\.zip: it is damaged"):
        read(save("cut.zip", whole[:-30]))
    with pytest.raises(LmsqlError, match=r"bad\.zip/a\.txt: it is damaged"):
        read(save("bad.zip", whole[:100] + bytes(20) + whole[120:]))


def test_an_encrypted_member_is_named(read, save):
    data = bytearray(zipped({"a.txt": TEXT}))
    data[data.rindex(b"PK\x01\x02") + 8] |= 1
    with pytest.raises(LmsqlError, match=r"a\.txt: it needs a password"):
        read(save("locked.zip", data))


@pytest.mark.parametrize(
    ("name", "pack"),
    [
        ("big.gz", gzip.compress),
        ("big.zip", lambda data: zipped({"a": data})),
        ("big.zip", lambda data: zipped({"a.gz": gzip.compress(data)})),
        ("big.docx", lambda data: zipped({"a": data})),
        ("big.epub", lambda data: zipped({"a": data})),
    ],
)
def test_expansion_past_the_limit_is_refused(read, save, monkeypatch, name, pack):
    monkeypatch.setattr(archives, "FREE_BYTES", 1000)
    with pytest.raises(LmsqlError, match=f"{name}: it expands to more than 500 times"):
        read(save(name, pack(b"a" * 2_000_000)))
    assert read(save("usual.gz", gzip.compress(TEXT))).text_of(1) == TEXT.decode()


def test_nesting_past_the_limit_is_refused(read, save):
    three = zipped({"2.zip": zipped({"3.zip": zipped({"a.txt": "A"})})})
    assert read(save("three.zip", three)).texts == ["A"]
    with pytest.raises(LmsqlError, match="nested more than 3 deep"):
        read(save("four.zip", zipped({"1.zip": three})))


@pytest.mark.parametrize(
    ("pattern", "ids"),
    [("*.txt", ["a"]), ("**/*.txt", ["a", "b/c"]), ("**", ["a", "b/c", "d"]), ("?/c.txt", ["b/c"])],
)
def test_a_glob_gives_each_file_once(read, save, tmp_path, pattern, ids):
    for name in ("a.txt", "b/c.txt", "d.md"):
        save(name, b"Text")
    assert read(tmp_path / pattern).documents["id"].to_list() == ids


def test_a_file_named_like_a_glob_is_itself(read, save):
    save("a1.txt", b"Other")
    assert read(save("a[1].txt", b"This")).texts == ["This"]


def test_a_glob_that_matches_nothing_is_named(read, tmp_path):
    with pytest.raises(LmsqlError, match=r"No file matches .*\*\.txt"):
        read(tmp_path / "*.txt")


def test_a_source_is_told_from_other_names(save, tmp_path):
    names = [str(save("a.txt", b"A")), "-", f"{tmp_path}/*.txt", "gutenberg:84"]
    assert all(map(names_a_source, names))
    assert not any(map(names_a_source, ["", "x" * 999, f"{tmp_path}/*.md", "gutenberg:train"]))


def test_zstd_with_a_window_of_two_gigabytes_is_read(read, tmp_path):
    zstd = import_module(archives.COMPRESSIONS[".zst"])
    with zstd.open(
        path := tmp_path / "RC_2020-05.zst",
        "wb",
        options={zstd.CompressionParameter.window_log: 31},
    ) as file:
        file.write(b'{"body": "We go."}\n')
    assert zstd.get_frame_info(path.read_bytes()).decompressed_size is None
    assert read(path, text_column="body").texts == ["We go."]
