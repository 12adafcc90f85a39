"""A change happens once, asks before it deletes, and reports what became of the warehouse."""

import os
import re
import time
from concurrent.futures import ThreadPoolExecutor
from importlib.util import find_spec
from urllib.parse import urlsplit

import pytest
from workbench import serving

import lmsql
from lmsql.web.changes import FORMS, WITH_FILES
from lmsql.web.served import Served

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("workbench")]

THEMES = ("Ships sail seas", "Ovens bake bread")
LETTERS = "author,text\n" + "".join(
    f"{e},{THEMES[k % 2]}. So {e} says.\n" for k, e in enumerate("abcdefghij")
)
BOOK = "".join(f"Chapter {k}\n\n{'Nous aimons le thé et la soupe. ' * 60}\n\n" for k in range(1, 5))
LONG = b"We like tea and soup. " * 2_000_000
# A spaCy pipeline to install, which takes every token for a noun.
NOUNS = """import spacy
def load(**_):
    nlp = spacy.blank("en")
    nlp.add_pipe("attribute_ruler").add([[{}]], {"POS": "NOUN"})
    return nlp
"""
NAMED = {"text": "letters", "save": "k"}
TUNED = {"text": "letters", "dev": "letters", "order": "2", "smoothing": "witten-bell"}
# For each form, ways to send it: its files, its fields and its report.
SENT = {
    "add": [
        ([("a.txt", b"One.")], {}, "Stored the text a, of 1 document and 2 tokens."),
        ([("b.txt", b"Two.")], {"append": "letters"}, "Added 1 document to the text letters."),
    ],
    "subset": [([], {"text": "letters", "part": "p", "in.author": "a"}, "the part letters:p")],
    "split": [([], {"text": "letters"}, "Stored the part letters:test")],
    "annotate": [([], {"text": "letters", "model": "nouns"}, "Added tags to the text letters.")],
    "train": [([], {"text": "letters", "model": "m"}, "Stored the model m.")],
    "tune": [([], {**TUNED, "model": "m"}, "Stored the model m.")],
    "mix": [([], {"model": "m", "of": "wb", "cache": "1", "dev": "letters"}, "the model m.")],
    "prune": [([], {"model": "m", "of": "wb", "size": "30"}, "Stored the model m.")],
    "save": [([], {"q": "select 1", "save": "t"}, "Stored the saved table t, of 1 row.")],
    "list": [
        ([], {**NAMED, "kind": "aliases", "typed": "A: b, c"}, "the saved table k, of 2 rows."),
        ([("../a.dic", b"%\n1 sea\n%\nsalt 1")], {**NAMED, "kind": "dictionary"}, "k, of 1 row."),
    ],
    "measure": [([], {"text": "letters"}, "Saved measures as metadata of the text letters.")],
    "topics": [([], {**NAMED, "count": "2"}, "Stored the saved table k_words, of 2 rows.")],
    "dedup": [([], NAMED, "Stored the part letters:k, of 10 documents")],
    "drop": [([], {"name": "letters"}, "Removed the text letters, of 10 documents")],
}
NEEDS_SPACY = pytest.mark.skipif(not find_spec("spacy"), reason="spaCy is not installed")
# From the workbench's own list, so that a new form cannot be left out.
every_change = pytest.mark.parametrize(
    ("form", "files", "fields", "report"),
    [
        pytest.param(form, *way, id=f"{form}-{k}", marks=[NEEDS_SPACY] * (form == "annotate"))
        for form in (*WITH_FILES, *FORMS)
        for k, way in enumerate(SENT[form])
    ],
)


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    folder = tmp_path_factory.mktemp("changes")
    (record := folder / "installed" / "nouns-1.dist-info").mkdir(parents=True)
    (record / "METADATA").write_text("Name: nouns\nVersion: 1\n")
    (record / "entry_points.txt").write_text("[spacy_models]\nnouns = nouns\n")
    (record.parent / "nouns.py").write_text(NOUNS)
    paths = os.pathsep.join(filter(None, [str(record.parent), os.environ.get("PYTHONPATH")]))
    db = lmsql.connect(folder / "warehouse")
    with serving(db, env={**os.environ, "PYTHONPATH": paths}) as server:
        yield db, server


@pytest.fixture
def db(running, file):
    """It has `letters` and nothing else."""
    db = running[0]
    for name in db.list()["name"].reverse():
        db.drop(name)
    db.add("letters", file(LETTERS, "letters.csv"))
    return db


@pytest.fixture
def server(running, db):
    return running[1]


def job_of(answer):
    return urlsplit(answer.headers["location"]).path


def state(db):
    return Served(db.path, db.limits).version()


def made_ready(server, db, form, fields):
    """The fields with any answer that they need, once any model that they name is stored."""
    if "of" in fields:
        db.train("wb", "letters", smoothing="witten-bell")
    return {**fields, "confirmed": server.change(form, **fields).yes} if form == "drop" else fields


@every_change
def test_a_double_click_changes_once(server, db, form, files, fields, report):
    fields = made_ready(server, db, form, fields)
    with ThreadPoolExecutor() as pool:
        jobs = {*pool.map(lambda _: job_of(server.post(form, files, **fields)), range(2))}
    assert len(jobs) == 1
    done = server.get(*jobs).text
    assert report in done
    assert "Not done" not in done
    after = state(db)
    assert {job_of(server.post(form, files, **fields))} == jobs
    assert state(db) == after


@every_change
def test_a_cancel_at_any_step_reports_what_is_stored(server, db, form, files, fields, report):
    """Each cancel comes later than the last, and the last as soon as the change is stored."""
    fields = made_ready(server, db, form, fields)
    before, patience = state(db), 0
    while state(db) == before:
        job = job_of(server.post(form, files, **fields))
        deadline, patience = time.monotonic() + patience, 3 * patience + 0.1
        while state(db) == before and time.monotonic() < deadline:
            time.sleep(0.005)
        server.send("POST", f"{job}/cancel")
        said = server.get(job).text
        assert (report if state(db) != before else "Cancelled. Nothing was changed.") in said


def test_a_cancel_in_the_second_file_names_the_first(server, db):
    job = job_of(server.post("add", [("first.txt", b"Short."), ("second.txt", LONG)]))
    while "first" not in db.list()["name"]:
        time.sleep(0.05)
    server.send("POST", f"{job}/cancel")
    report = server.get(job).text
    assert (
        "Cancelled. This much was done by then, and nothing else: Stored the text first" in report
    )
    assert sorted(db.list()["name"]) == ["first", "letters"]


def test_a_look_stores_nothing_and_its_fields_decide(server, db):
    files = [("pg7.txt", BOOK.encode()), ("letters.txt", b"We like tea.")]
    look = server.change("look", files)
    assert 'name="language.0" data-field="add.language" value="fr"' in look.html
    assert 'name="chapters.0" value="1" checked' in look.html
    assert "Chapter 1 · Chapter 2" in look.text
    assert ("chapters.1" in look.html, "letters is already stored" in look.text) == (False, True)
    assert db.list()["name"].to_list() == ["letters"]
    amended = {"name.0": "livre", "chapters.0": "1", "name.1": "note", "language.1": "de"}
    assert server.change("add", files, **amended | {"name.1": "Livre"}).marked == ["name.1"]
    server.change("add", files, **amended)
    assert (db.show("livre")["documents"][0], db.show("note")["language"][0]) == (4, "de")


def test_all_that_would_be_lost_is_named_and_then_reported(server, db):
    db.split("letters")
    db.sql("from ngrams('letters:dev')", save="words", view=True)
    again = {"text": "letters", "shares": "90/10"}
    assert (
        "Replace letters:train, letters:dev, letters:test?" in server.change("split", **again).text
    )
    question = server.change("drop", name="letters").text
    assert "its parts letters:train, letters:dev, letters:test" in question
    assert "the saved view words" in question
    done = server.confirm("split", **again).text
    assert "Replaced the part letters:train." in done
    assert "Removed the part letters:dev" in done
    done = server.confirm("add", [("letters.txt", b"New.")]).text
    assert "Replaced the text letters. It now has 1 document and 2 tokens." in done
    assert "Removed the part letters:test" in done


@pytest.mark.parametrize(
    ("form", "fields", "marked"),
    [
        ("train", {"model": "a b"}, "train.model"),
        ("train", {"model": "letters"}, "train.model"),
        ("train", {"model": "m", "order": "11"}, "train.order"),
        ("train", {"model": "m", "smoothing": "jelinek-mercer"}, "train.dev"),
        ("train", {"model": "m", "lambda_": "2"}, "train.lambda_"),
        ("tune", {"model": "m"}, "dev"),
        ("tune", {"model": "letters", "dev": "letters"}, "model"),
        ("tune", {"model": "m", "dev": "letters", "order": "2-x"}, "tune.order"),
        ("mix", {"model": "m", "of": "wb"}, "of"),
        ("mix", {"model": "m", "of": "wb", "cache": "1"}, "mix.dev"),
        ("mix", {"model": "m", "of": "wb", "cache": "1", "weights": "0.5,0.5"}, "mix.weights"),
        ("prune", {"model": "m", "of": "wb"}, "prune.size"),
        ("prune", {"model": "m", "of": "wb", "size": "2"}, "prune.size"),
        ("split", {"shares": "1/2"}, "split.shares"),
        ("subset", {"part": "p", "where": "nonsense > 1"}, "subset.where"),
        ("save", {"q": "select 1", "save": "tokens"}, "save"),
    ],
)
def test_a_refusal_marks_its_field_and_has_no_flag(server, db, form, fields, marked):
    refusal = server.change(form, text="letters", **made_ready(server, db, form, fields))
    assert marked in refusal.marked
    assert not re.search(r"--\w|lmsql [a-z]|Binder", refusal.text)


@pytest.mark.parametrize("form", ["tune", "mix", "prune"])
def test_a_model_is_replaced_only_when_that_is_confirmed(server, db, form):
    fields = made_ready(server, db, form, SENT[form][0][1])
    db.train("m", "letters", order=1, smoothing="mle")
    before = state(db)
    assert "Replace m? This deletes the model m." in server.change(form, **fields).text
    assert state(db) == before
    assert "Replaced the model m." in server.confirm(form, **fields).text


def test_each_check_reads_the_files_anew(server, db):
    assert "Nothing is damaged" in server.get("/texts/checked", check=1).text
    stored = db.path / next(Served(db.path, db.limits).manifest().files()).path
    stored.write_bytes(stored.read_bytes()[::-1])
    assert "Damaged: letters." in server.get("/texts/checked", check=1).text


def test_no_form_names_a_file(server, db, file, tmp_path):
    db.train("wb", "letters", smoothing="witten-bell")
    private, before = str(file("secret\nswordfish\n", "private.csv")), db.list().rows()
    for form, fields in [
        ("train", {"model": "m", "text": private}),
        ("train", {"model": "m", "text": "letters", "dev": private}),
        ("tune", {"model": "m", "text": private, "dev": "letters"}),
        ("tune", {"model": "m", "text": "letters", "dev": private}),
        ("mix", {"model": "m", "of": private, "cache": "1", "dev": "letters"}),
        ("mix", {"model": "m", "of": "wb", "cache": "1", "dev": private}),
        ("prune", {"model": "m", "of": private, "size": "30"}),
        ("split", {"text": private}),
        ("annotate", {"text": private}),
        ("drop", {"name": private}),
        ("subset", {"text": "letters", "part": "p", "where": f"exists (from '{private}')"}),
        ("subset", {"text": "letters", "part": "p", f"in.(from '{private}')": "1"}),
        ("save", {"save": "t", "q": f"from '{private}'"}),
        ("save", {"save": "t", "q": f"from read_csv('{private}')", "view": "1"}),
        ("save", {"save": "t", "q": f"copy (select 1) to '{tmp_path}/out.csv'; select 1"}),
        ("annotate", {"text": "letters", "model": str(tmp_path)}),
        ("add", {"metadata": private}),
    ]:
        refusal = server.change(form, **fields)
        assert "message failure" in refusal.html
        assert "unexpectedly" not in refusal.text
        assert "swordfish" not in refusal.text
    assert "no text named" in server.change("look", [("a.txt", b"A.")], append=private).text
    assert "no text named" in server.get("/choose", text=private).text
    assert db.list().rows() == before
    assert not (tmp_path / "out.csv").exists()


def test_clicks_on_words_and_downloads_use_a_test_part_once(server, db):
    db.split("letters")
    db.train("m", "letters:train")
    for word in ("we", "like", "tea"):
        page = server.start("/models", sentence="we like tea", word=word, text="letters:test")
        panel = re.search(r'data-panel="(/models/perplexity[^"]*)"', page.html)[1]
        shown = server.open(panel)
    assert b"perplexity" in server.open(shown.link("perplexity.csv")).body
    assert db.sql("from evaluations").height == 1


def test_a_download_has_the_rows_that_were_shown(server):
    shown = server.get("/sql/result", q="select range as k from range(900) order by random()")
    rows = re.findall(r'<td class="number"[^>]*>(\d+)', shown.html)
    downloaded = server.open(shown.link("result.csv")).html.split()[1:]
    assert (len(rows), len(downloaded), downloaded[:500]) == (500, 900, rows)
    assert "no longer kept" in server.get("/sql/result.csv", q="select 1", kept="../x").text


@NEEDS_SPACY
def test_tagging_for_a_question_leads_back_to_it(server):
    done = server.change("annotate", text="letters", model="nouns", ask="names")
    assert done.link("ask=names") == "/explore?text=letters&amp;ask=names&amp;run=1"
