import pytest

TEXT = "Mr. Lee, Ph.D., saw J. Doe :D at a.org/B. #Snow fell on the ofﬁce. The saws were left."


def lexicon(db):
    return set(db.sql("select word from probabilities('m')")["word"]) - {"<BOS>", "<EOS>", "<UNK>"}


def test_an_abbreviation_is_known_and_the_symbols_are_the_symbols(db, file):
    listed = file("<s>\n</s>\n<unk>\n<EOS>\nmr.\nmrs.\nph.d.\nlee, doe\n")
    db.train("m", file("Mr. Lee"), order=1, smoothing="add-lambda", vocabulary=listed)
    assert lexicon(db) == {"mr.", "mrs.", "ph.d.", "lee", ",", "doe"}


@pytest.mark.slow
@pytest.mark.parametrize("name", ["list.txt", "list.csv"])
@pytest.mark.parametrize("tokenizer", ["words", "whitespace", "characters"])
def test_a_list_of_the_unigrams_leaves_no_word_unknown(db, file, tmp_path, tokenizer, name):
    db.add("text", file(TEXT + ' "San Francisco" <s>'), tokenizer=tokenizer)
    words = db.sql("select word from unigrams")
    if name.endswith("csv"):
        words.write_csv(tmp_path / name)
    else:
        file("\n".join(words["word"]), name)
    db.train("m", "text", order=1, smoothing="add-lambda", vocabulary=tmp_path / name)
    assert db.perplexity("m", "text")["oov"].item() == 0
    assert lexicon(db) == set(words["word"])


def test_a_treebanks_own_tokens_can_be_listed(db, file):
    rows = "".join(f"{n}\t{form}" + "\t_" * 8 + "\n" for n, form in enumerate(["co-op", "'s"], 1))
    listed = file("co-op\n's\n")
    db.train("m", file(rows, "a.conllu"), order=1, smoothing="add-lambda", vocabulary=listed)
    assert lexicon(db) == {"co-op", "'s"}


def test_a_listed_phrase_stays_whole(db, file):
    db.add("text", file("In St. Louis now"), phrases=file("St. Louis\nNew York"))
    listed = file("st. louis\nnew_york\nin now")
    db.train("m", "text", order=1, smoothing="add-lambda", vocabulary=listed)
    assert lexicon(db) == {"st._louis", "new_york", "in", "now"}


def test_stop_words_are_read_the_same_way(db, file):
    kept = db.ngrams(file("Mr. Lee's #snow and snow"), n=1, stopwords=file("mr.\n<s>\n#snow\nand"))
    assert set(kept["ngram"]) == {"lee's", "snow"}


def test_what_the_tokenizer_changes_in_a_lexicon_is_said(db, file, caplog):
    def said(listed, **options):
        caplog.clear()
        db.train(
            "m",
            file("uh-huh tea"),
            order=1,
            smoothing="add-lambda",
            vocabulary=file(listed),
            replace=True,
            **options,
        )
        return caplog.text

    assert "tokenizer splits 2 words" in said("tea\nuh-huh\ngoin'\n", punctuation="drop")
    assert "such as 'uh-huh'" in caplog.text
    assert "several words" in said("TEA T IY1\n")
    assert "tokenizer splits" not in said("tea\nuh-huh\ngoin'\n", tokenizer="whitespace")
    assert "several words" not in caplog.text
    assert lexicon(db) == {"tea", "uh-huh", "goin'"}
