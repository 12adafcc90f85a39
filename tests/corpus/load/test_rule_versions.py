"""Corpora and models that have different versions of the tokenizer's rules."""

from functools import partial

import duckdb
import pytest

from lmsql.core.errors import LmsqlError
from lmsql.tokenize.tokenizer import Words

pytestmark = pytest.mark.slow

TAGGED = "We love #snow at the ofﬁce. The snow stopped at the office."
PLAIN = "We love the snow, don’t we? It stopped."


@pytest.fixture
def both(db, file, first_rules):
    """`old` and `new` have the same text. The model `m` is of `old`."""
    with first_rules():
        db.add("old", file(TAGGED, "tagged.txt"))
    db.train("m", "old", order=2)
    db.add("new", file(TAGGED))
    db.add("plain", file(PLAIN))
    return db


def test_a_model_has_the_rules_of_its_text_and_show_gives_them(both):
    assert both.sql(
        "select name, rules from corpora union all select name, rules from models order by 1"
    ).rows() == [
        ("m", 1),
        ("new", 3),
        ("old", 1),
        ("plain", 3),
    ]
    assert "rules" in str(both.show("m").to_dicts())


def test_a_model_scores_a_corpus_by_its_own_rules(both, caplog):
    assert both.score("m", "new", by="token").equals(both.score("m", "old", by="token"))
    assert "trained on all 2 sentences of new" in caplog.text
    both.train("newer", "new", order=2)
    assert both.score("newer", "old", by="token").equals(both.score("newer", "new", by="token"))


def test_a_corpus_on_which_the_rules_agree_is_not_tokenized_again(both, monkeypatch, caplog):
    monkeypatch.delattr("lmsql.corpus.load.retokenizing._changed_batches")
    caplog.clear()
    both.perplexity("m", "plain")
    both.keywords("old", "plain", top=0)
    assert "rules" not in caplog.text


def test_a_model_of_version_2_keeps_its_apostrophes(db, file, monkeypatch):
    text = file("δ’ ἦν. δʼ ἦν.")
    with monkeypatch.context() as patch:
        patch.setattr("lmsql.readers.options.Words", partial(Words, rules=2))
        db.train("m", text, order=1, language="grc")
    db.add("new", text, language="grc")
    for scored in ("new", text):
        assert db.score("m", scored, by="token")["word"][:2].to_list() == ["δ", "'"]
    assert db.count("new", "δ’")["count"].item() == 2


def test_a_treebank_keeps_its_own_tokens(both, file):
    rows = "# text = #snow co-op\n1\t#snow" + "\t_" * 8 + "\n2\tco-op" + "\t_" * 8 + "\n"
    both.add("tree", file(rows, "a.conllu"), file("#ice"))
    assert both.perplexity("m", "tree")["predictions"].item() == 3 + 3


def test_sentences_that_the_model_would_end_elsewhere_get_a_warning(both, file, caplog):
    both.add("notes", file("It froze.[4] It thawed.[5]"))
    both.perplexity("m", "notes")
    assert "would end a few of its sentences elsewhere" in caplog.text


def test_texts_are_compared_by_the_older_rules(both, file, caplog):
    for other in ("new", file(TAGGED)):
        assert set(both.keywords("old", other, top=0)["g2"]) == {0}
    assert caplog.text.count("'new' is read by them too") == 1
    assert set(both.sql("select g2 from keywords('new', 'old')")["g2"]) == {0}
    assert both.overlap("new", against="old").equals(both.overlap(file(TAGGED), against="old"))


def test_compare_and_classify_take_both_versions(both, file, first_rules, caplog):
    assert both.compare("new", "old", "plain") is not None
    rows = file(f"text,label\n{TAGGED},a\nTea is hot. Tea is good.,b\n", "rows.csv")
    with first_rules():
        both.add("labelled", rows)
    assert both.classify("new", train="labelled", label="label")["predicted"].item() == "a"
    assert "'labelled' has version 1" in caplog.text


def test_models_of_both_versions_score_standard_input(both, cli):
    both.train("newer", "new", order=2)
    rows = cli("perplexity", "m", "newer", "-", "--format", "json", stdin="#snow").json
    assert {row["model"]: row["predictions"] for row in rows} == {"m": 3, "newer": 2}


def test_a_mixture_reads_as_its_first_model(both, caplog):
    both.train("newer", "new", order=2)
    both.mix("mixed", "m", "newer")
    assert "The mixture reads text by version 1" in caplog.text
    assert "--segment" not in caplog.text


def test_an_arpa_file_notes_the_rules(both, tmp_path):
    both.train("newer", "new", order=2)
    for name in ("m", "newer"):
        both.export(name, tmp_path / f"{name}.arpa")
        both.import_(f"{name}2", tmp_path / f"{name}.arpa")
    assert both.sql("select rules from models where name like '%2' order by name").rows() == [
        (1,),
        (3,),
    ]
    assert '"rules": 1' in (tmp_path / "m.arpa").read_text()
    later = (tmp_path / "newer.arpa").read_text().replace('"rules": 3', '"rules": 4')
    (tmp_path / "later.arpa").write_text(later)
    with pytest.raises(LmsqlError, match="Upgrade"):
        both.import_("later", tmp_path / "later.arpa")


def test_a_catalog_file_refuses_only_what_the_rules_would_change(both, tmp_path):
    both.catalog(tmp_path / "a.duckdb")
    with duckdb.connect(tmp_path / "a.duckdb") as plain:
        for call in ("score('m', 'plain')", "keywords('old', 'plain')"):
            assert plain.sql(f"from {call}").pl().height == both.sql(f"from {call}").height
        for call in ("score('m', 'new')", "keywords('old', 'new')"):
            with pytest.raises(duckdb.Error, match="Only lmsql"):
                plain.sql(f"from {call}").fetchall()
