"""The panels of Models and of SQL, without a server."""

import html
import json
import re
from types import SimpleNamespace

import pytest

from lmsql.core import extras
from lmsql.core.choices import Smoothing
from lmsql.core.errors import LmsqlError, option
from lmsql.web import tasks
from lmsql.web.fields import with_labels
from lmsql.web.rendering import render
from lmsql.web.screens import page_of
from lmsql.web.served import Served
from lmsql.web.views import View, call, fields_of


@pytest.fixture
def served(db, file):
    db.add("tea", file("We like tea. We do not like soup. Mr. We does."))
    db.train("wb", "tea", smoothing="witten-bell")
    db.train("mle", "tea", smoothing="mle")
    return Served(db.path, db.limits)


def text(db, screen, panel, **given):
    page = tasks.show(screen, fields_of(given.items()), panel, db).decode()
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", page)).split())


def test_next_words_start_afresh_after_a_sentence(served):
    alone = text(served, "models", "next", model="wb", sentence="We")
    assert text(served, "models", "next", model="wb", sentence="We like soup. We") == alone
    assert "After “Mr. We”" in text(served, "models", "next", model="wb", sentence="Mr. We")


def test_an_unseen_history_is_said_to_be_so(served):
    shown = text(served, "models", "next", model="mle", sentence="tea we")
    assert "mle never saw" in shown
    assert "probability" not in shown


def test_models_are_compared_and_write(served):
    figure = served.perplexity("wb", "tea")["perplexity"][0]
    shown = text(served, "models", "perplexity", model="mle", rival="wb", text="tea")
    assert re.search(rf"mle .* wb {figure:.1f} ", shown)
    written = text(served, "models", "written", model="wb", write="1", prompt="We", seed="3")
    assert " ".join(served.generate("wb", count=5, prompt="We", seed=3)["text"]) in written
    assert set(page_of(View(served, "models", {})).context["smoothings"]) == set(Smoothing)


def test_a_curve_is_drawn_before_any_model_is_stored(db, file):
    db.add("tea", file("We like tea. We do not like soup."))
    db.add("soup", file("We like soup. We do.", "soup.txt"))
    given = {"train": "tea", "held_out": "soup", "order": "2", "smoothing": "witten-bell"}
    curve = db.curve("tea", dev="soup", order=2, smoothing="witten-bell")
    shown = text(Served(db.path, db.limits), "models", "curve", **given)
    assert f"Dev is lowest at order 2: {curve['dev_perplexity'][1]:.1f}." in shown


def test_a_download_is_what_export_writes(served, file, tmp_path, monkeypatch):
    served.add("notes", file("author,text\nann,Tea.\nbob,Soup.\n", "notes.csv"))
    served.export("wb", tmp_path / "wb.arpa")
    arpa = tasks.download("models", {"model": "wb"}, "model", "arpa", served)
    assert arpa == (tmp_path / "wb.arpa").read_bytes()
    bobs = {"text": "notes", "in.author": "bob"}
    assert tasks.download("texts", bobs, "sentences", "txt", served) == b"Soup .\n"
    records = tasks.download("texts", bobs, "records", "jsonl", served)
    assert json.loads(records) == {"author": "bob", "text": "Soup."}
    with pytest.raises(LmsqlError, match="another “Smoothing”"):
        tasks.download("models", {"model": "mle"}, "model", "arpa", served)
    monkeypatch.setattr(tasks, "MOST_BYTES", len(arpa) - 1)
    with pytest.raises(LmsqlError, match="A download holds up to"):
        tasks.download("models", {"model": "wb"}, "model", "arpa", served)


def test_a_command_for_a_terminal_has_a_box_of_its_own(served, tmp_path, monkeypatch):
    monkeypatch.setattr(extras, "has_extra", lambda _: False)
    with pytest.raises(LmsqlError) as refusal:
        tasks.change([call("annotate", "tea")], tmp_path, [], served)
    page = html.unescape(render("state", job=SimpleNamespace(outcome=refusal.value)))
    sentence, box = page.split("</p>", 1)
    assert sentence.endswith("the command below.")
    assert re.search(r'install "[^<`]*\[spacy\][^<`]*</pre><button[^>]*data-copy', box)


def test_settings_in_a_row_are_parted_by_commas():
    settings = f"{option('order', 2)} {option('lambda', 0.5)}."
    assert with_labels(settings, "tune") == "“Order” set to 2, “Lambda” set to 0.5."


@pytest.mark.parametrize(
    ("query", "line"),
    [
        ("select 1,\n  2 frm x y\nlimit 1", "Line 2: 2 frm x y"),
        ("-- Words\n\nselect word\nfrom unigrams\nwhere cuont > 3", "Line 5: where cuont > 3"),
        ("select 1;\nselect 2;\nselect\n  nope(3)", "Line 4: nope(3)"),
    ],
)
def test_a_mistake_is_given_its_line(served, query, line):
    with pytest.raises(LmsqlError, match=re.escape(line)) as refusal:
        text(served, "sql", "result", q=query)
    assert "Error:" not in refusal.value.message


def test_a_query_is_explained_and_a_write_is_not(served, tmp_path):
    assert "RANGE" in text(served, "sql", "result", q="EXPLAIN from range(3)").upper()
    for query in ("explain from read_text('{}')", "explain analyze copy (select 1) to '{}'"):
        with pytest.raises(LmsqlError, match="workbench"):
            served.sql(query.format(tmp_path / "out.csv"))
