"""The scores that records get, and which records are kept."""

import gzip
import json
import math
import subprocess
import sys

import pytest

from lmsql import LmsqlError


def records(text):
    return [json.loads(line) for line in text.split("\n") if line]


def ids(text):
    return [each["id"] for each in records(text)]


@pytest.mark.parametrize(
    ("loading", "training"),
    [
        ({}, {"order": 3}),
        ({}, {"punctuation": "break", "unit": "stem"}),
        ({"segment": "paragraph"}, {"punctuation": "drop", "no_boundaries": True}),
        ({"tokenizer": "whitespace"}, {"smoothing": "mle"}),
        ({"tokenizer": "characters"}, {"order": 4}),
    ],
)
def test_a_perplexity_is_that_of_score_by_document(db, file, tmp_path, loading, training):
    db.add("book", file("We like tea. Tea, we like!\n\nDr. Who likes soup, or bread."), **loading)
    db.train("model", "book", **{"smoothing": "witten-bell", **training})
    texts = [
        "We like tea.",
        " Tea,\r\nwe\xa0like…\n\nDr. No ",
        "?!",
        "",
        "<EOS> é 😀",
        42,
        ["a", "b"],
    ]
    source = file("\n".join(json.dumps({"text": each}) for each in texts), "in.jsonl")
    expected = dict(db.score("model", source, by="document")["id", "perplexity"].rows())
    db.filter("model", source, output=tmp_path / "out.jsonl")
    found = [each["perplexity"] for each in records((tmp_path / "out.jsonl").read_text())]
    wanted = [expected.get(str(row), math.inf) for row in range(1, len(texts) + 1)]
    assert found == [None if x == math.inf else pytest.approx(x, rel=1e-12) for x in wanted]


def test_a_threshold_divides_the_records_in_their_order(cli, model, crawl, tmp_path, small_batches):
    scored = records(cli("filter", "model", crawl).out)
    most = sorted(each["perplexity"] for each in scored)[1]
    rest = tmp_path / "rest.jsonl.gz"
    ran = cli("filter", "model", crawl, "--max-perplexity", most, "--rejected", rest)
    assert records(ran.out) == [scored[0], scored[2]]
    assert records(gzip.decompress(rest.read_bytes()).decode()) == [scored[1], scored[3]]
    assert "Kept 2 of 4 records." in ran.err
    assert model.list()["name"].to_list() == ["book", "model"]


def test_buckets_are_thirds_of_all_the_input(cli, model, small_batches):
    texts = ["We like tea" + " zork" * n for n in (4, 0, 8, 2, 6, 1, 7, 3, 5)]
    lines = "".join(json.dumps({"id": n, "text": x}) + "\n" for n, x in enumerate([*texts, " "]))
    arguments = "filter", "model", "-", "--input-format", "jsonl"
    buckets = [each["bucket"] for each in records(cli(*arguments, "--buckets", stdin=lines).out)]
    assert buckets == [
        "middle",
        "head",
        "tail",
        "head",
        "tail",
        "head",
        "tail",
        "middle",
        "middle",
        None,
    ]
    assert ids(cli(*arguments, "--keep", "head,tail", stdin=lines).out) == [1, 2, 3, 4, 5, 6]
    assert cli(*arguments, "--buckets").out == ""


def test_a_second_model_adds_the_difference_that_score_gives(cli, model, crawl):
    model.train("junk", crawl, order=2, smoothing="witten-bell")
    columns = ["perplexity", "against_perplexity", "cross_entropy_difference"]
    expected = model.score("model", crawl, by="document", against="junk")[columns]
    found = records(cli("filter", "model", crawl, "--against", "junk", "--buckets").out)
    assert [[x[name] for name in columns] for x in found] == list(
        map(pytest.approx, expected.rows())
    )
    ranked = sorted(found, key=lambda each: each["cross_entropy_difference"])
    assert [each["bucket"] for each in ranked] == ["head", "head", "middle", "tail"]
    most = ranked[0]["cross_entropy_difference"]
    ran = cli("filter", "model", crawl, "--against", "junk", "--max-difference", most)
    assert ids(ran.out) == [ranked[0]["id"]]


def test_junk_gains_nothing_from_a_small_first_model(cli, db, file, tmp_path):
    wanted = file("We like tea. We like soup. Tea is hot. Soup, we say!", "wanted.txt")
    sample = file(" ".join(f"The tax on item{n} is due." for n in range(200)), "sample.txt")
    texts = ["We like tea.", "The tax on item7 is due.", "zork qux vlim prag zork"]
    crawl = file(
        "\n".join(json.dumps({"id": n, "text": x}) for n, x in enumerate(texts)), "c.jsonl"
    )
    words, training = tmp_path / "words.parquet", {"order": 2, "smoothing": "witten-bell"}
    db.train("wanted", wanted, **training)
    db.train("own", sample, **training)
    own = cli("filter", "wanted", crawl, "--against", "own")
    bits = [each["cross_entropy_difference"] for each in records(own.out)]
    assert bits[0] < 0 < min(bits[1:])
    scored = db.score("wanted", crawl, by="document", against="own")
    assert scored["cross_entropy_difference"].to_list() == pytest.approx(bits)
    assert "'wanted' lacks 204 words of 'own'" in own.err

    cli("ngrams", wanted, "-n", 1, "--top", 0, "--punctuation", "keep", "--output", words)
    db.train("general", sample, vocabulary=words, **training)
    ran = cli("filter", "wanted", crawl, "--against", "general", "--max-difference", 0)
    assert ids(ran.out) == [0]
    assert "lacks" not in ran.err


def test_an_empty_text_has_no_perplexity_and_passes_no_threshold(cli, model, file):
    source = file('{"text": ""}\n{"text": null}\n{"text": " \\n"}\n', "empty.jsonl")
    ran = cli("filter", "model", source)
    assert [each["perplexity"] for each in records(ran.out)] == [None] * 3
    assert "3 had no text" in ran.err
    assert cli("filter", "model", source, "--max-perplexity", "inf").out == ""


def test_a_field_of_the_same_name_is_kept_unless_replaced(cli, model, file):
    source = file('{"perplexity" : {"a": "},"} , "n": 1.10,"text":"tea" }\n', "in.jsonl")
    ran = cli("filter", "model", source)
    assert (ran.code, ran.out) == (1, "")
    assert "already a field 'perplexity' in line 1" in ran.err
    (apart,) = records(cli("filter", "model", source, "--prefix", "new_").out)
    assert list(apart) == ["perplexity", "n", "text", "new_perplexity"]
    replaced = cli("filter", "model", source, "--replace").out
    assert replaced == f'{{ "n": 1.10,"text":"tea","perplexity":{apart["new_perplexity"]}}}\n'
    assert cli("filter", "model", source, "--unchanged").out == source.read_text()


@pytest.mark.parametrize(
    ("line", "fault"),
    [
        (b'{"text": "cut', "not valid JSON"),
        (b"[1, 2]", "not an object"),
        (b'{"body": "tea"}', "no field 'text'"),
        (b'{"text": "caf\xe9"}', "--encoding"),
        (b'{"text": "\\ud83d"}', "surrogate"),
        (b"[" * 100_000, "nested too deeply"),
    ],
    ids=lambda each: str(each)[:20],
)
def test_a_broken_record_stops_it_unless_it_can_be_rejected(cli, model, tmp_path, line, fault):
    source, out, rest = (tmp_path / f"{name}.jsonl" for name in ("in", "out", "rest"))
    good, junk = b'{"text": "We like tea."}\n', b'{"text": "zork blip"}\n'
    source.write_bytes(junk + b"\n" + good + line + b"\n" + junk)
    out.write_text("earlier")
    before = sorted(tmp_path.iterdir())
    ran = cli("filter", "model", source, "--output", out)
    assert ran.code == 1
    assert f"Line 4 of {source}" in ran.err
    assert fault in ran.err
    assert (out.read_text(), sorted(tmp_path.iterdir())) == ("earlier", before)

    options = "--rejected", rest, "--max-perplexity", 10, "--unchanged"
    ran = cli("filter", "model", source, "--output", out, *options)
    assert (out.read_bytes(), rest.read_bytes()) == (good, junk + line + b"\n" + junk)
    assert "Line 4" in ran.err


def test_impossible_records_are_told_of(cli, model, crawl):
    model.train("mle", "book", smoothing="mle")
    assert "probability 0 to 3 records" in cli("filter", "mle", crawl).err


def test_a_mixture_filters_unless_it_has_caches(model, crawl, tmp_path):
    model.train("unigram", "book", order=1, smoothing="add-lambda")
    model.mix("both", "model", "unigram", weights="0.7,0.3")
    expected = model.score("both", crawl, by="document")["perplexity"].to_list()
    summary = model.filter("both", crawl, output=tmp_path / "out.jsonl")
    assert summary.rows(named=True) == [{"records": 4, "kept": 4, "rejected": 0, "broken": 0}]
    found = records((tmp_path / "out.jsonl").read_text())
    assert [each["perplexity"] for each in found] == pytest.approx(expected)
    model.mix("cached", "model", cache=True, dev=crawl)
    with pytest.raises(LmsqlError, match="no index can hold it"):
        model.filter("cached", crawl)


@pytest.mark.parametrize(
    ("options", "code", "cause"),
    [
        ("--keep haed", 2, "Did you mean 'head'"),
        ("--max-perplexity nan", 2, "above 0"),
        ("--max-difference 0", 2, "--against"),
        ("--output a.jsonl --rejected ./a.jsonl", 2, "same file"),
        ("--output a.xlsx", 2, ".parquet"),
        ("--format markdown", 2, "jsonl"),
        ("--output nowhere/a.jsonl", 1, "no folder"),
        ("--text-column body", 1, "'id', 'source', 'text'"),
        ("book", 1, "is stored"),
        ("missing.jsonl", 1, "no file"),
    ],
)
def test_a_wrong_request_is_refused(cli, model, crawl, monkeypatch, options, code, cause):
    monkeypatch.chdir(crawl.parent)
    ran = cli("filter", "model", crawl, *options.split())
    assert (ran.code, ran.out) == (code, "")
    assert cause in ran.err


def test_showing_the_sql_reads_and_writes_nothing(cli, model, crawl, tmp_path):
    rest = tmp_path / "rest.jsonl"
    shown = cli("filter", "model", crawl, "--buckets", "--rejected", rest, "--show-sql").out
    assert "ntile(3)" in shown
    assert cli("sql", "-", stdin=shown).code == 0
    assert not rest.exists()


@pytest.mark.slow
def test_endless_input_streams_and_a_closed_pipe_ends_quietly(model, tmp_path):
    model.index("model")
    endless = [sys.executable, "-c", "while True: print('We like tea.')"]
    command = [sys.executable, "-m", "lmsql", "filter", "model", "-", "--rejected", "rest.txt"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "cwd": tmp_path}
    with (
        subprocess.Popen(endless, **pipes) as source,
        subprocess.Popen(command, stdin=source.stdout, **pipes) as process,
    ):
        assert process.stdout.readline().startswith(b"We like tea.\t")
        process.stdout.close()
        assert process.stderr.read() == b""
        source.kill()
    assert not list(tmp_path.glob("rest*")) + list(tmp_path.glob(".lmsql*"))


def test_a_floor_drops_the_records_that_score_too_well(cli, model, crawl):
    scored = records(cli("filter", "model", crawl).out)
    least = sorted(each["perplexity"] for each in scored)[2]
    ran = cli("filter", "model", crawl, "--min-perplexity", least)
    assert records(ran.out) == [scored[1], scored[3]]
    assert cli("filter", "model", crawl, "--min-perplexity", 9, "--max-perplexity", 8).code == 2
