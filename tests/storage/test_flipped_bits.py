"""With bits flipped in stored files, a command names a damaged file or gives the right answer."""

import json
import os
import random
import re
import shlex
import shutil
from pathlib import Path

import pytest
from polars.testing import assert_frame_equal

from lmsql import LmsqlError
from lmsql.catalog.on_demand import Shell
from lmsql.engine.session import Session
from lmsql.tokenize.subwords import codec_of

PROMISES = Path(__file__).parents[1] / "promises"
NOTES = ["We like green tea.", "They like tea, and we do not.", "“Cold soup,” she said."] * 4
READS = [
    "ngrams notes:train -n 2 --unit lemma",
    "perplexity plain notes:dev",
    "score indexed notes --by token",
    "export notes - --original",
    "sql 'select fit, text from documents order by all'",
    "sql 'select model, perplexity from evaluations'",
    "ngrams tree --unit pos",
    "score subwords --text 'We like tea.'",
    "predict small --after like",
]
MORE_READS = [
    "concordance notes tea --sort id",
    "collocates notes tea",
    "count tree --cql '[pos=\"VERB\"]'",
    "keywords notes tree",
    "trends notes tea --bins 2",
    "dedup notes",
    "overlap notes:test --against notes:train",
    "prob plain tea --after like",
    "generate indexed --seed 1",
    "perplexity mixed notes:dev",
    "export plain -",
    "sql 'select * from tokens order by corpus, sentence, position'",
    "sql 'select * from probabilities order by all'",
    "sql \"from predict('plain', 'like')\"",
    "train again notes:train --order 2 --replace",
    "prune smaller plain --size 20 --replace",
    "mix fitted plain indexed --dev notes:dev --replace",
    "list",
    "show notes",
    "show small",
    "read notes",
    "sketch tree like --min-count 1",
    "compare notes tree",
    "cluster notes",
    "classify notes:dev --label 'day % 2' --train notes:train",
    "tune best notes:train --dev notes:dev --order 2 --smoothing katz,witten-bell --replace",
    "curve notes:train --dev notes:dev --order 2",
    "filter indexed notes.jsonl --max-perplexity 1000",
    "subset notes early --where 'day < 5' --replace",
]


def flip(path, rng, bits=1):
    """In place, as a disk does it: the size and the date stay."""
    content, status = bytearray(path.read_bytes()), path.stat()
    for place in rng.sample(range(8 * len(content)), bits):
        content[place // 8] ^= 1 << place % 8
    overwrite(path, content)
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))


def overwrite(path, content):
    with path.open("rb+") as file:
        file.write(content)


def rows(ran):
    """The order in which a sum is taken can change its last digits."""
    return re.sub(r"\d\.\d{9,}", lambda number: f"{float(number[0]):.7f}", ran.out)


def files_named(cli, root, call, rng, bits):
    """Damages every file, and restores the one that an error names, until the command answers."""
    is_table = call[0] not in ("export", "filter")
    call = [*call, "--warehouse", root, *["--format", "json"] * is_table]
    right = cli(*call)
    assert right.code == 0, right.err
    # A log written in format 1 or 2 has no checksum.
    paths = [root / "manifest.json", *root.glob("data/*/*"), *root.glob("evaluations/lmsql-*-*")]
    damaged, named = {path: path.read_bytes() for path in sorted(paths)}, set()
    for path in damaged:
        flip(path, rng, bits)
    codec_of.cache_clear()  # As in a new process.
    while (ran := cli(*call)).code:
        blamed = [path for path in damaged if str(path) in ran.err]
        assert ran.code == 1, ran.err
        assert blamed, f"{call}: {ran.err}"
        overwrite(blamed[0], damaged.pop(blamed[0]))
        named.add(blamed[0])
    assert rows(ran) == rows(right), call
    for path in filter(Path.exists, damaged):
        overwrite(path, damaged[path])
    return named


def kinds(paths):
    return {re.match("[a-z]+", path.name)[0].replace("lmsql", "log") for path in paths}


@pytest.fixture
def stocked(db, file, tagged, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    records = "".join(json.dumps({"text": text, "day": k}) + "\n" for k, text in enumerate(NOTES))
    db.add("notes", file(records, "notes.jsonl"))
    db.split("notes")
    tagged("tree", "We/PRON/2/nsubj like/VERB/0/root tea/NOUN/2/obj")
    db.train("plain", "notes:train", order=2)
    db.train("indexed", "notes", order=3)
    db.index("indexed")
    db.prune("small", "plain", size=25)
    db.mix("mixed", "plain", "indexed")
    db.add("pieces", file(" ".join(NOTES)), tokenizer="bpe:270")
    db.train("subwords", "pieces", order=2)
    db.score("plain", "notes", by="document", save="fit")
    db.perplexity("plain", "notes:test")
    return db


@pytest.mark.parametrize(
    ("calls", "bits"),
    [(READS, 1), pytest.param(READS + MORE_READS, 40, marks=pytest.mark.slow)],
    ids=["one bit", "many bits"],
)
def test_in_a_new_warehouse(stocked, cli, calls, bits):
    rng = random.Random(bits)
    named = [files_named(cli, stocked.path, shlex.split(call), rng, bits) for call in calls]
    assert kinds(set().union(*named)) == {
        *("manifest", "documents", "metadata", "records", "sentences", "tokens", "vocabulary"),
        *("layers", "counts", "estimates", "index", "tokenizer", "log"),
        *("part", "scores"),
    }


@pytest.mark.slow
@pytest.mark.parametrize(
    "call",
    [
        "ngrams notes@speech -n 2 --unit lemma",
        "concordance notes tea --sort right",
        "collocates notes tea",
        "sql 'select * from tokens'",
    ],
)
def test_in_derived_tables(db, file, cli, call):
    db.add("notes", file(" ".join(NOTES)))
    db.index("notes")
    named = files_named(cli, db.path, shlex.split(call), random.Random(0), 1)
    assert "manifest" in kinds(named)


@pytest.mark.slow
@pytest.mark.parametrize("bits", [1, 40])
@pytest.mark.parametrize(
    ("query", "kind"),
    [("from kept", "rows"), ("from seen", "rows"), ("select words from documents", "measures")],
)
def test_in_saved_tables_and_measures(tea, cli, query, kind, bits):
    tea.sql("from unigrams order by all", save="kept")
    tea.sql("from kept", save="seen", view=True)
    tea.measure("tea", save=True)
    assert kind in kinds(files_named(cli, tea.path, ["sql", query], random.Random(bits), bits))


def test_the_history_gives_no_checksum_from_a_damaged_list(db, file, cli):
    db.add("many", *(file(f"We like tea {k}.") for k in range(21)))
    (path,) = db.path.glob("data/*/sources*")
    checksums = re.findall("[0-9a-f]{64}", path.read_text())
    assert checksums[0] in cli("history").out
    flip(path, random.Random(0))
    ran = cli("history")
    assert path.name in ran.err
    assert not any(each in ran.out for each in checksums)


@pytest.mark.slow
@pytest.mark.parametrize("bits", [1, 40])
@pytest.mark.parametrize(
    ("name", "special"),
    [
        ("format_1", {"counts", "estimates", "metadata"}),
        ("format_2", {"layers", "index"}),
        ("format_2_models", {"config", "weights"}),
    ],
)
def test_in_an_old_warehouse(tmp_path, cli, name, special, bits):
    if "weights" in special:
        pytest.importorskip("torch")
    root, rng = shutil.copytree(PROMISES / name, tmp_path / name), random.Random(bits)
    known = json.loads((PROMISES / f"{name}_answers.json").read_bytes())
    calls = [each["call"] for each in (known["calls"] if name == "format_1" else known)]
    named = [files_named(cli, root, call, rng, bits) for call in calls]
    assert kinds(set().union(*named)) >= special | {"manifest", "tokens", "vocabulary"}


def test_a_command_verifies_only_the_tables_that_it_reads(stocked, cli):
    named = files_named(cli, stocked.path, ["ngrams", "tree"], random.Random(0), 1)
    assert sorted(path.name.partition("-")[0] for path in named) == [
        "manifest.json",
        "tokens",
        "vocabulary",
    ]


def test_a_sound_corpus_is_read_beside_one_whose_columns_are_damaged(stocked, caplog):
    query = "select id, text from documents where corpus = 'tree'"
    right = stocked.sql(query)
    for path in stocked.path.glob("data/*/metadata*"):
        flip(path, random.Random(0))
    assert_frame_equal(stocked.sql(query), right)
    assert "lacks the columns" in caplog.text


def test_a_loaded_model_finds_damage_before_and_after_it_is_loaded(tea):
    tea.train("model", "tea")
    model, rng = tea.load("model"), random.Random(0)
    right = model.score("we like tea")
    mapped = sorted(tea.path.glob("data/*/index_[23]*"))
    for path in [*tea.path.glob("data/*/index[-_][01]*"), *mapped]:
        sound = path.read_bytes()
        flip(path, rng)
        if os.name == "nt":  # Python gets no ctime there, so a write shows only by its date.
            os.utime(path)
        calls = [lambda: tea.load("model")]
        if path in mapped:
            calls += [lambda: model.score("tea"), lambda: model.score_many(["we like tea"])]
        for call in calls:
            with pytest.raises(LmsqlError, match=path.name):
                call()
        overwrite(path, sound)
        assert model.score("we like tea") == right


def test_a_short_text_verifies_only_the_blocks_that_it_reads(db, lines, monkeypatch):
    monkeypatch.setattr("lmsql.models.index.hash_table.BLOCK_BYTES", block := 1024)
    lines("long", " ".join(f"w{k}" for k in range(600)))
    db.train("model", "long", order=2, smoothing="witten-bell")
    db.index("model")
    (path,) = db.path.glob("data/*/index_2*")
    sound, right, refusals = path.read_bytes(), db.score("model", text="w7"), []
    for start in range(0, len(sound), block):
        overwrite(path, (sound[:start] + bytes(block) + sound[start + block :])[: len(sound)])
        try:
            assert_frame_equal(db.score("model", text="w7"), right)
        except LmsqlError as error:
            refusals.append(str(error))
    # Two bigrams, each in one block or running on into the next.
    assert 1 <= len(refusals) <= 4 < len(sound) // block
    assert all(path.name in each for each in refusals)


def test_an_open_shell_finds_damage_and_its_repair(tea, lines):
    (path,) = tea.path.glob("data/*/tokens-*")
    lines("coffee", "we want coffee")
    sound, session = path.read_bytes(), Session(tea.path, tea.limits)
    shell, count = Shell(session), "select count(*) from tokens"
    assert shell.run(count).item() == 17
    flip(path, random.Random(0))
    with pytest.raises(LmsqlError, match=path.name):
        shell.run(count)
    assert shell.run(f"{count} where corpus = 'coffee'").item() == 3
    overwrite(path, sound)
    assert shell.run(count).item() == 17
    session.close()
