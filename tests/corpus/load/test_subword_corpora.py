import shutil

import pytest
from subword_files import SENTENCES, STORY, like_bert, like_gpt
from tokenizers import Tokenizer

import lmsql
from lmsql import LmsqlError
from lmsql.tokenize.subwords import codec_of


@pytest.fixture
def story(db, file):
    db.add("story", file(STORY), tokenizer="bpe:290")
    return db


def forms(db, corpus):
    query = f"select list(form order by position) from tokens where corpus = '{corpus}'"
    return db.sql(f"{query} group by sentence order by sentence").to_series().to_list()


def exported(db, name, path):
    db.export(name, path)
    return Tokenizer.from_file(str(path))


@pytest.mark.usefixtures("small_shards")
def test_stored_tokens_are_those_of_the_exported_tokenizer(story, tmp_path):
    library = exported(story, "story", tmp_path / "tokenizer.json")
    assert forms(story, "story") == [library.encode(each).tokens for each in SENTENCES]
    assert story.sql("select text from documents").item() == STORY
    assert story.show("story")["tokens"].item() == sum(map(len, forms(story, "story")))


def test_it_says_when_the_text_has_too_few_pairs(db, file, caplog):
    db.add("story", file(STORY), tokenizer="bpe:8000")
    assert "from 'story', not 8,000: no other pair occurs twice" in caplog.text


def test_a_long_text_is_sampled(db, file, monkeypatch, caplog):
    monkeypatch.setattr("lmsql.corpus.load.retokenizing.MOST_CHARACTERS", 2000)
    db.add("story", file("The keeper lit the lamp. " * 400), tokenizer="bpe:260")
    sampled = int(caplog.text.partition("subwords from ")[2].partition(" of the 400 ")[0])
    assert 60 < sampled < 110


def test_an_append_learns_nothing_new(story, file, tmp_path):
    before = exported(story, "story", tmp_path / "tokenizer.json")
    story.add("story", file("Zzz zzz zzz 鯨."), append=True, tokenizer="bpe:290")
    assert forms(story, "story")[-1] == before.encode("Zzz zzz zzz 鯨.").tokens
    with pytest.raises(LmsqlError, match="already tokenized that way"):
        story.add("story", file("More."), append=True, tokenizer="bpe:300")


def test_a_model_outlives_the_file_the_corpus_and_a_move(db, file, tmp_path):
    db.add("story", file(STORY), tokenizer=like_gpt(tmp_path / "gpt.json"))
    db.train("model", "story")
    before = db.score("model", text="The keeper slept.")
    assert len(list(db.path.rglob("tokenizer*.json"))) == 1
    like_bert(tmp_path / "gpt.json")
    db.drop("story")
    moved = lmsql.connect(shutil.move(db.path, tmp_path / "moved"))
    assert moved.score("model", text="The keeper slept.").equals(before)
    moved.drop("model")
    assert not list(moved.path.rglob("tokenizer*.json"))


def test_a_changed_tokenizer_is_found_and_never_used(story, cli):
    (stored,) = story.path.rglob("tokenizer*.json")
    stored.chmod(0o600)
    stored.write_text(stored.read_text().replace("the", "teh"))
    codec_of.cache_clear()
    assert cli("check").code == 1
    with pytest.raises(LmsqlError, match="missing or has changed"):
        story.ngrams("story", after=" the")


def test_two_texts_meet_only_under_one_tokenizer(story, file, tmp_path):
    other = file("A whale met a whale. A whale met the keeper.")
    story.add("other", other, tokenizer="bpe:290")
    with pytest.raises(LmsqlError, match=r'db.export\("story", "tokenizer'):
        story.keywords("story", "other")
    story.export("story", tmp_path / "tokenizer.json")
    story.add("other", other, tokenizer=f"hf:{tmp_path / 'tokenizer.json'}", replace=True)
    assert story.keywords("story", "other", all=True).filter(word="Ġthe")["count_b"].item() == 1


def test_matches_are_quoted_as_written(story):
    found = story.concordance("story", "’t answer the").select("before", "match", "after")
    assert found.rows() == [("The keeper didn", "’t answer the", " sea.")]
    assert story.concordance("story", "é")["before", "match"].rows() == [("The caf", "é")]
    matched = story.sql("""select text from matches('story', '"Ġthe" "Ġsea"')""")
    assert matched["text"].to_list() == ["the sea"] * 4


def test_shared_runs_are_quoted_as_written(story, file):
    copy = file("Then “Who keeps the keeper?” asked the whale.")
    runs = story.overlap(copy, against="story", by="span", n=4, punctuation="keep")
    assert runs["text"].to_list() == ["“Who keeps the keeper?” asked the"]


def test_word_pieces_are_quoted_with_the_case_that_they_lost(db, file, tmp_path):
    db.add("story", file("The KEEPER lit the lamp."), tokenizer=like_bert(tmp_path / "bert.json"))
    assert db.concordance("story", "keeper lit")["match"].item() == "KEEPER lit"


def test_a_word_typed_without_its_space_draws_a_notice(story, caplog):
    assert story.ngrams("story", after=" the", unit="lemma").row(0)[:2] == ("Ġthe Ġsea", 4)
    assert "holds the space" not in caplog.text
    assert story.ngrams("story", after="the").is_empty()
    assert "After a space, type ' the'" in caplog.text


def test_marks_are_known_by_what_they_decode_to(story):
    marks = story.sql("select distinct form from tokens where is_punctuation")["form"]
    assert "." in marks
    assert not {"Ġ", "Ġthe", "©"} & {*marks}  # © is the second byte of é.


def test_what_needs_whole_words_is_refused(story):
    assert story.sql("select count(is_speech) from tokens").item() == 0
    for call, cause in [
        (lambda: story.ngrams("story@speech"), "may split a mark"),
        (lambda: story.ngrams("story", stopwords="en"), "lists whole words"),
        (lambda: story.concordance("story", "keep*"), "cannot stand for part of a word"),
    ]:
        with pytest.raises(LmsqlError, match=cause):
            call()
