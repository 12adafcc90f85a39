import json
import lzma
from importlib import import_module

import pytest
from programs import finish, start

from lmsql.readers.sources.archives import COMPRESSIONS


@pytest.fixture
def prose(db, file):
    db.add("prose", file("The cats ran, and It’s late.\n\n* * *\n\nNew York sleeps."))
    return db


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ("", "The cats ran , and It’s late .\n* * *\nNew York sleeps .\n"),
        ("--unit word", "the cats ran , and it's late .\n* * *\nnew york sleeps .\n"),
        ("--punctuation drop", "The cats ran and It’s late\n\nNew York sleeps\n"),
        ("--unit stem --punctuation break", "the cat ran\nand it late\nnew york sleep\n"),
    ],
)
def test_a_text_takes_the_reading_options(prose, cli, options, expected):
    assert cli("export", "prose", "-", *options.split()).out == expected


def test_like_takes_a_model_s_reading_and_phrases(prose, cli, file):
    phrases = file("New York\n")
    prose.train("model", file("New York wakes."), punctuation="drop", phrases=phrases)
    ran = cli("export", "prose", "-", "--like", "model")
    assert ran.out == "the cats ran and it's late\n\nnew_york sleeps\n"
    assert cli("export", file("In New York!"), "-", "--like", "model").out == "in new_york\n"


def test_like_spells_a_word_that_looks_like_a_symbol_as_arpa_does(db, lines, cli):
    lines("text", "a <S> b </s>\n")
    db.train("model", "text")
    assert cli("export", "text", "-", "--like", "model").out == "a \\<s> b \\</s>\n"
    assert cli("export", "text", "-").out == "a <S> b </s>\n"


def test_standard_output_gets_the_file_and_nothing_else(tea, cli, tmp_path):
    tea.train("model", "tea")
    tea.export("model", tmp_path / "model.arpa")
    ran = cli("export", "model", "-")
    assert ran.out == (tmp_path / "model.arpa").read_text()
    assert "--like model" in ran.err
    assert json.loads(cli("export", "tea", "-", "--format", "jsonl").out)["document"] == 1
    assert "we like tea" not in cli("export", "tea", "-", "--show-sql").out


@pytest.mark.usefixtures("small_shards")
@pytest.mark.parametrize("compression", COMPRESSIONS)
def test_a_further_suffix_compresses(tea, tmp_path, compression):
    tea.train("model", "tea", order=2)
    for name, plain in [("tea", "a.txt"), ("tea", "a.jsonl"), ("model", "a.arpa")]:
        tea.export(name, tmp_path / plain)
        tea.export(name, packed := tmp_path / (plain + compression))
        with import_module(COMPRESSIONS[compression]).open(packed) as opened:
            assert opened.read() == (tmp_path / plain).read_bytes()
    assert tea.import_("back", packed)["ngrams"].sum() == tea.show("model")["ngrams"].item()


def test_suffixes_may_be_in_any_case(tea, tmp_path):
    tea.export("tea", tmp_path / "TEA.TXT.XZ")
    assert lzma.decompress((tmp_path / "TEA.TXT.XZ").read_bytes()).startswith(b"we like tea\n")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("tea out.gz", "End its name in"),
        ("tea out.parquet.gz", "compressed already"),
        ("tea out.jsonl --unit word", "in a .txt file"),
        ("model out.arpa --like model", "in a .txt file"),
        ("tea out.txt --like model --unit word", "not both"),
        ("tea out.txt --like modle", "Did you mean 'model'"),
        ("tea out.txt --unit pos", "annotate"),
        ("tea - --format csv", "--format jsonl"),
        ("tea - --output out.csv", "Leave --output out"),
    ],
)
def test_a_wrong_request_is_refused_and_writes_nothing(
    tea, cli, tmp_path, monkeypatch, arguments, cause
):
    tea.train("model", "tea", order=1)
    monkeypatch.chdir(tmp_path)
    ran = cli("export", *arguments.split())
    assert (ran.code > 0, ran.out) == (True, "")
    assert cause in ran.err
    assert not [*tmp_path.glob("out*"), *tmp_path.glob(".lmsql*")]


@pytest.mark.slow
@pytest.mark.parametrize("name", ["text", "model"])
def test_a_closed_pipe_ends_quietly(db, lines, name):
    lines("text", "\n".join(f"w{k} w{k % 97} w{k % 89}" for k in range(30_000)))
    db.train("model", "text")
    process = start(db, "export", name, "-")
    assert process.stdout.read(1)
    process.stdout.close()
    process.stdout = None
    assert finish(process).stderr == ""
