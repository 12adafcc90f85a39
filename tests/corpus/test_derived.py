"""Derived tables change no answer, follow appends, and are always safe to lose."""

import random
import shutil
import threading
from contextlib import closing

import polars as pl
import pytest
from polars.testing import assert_frame_equal
from programs import seeds
from treebanks import conllu

import lmsql
from lmsql.corpus.derived import segments
from lmsql.storage.store import Store

WORDS = [
    "the",
    "The",
    "cat",
    "cats",
    "Cat",
    "sat",
    "sits",
    "on",
    "a",
    "mat",
    "ran",
    "run",
    ",",
    ";",
]
UNITS = ["word", "form", "lemma", "stem"]
MARKS = ["keep", "break", "drop"]
TEXTS = ["c", "c:red", "c:train", "c:few-test", "c@speech", "c:red@narration", "c:train@speech"]
PHRASES = ["cat", "the cat", "cat * on", "c* sat", "said we", "sat , the", "we a", "he said", "dog"]
PATTERNS = [
    '"cat" []',
    '"the" x:[]{0,2} y:"cat.*"',
    '"a|the"+ [word!="cat"]',
    '<s> [] "cat"',
    '"mat" []* </s>',
    '"sat" []*? "on" | "ran" "a"',
    '("a" "cat" | "the" [] "mat") [lemma="run"]?',
    '[word="s.*" & word!="sat"] []{1,3} "the"',
]

# Each takes a warehouse, a text, a unit and a source of chance.
QUESTIONS = [
    lambda db, text, unit, rng: db.count(text, **_sought(rng), unit=unit, top=0, **_choice(rng)),
    lambda db, text, unit, rng: db.concordance(
        text,
        rng.choice(PHRASES),
        unit=unit,
        punctuation=rng.choice(MARKS),
        sort=rng.choice(["position", "left", "right", "colour"]),
        across=rng.random() < 0.4,
        **_choice(rng),
    ),
    lambda db, text, unit, rng: db.concordance(
        text, rng.choice(PATTERNS), cql=True, punctuation=rng.choice(MARKS), top=0
    ),
    lambda db, text, unit, rng: db.collocates(
        text,
        rng.choice(PHRASES),
        unit=unit,
        punctuation=rng.choice(MARKS),
        window=rng.choice([1, 3, 5, 7]),
        side=rng.choice(["left", "right", "both"]),
        top=0,
        **_choice(rng),
    ),
    lambda db, text, unit, rng: db.count(
        text, list=_listed(db, rng), unit=unit, punctuation=rng.choice(MARKS), **_choice(rng)
    ),
    lambda db, text, unit, rng: db.trends(text, rng.sample(PHRASES, 3), unit=unit, by="colour"),
    lambda db, text, unit, rng: db.sql(
        f"from matches('{text}', '{rng.choice(PATTERNS)}') order by all"
    ),
    lambda db, text, unit, rng: db.ngrams(
        text,
        rng.choice([1, 2, 2, 3]),
        unit=unit,
        punctuation=rng.choice(MARKS),
        top=rng.choice([0, 3]),
        min_count=rng.choice([1, 2]),
        stopwords=rng.choice([None, "en"]),
    ),
    lambda db, text, unit, rng: db.ngrams(
        text, rng.choice([2, 3]), after="cat", unit=unit, punctuation=rng.choice(MARKS), top=0
    ),
    lambda db, text, unit, rng: db.ngrams(
        text, rng.choice([1, 2]), unit=unit, group_by="colour", top=rng.choice([0, 2])
    ),
    lambda db, text, unit, rng: db.ngrams(
        text, rng.choice([1, 2]), unit=unit, where="document % 3 <> 1", top=0
    ),
    lambda db, text, unit, rng: db.sql(
        f"from {rng.choice(['unigrams', 'bigrams', 'tokens'])} order by all"
    ),
]


def _sought(rng):
    cql = rng.random() < 0.6
    pattern = rng.choice(PATTERNS if cql else PHRASES)
    return {"pattern": pattern, "cql": cql, "punctuation": rng.choice(MARKS)}


def _choice(rng):
    return rng.choice([{}, {}, {"where": "document % 3 <> 1"}, {"group_by": "colour"}])


def _listed(db, rng):
    path = db.path.with_name("list.txt")
    lines = [" ".join(rng.choices(WORDS, k=rng.randint(1, 3))) for _ in range(40)]
    path.write_text("\n".join([*lines, "c* sat", "we the"]))
    return path


def _documents(rng, count):
    def sentence():
        said = " ".join(rng.choices(WORDS, k=rng.randint(2, 9)))
        return rng.choice([f"We {said}.", f"“Oh {said},” he said.", f"“So {said}!”"])

    rows = [
        {"colour": rng.choice(["red", "blue"]), "text": " ".join(sentence() for _ in range(length))}
        for length in rng.choices([1, 4, 9], k=count)
    ]
    return pl.DataFrame([{"colour": "red", "text": "“A cat sat,” the cat said."}, *rows])


@pytest.fixture
def tiny_segments(monkeypatch):
    monkeypatch.setattr(segments, "SEGMENT_TOKENS", 150)
    monkeypatch.setattr("lmsql.readers.batches.BATCH_TOKENS", 100)


@pytest.fixture
def on_first_use(monkeypatch):
    monkeypatch.setattr(segments, "FEWEST_TOKENS", 0)


@pytest.fixture
def cats(db):
    db.add("c", _documents(random.Random(0), 8), language="en")
    return db


def _tables(db, name="c"):
    with closing(Store(db.path)) as store:
        return store.manifest.corpus(name).derived


def _outcome(question, *arguments):
    try:
        return question(*arguments)
    except lmsql.LmsqlError as error:
        return pl.DataFrame({"error": [str(error)]})


@pytest.mark.parametrize("seed", seeds(6, 1))
def test_answers_are_the_same_with_and_without(seed, tmp_path, tiny_segments, monkeypatch):
    rng = random.Random(seed)
    plain, indexed = (lmsql.connect(tmp_path / name) for name in ("plain", "indexed"))
    for is_append in (False, True):
        rows = _documents(rng, 12)
        for db in (plain, indexed):
            db.add("c", rows, append=is_append, language="en")
            db.split("c", replace=True)
            db.split("c", by="document", shares="50/50", prefix="few", replace=True)
            db.subset("c", "red", where="colour = 'red'", replace=True)
        if seed % 2:
            indexed.index("c")
        for question in QUESTIONS:
            for text in rng.sample(TEXTS, 3):
                unit, chance, answers = rng.choice(UNITS), rng.random(), []
                for db, fewest in ((plain, 10**9), (indexed, 0)):
                    monkeypatch.setattr(segments, "FEWEST_TOKENS", fewest)
                    answers.append(_outcome(question, db, text, unit, random.Random(chance)))
                assert_frame_equal(*answers)
    assert set(_tables(plain)) <= {"lemmas"}
    assert len(_tables(indexed)["counts"]) > 1


def test_tags_are_counted_anew_after_an_append(db, file, on_first_use):
    def counts():
        return dict(db.ngrams("t", 2, unit="pos").select("ngram", "count").rows())

    db.add("t", file(conllu("dogs/NOUN bark/VERB"), "a.conllu"))
    assert counts() == {"NOUN VERB": 1}
    db.add("t", file(conllu("the/DET bark/NOUN"), "b.conllu"), append=True)
    assert counts() == {"NOUN VERB": 1, "DET NOUN": 1}
    assert "pairs-tagged" in _tables(db, "t")


def test_a_small_text_needs_none(cats):
    cats.ngrams("c", 2)
    assert _tables(cats) == {}


def test_adding_splitting_and_training_build_none(cats, on_first_use):
    cats.add("c", _documents(random.Random(1), 3), append=True)
    cats.split("c")
    cats.train("m", "c")
    cats.perplexity("m", "c:test")
    assert _tables(cats) == {}


def test_an_append_keeps_large_segments_and_many_leave_few(cats, tiny_segments, monkeypatch):
    cats.index("c")
    first = _tables(cats)["counts"][0]
    before = len(_tables(cats)["counts"])
    for _ in range(8):
        cats.add("c", pl.DataFrame({"text": ["A cat."]}), append=True)
        monkeypatch.setattr(segments, "FEWEST_TOKENS", 0)
        cats.ngrams("c")
    after = _tables(cats)["counts"]
    assert after[0] == first
    assert len(after) <= before + 3
    assert [each.first for each in after[1:]] == [each.last + 1 for each in after[:-1]]


def test_index_builds_once_and_drop_frees_the_files(cats):
    def stored():
        return {path for path in (cats.path / "data").rglob("*") if path.is_file()}

    before = stored()
    size = cats.index("c")["bytes"].item()
    built = stored()
    assert size == sum(path.stat().st_size for path in built - before) > 0
    assert (cats.index("c")["bytes"].item(), stored()) == (size, built)
    assert cats.index("c", drop=True)["bytes"].item() == 0
    assert stored() == before


@pytest.mark.parametrize("is_missing", [False, True])
def test_a_damaged_table_is_named_by_check_and_built_again(cats, is_missing, on_first_use, caplog):
    answer = cats.ngrams("c", 2)
    path = cats.path / _tables(cats)["pairs"][0].files[0].path
    path.unlink() if is_missing else path.write_bytes(path.read_bytes()[::-1])
    assert cats.check().filter(status="damaged")["name", "kind"].rows() == [("c", "index")]
    assert cats.ngrams("c", 2).equals(answer)
    assert "'pairs' of 'c' is damaged" in caplog.text
    assert set(cats.check()["status"]) == {"ok"}


def test_a_read_only_warehouse_answers_without(cats, tmp_path, on_first_use, monkeypatch):
    copy = lmsql.connect(shutil.copytree(cats.path, tmp_path / "copy"))
    expected = copy.ngrams("c@speech", 2, unit="lemma")
    monkeypatch.setattr(Store, "_take_lease", lambda *_: None)
    assert cats.ngrams("c@speech", 2, unit="lemma").equals(expected)
    assert _tables(cats) == {}
    with pytest.raises(lmsql.LmsqlError, match="read-only"):
        cats.index("c")


def test_a_full_disk_costs_only_the_table(cats, on_first_use, monkeypatch, caplog):
    def full(*_):
        raise OSError("No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(Store, "commit", full)
        answer = cats.ngrams("c", 2)
    assert "was not stored. No space left" in caplog.text
    assert _tables(cats) == {}
    assert cats.ngrams("c", 2).equals(answer)


def test_rivals_build_a_table_once(cats, on_first_use, monkeypatch):
    built, extended = [], segments._extended

    def counted(session, corpus, derivation, *rest):
        built.append(derivation.name)
        return extended(session, corpus, derivation, *rest)

    monkeypatch.setattr(segments, "_extended", counted)
    rivals = [threading.Thread(target=cats.ngrams, args=("c", 2)) for _ in range(3)]
    for each in rivals:
        each.start()
    for each in rivals:
        each.join()
    assert built.count("pairs") == 1


def test_shown_sql_reads_no_derived_table(cats, cli):
    cats.index("c")
    arguments = ["ngrams", "c", "-n", 2, "--where", "colour = 'red'", "--group-by", "id"]
    shown = cli(*arguments, "--show-sql").out
    cats.index("c", drop=True)
    assert cli("sql", shown, "--format", "json").json == cli(*arguments, "--format", "json").json
