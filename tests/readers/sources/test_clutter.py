import zipfile

import polars as pl
import pytest


def filled(folder, names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text("Some words.")
    return folder


@pytest.mark.parametrize("way", ["folder", "glob", "zip"])
@pytest.mark.parametrize(
    "name", ["desktop.ini", "Thumbs.db", "a.txt~", "a.txt.bak", "Site.url", "README.md", "LICENSE"]
)
def test_a_file_that_is_not_a_text_is_skipped_and_named(read, tmp_path, told, name, way):
    folder = filled(tmp_path / "texts", ["a.txt", name])
    with zipfile.ZipFile(tmp_path / "texts.zip", "w") as archive:
        for path in folder.iterdir():
            archive.write(path, path.name)
    source = {"folder": folder, "glob": folder / "*", "zip": tmp_path / "texts.zip"}[way]
    assert read(source).documents["id"].to_list() == ["a"]
    assert "Skipped 1 file" in told.text
    assert name in told.text


def test_a_file_that_is_named_is_read(read, tmp_path):
    filled(tmp_path, ["README.md", "desktop.ini"])
    assert read(tmp_path / "README.md", tmp_path / "desktop.ini").documents.height == 2


@pytest.mark.parametrize(
    "names", [["README.md", "guide.md"], ["a/README.md", "b/README.md", "notes.txt"]]
)
def test_a_readme_that_may_be_a_text_is_read_and_named(read, tmp_path, told, names):
    assert read(filled(tmp_path, names)).documents.height == len(names)
    assert "README.md" in told.text


@pytest.mark.parametrize("suffix", ["parquet", "arrow", "jsonl"])
def test_a_data_set_gives_its_rows_under_ids_that_do_not_repeat(read, tmp_path, told, suffix):
    others = ["README.md", "dataset_info.json", "state.json", "data/_SUCCESS", ".gitattributes"]
    filled(tmp_path, others)
    frame = pl.DataFrame({"text": ["Snow.", "Ice."]})
    write = {"parquet": frame.write_parquet, "arrow": frame.write_ipc_stream}
    for shard in range(2):
        write.get(suffix, frame.write_ndjson)(tmp_path / f"data/train-{shard}.{suffix}")
    assert read(tmp_path).documents["id"].to_list() == ["1", "2", "3", "4"]
    [message] = told.messages
    assert "Skipped 5 files" in message


def test_a_pattern_may_ask_for_backups(read, tmp_path):
    assert read(filled(tmp_path, ["a.bak", "b.txt"]) / "*.bak").documents["id"].to_list() == ["a"]
