"""Text that was exported as tokens is not tokenized a second time."""

import gzip
import json
import shutil

import pytest

import lmsql
from lmsql import LmsqlError

PROSE = (
    "Mr. Lowe paid $3.50 at St. Mary's. “Is it you?” she asked. He agreed; they were generously "
    "housed in New York!\n\n* * *\n\nThe U.S. ship, i.e. the Tern, sailed at 5 p.m. on Monday. "
    "It was “late.” Nobody cared <s> at all.\n\nTHE END\n\nDr. Gray agreed... and left.\n"
)
MODELS = {
    "words": {},
    "forms": {"unit": "form"},
    "stems": {"unit": "stem"},
    "lemmas": {"unit": "lemma"},
    "no marks": {"punctuation": "drop"},
    "runs": {"punctuation": "break"},
    "characters": {"tokenizer": "characters"},
    "whitespace": {"tokenizer": "whitespace"},
    "subwords": {"tokenizer": "bpe:280"},
    "subwords without marks": {"tokenizer": "bpe:280", "punctuation": "drop"},
}


def figures(db, text, model="m", **options):
    row = db.perplexity(model, text, **options).row(0, named=True)
    return pytest.approx([row["predictions"], row["oov"], row["perplexity"]])


def assert_same(db, one, other, **options):
    assert figures(db, one, **options).expected == figures(db, other, **options)


@pytest.fixture
def exported(db, file, tmp_path):
    def export(text=PROSE, tokenizer=None, **options):
        db.add("book", file(text), tokenizer=tokenizer)
        db.train("m", "book", **options)
        db.export("book", tmp_path / "t.txt", like="m")
        return tmp_path / "t.txt"

    return export


@pytest.mark.parametrize("kind", MODELS)
def test_a_model_scores_its_export_as_it_does_the_text(db, exported, caplog, kind):
    path = exported(**MODELS[kind])
    expected = figures(db, "book").expected
    caplog.clear()
    assert expected == figures(db, path)
    assert "'m' was trained on all" in caplog.text
    db.add("again", path)
    assert expected == figures(db, "again")


@pytest.mark.parametrize("kind", ["words", "stems", "no marks", "characters", "subwords"])
def test_other_commands_keep_the_tokens(db, exported, tmp_path, caplog, kind):
    path = exported(**MODELS[kind])
    selection = {key: value for key, value in MODELS[kind].items() if key != "tokenizer"}
    assert db.ngrams(path, n=2, top=0, **selection).equals(
        db.ngrams("book", n=2, top=0, **selection)
    )
    db.export(path, tmp_path / "twice.txt", like="m")
    assert (tmp_path / "twice.txt").read_text() == path.read_text()
    db.train("second", path, **selection)
    caplog.clear()
    assert figures(db, "book").expected == figures(db, "book", "second")
    assert "'second' was trained on all" in caplog.text

    db.filter("m", path, output=tmp_path / "scored.jsonl")
    rows = map(json.loads, (tmp_path / "scored.jsonl").read_text().splitlines())
    expected = zip(db.score("m", "book")["perplexity"], path.read_text().splitlines(), strict=True)
    found = [row["perplexity"] for row in rows if row["perplexity"]]
    assert found == pytest.approx([perplexity for perplexity, line in expected if line])


def test_tags_are_scored_as_tags(db, file, tmp_path):
    rows = ["1\tBirds\t_\tNOUN\tNNS", "2\tsing\t_\tVERB\tVBP", "3\t.\t_\tPUNCT\t."]
    db.add("bank", file("".join(row + "\t_" * 5 + "\n" for row in rows), "bank.conllu"))
    db.train("m", "bank", unit="pos")
    db.export("bank", tmp_path / "t.txt", like="m")
    assert_same(db, "bank", tmp_path / "t.txt")


@pytest.mark.parametrize("repeats", [1, 2500])
def test_it_is_known_under_any_name_compression_or_line_end(db, exported, cli, tmp_path, repeats):
    path = exported(PROSE * repeats)
    expected = figures(db, "book").expected
    db.drop("book")
    (packed := tmp_path / "copy.gz").write_bytes(gzip.compress(path.read_bytes()))
    (windows := tmp_path / "dos.txt").write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    assert expected == figures(db, packed)
    assert expected == figures(db, windows)
    ran = cli("perplexity", "m", "-", "--format", "json", stdin=path.read_text())
    assert ran.json[0]["perplexity"] == pytest.approx(expected[2])
    assert "was trained on all" in ran.err
    assert expected != figures(db, path, input_format="text")


def test_only_the_parts_that_a_model_saw_draw_the_warning(db, file, tmp_path, caplog):
    db.add("book", file(PROSE * 3))
    db.split("book")
    db.export("book:test", test := tmp_path / "test.txt")
    db.train("m", "book:train")
    assert_same(db, "book:test", test)
    assert "was trained on" not in caplog.text
    db.train("whole", "book")
    db.perplexity("whole", test)
    assert "'whole' was trained on all" in caplog.text
    with pytest.raises(LmsqlError, match="a test part"):
        db.mix("both", "m", "whole", dev=test)


def test_subwords_give_their_text_back(db, exported, file):
    path = exported(tokenizer="bpe:280")
    stored, read = db.perplexity("m", "book", path, bits_per_byte=True)["bits_per_byte"]
    assert stored == pytest.approx(read)
    db.train("words", file(PROSE))
    assert figures(db, file(PROSE), "words").expected == figures(db, path, "words")


@pytest.mark.parametrize(
    ("tokenizer", "options"),
    [("bpe:280", {}), ("characters", {}), ("words", {"input_format": "tokens"})],
)
def test_another_warehouse_reads_it_too(db, exported, tmp_path, tokenizer, options):
    path = exported(tokenizer=tokenizer)
    shutil.copytree(db.path, tmp_path / "other", ignore=shutil.ignore_patterns("exports"))
    other = lmsql.connect(tmp_path / "other")
    assert figures(db, "book").expected == figures(other, path, **options)


def test_tokens_from_elsewhere_draw_a_hint(db, file, caplog):
    db.add("plain", file("the cat sat .\n" * 9))
    assert 'input_format="tokens"' in caplog.text


def test_a_damaged_record_is_an_error_that_names_it(db, file, tmp_path):
    db.add("book", file(PROSE * 3), tokenizer="bpe:280")
    db.split("book")
    db.train("m", "book")
    db.export("book:test", path := tmp_path / "t.txt", like="m")
    records = sorted((db.path / "exports").iterdir())
    assert len(records) == 3
    for record in records:
        whole = record.read_bytes()
        record.write_bytes(whole[:-20] + bytes([whole[-20] ^ 1]) + whole[-19:])
        with pytest.raises(LmsqlError, match=record.name):
            db.perplexity("m", path)
        record.write_bytes(whole)


@pytest.mark.parametrize("name", ["book", "again"])
def test_a_warehouse_that_takes_no_record_still_exports(
    db, exported, tmp_path, monkeypatch, caplog, name
):
    def read_only(_):
        raise PermissionError("Read-only")

    db.add("again", path := exported())
    monkeypatch.setattr("lmsql.readers.formats.exported_tokens.replacing", read_only)
    db.export(name, tmp_path / "second.txt", like="m")
    assert (tmp_path / "second.txt").read_text() == path.read_text()
    assert "no record of this export" in caplog.text
