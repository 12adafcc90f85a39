import pytest

from lmsql import LmsqlError, UsageError


@pytest.fixture
def notes(tea, file, lines):
    table = 'id,kind,text\na,x,we like tea\nb,y,"milk milk\nmilk"\nc,x,we like soup\n'
    tea.add("notes", file(table, "notes.csv"), tokenizer="whitespace")
    lines("dairy", "milk milk milk")
    tea.train("tea-model", "tea")
    tea.train("dairy-model", "dairy")
    return tea


def test_a_documents_score_pools_its_sentences(notes):
    documents = notes.score("tea-model", "notes", by="document")
    assert documents["document", "id", "predictions"].rows() == [
        (1, "a", 4),
        (2, "b", 5),
        (3, "c", 4),
    ]
    sentences = notes.score("tea-model", "notes").filter(document=2)["log10_probability"].sum()
    assert documents["perplexity"][1] == pytest.approx(10 ** (-sentences / 5))


@pytest.mark.parametrize("by", ["sentence", "document"])
def test_against_gives_the_difference_in_bits(notes, by):
    rows = notes.score("tea-model", "notes", by=by, against="dairy-model")
    other = notes.score("dairy-model", "notes", by=by)["perplexity"]
    # Only the second model knows "milk", so the first halves its p(<UNK>).
    unknown = rows["oov"] / rows["predictions"]
    expected = ((rows["perplexity"] / other).log(2) + unknown).to_list()
    assert rows["cross_entropy_difference"].to_list() == pytest.approx(expected)
    assert expected[0] < 0 < expected[1]


def test_saved_scores_are_metadata_and_need_replace_to_change(notes):
    def saved():
        return notes.sql("select fit from documents where corpus = 'notes' order by document")[
            "fit"
        ]

    plain = notes.score("tea-model", "notes", by="document", save="fit")
    assert saved().to_list() == pytest.approx(plain["perplexity"].to_list())
    options = {"by": "document", "save": "fit", "against": "dairy-model"}
    with pytest.raises(LmsqlError, match="replace=True"):
        notes.score("tea-model", "notes", **options)
    notes.score("tea-model", "notes", replace=True, **options)
    assert (
        notes.subset("notes", "near", where="fit < (select max(fit) from documents)")[
            "documents"
        ].item()
        == 2
    )


@pytest.mark.parametrize(
    ("options", "error", "cause"),
    [
        ({"save": "fit"}, UsageError, 'by="document"'),
        ({"by": "token", "against": "dairy-model"}, UsageError, 'by="sentence"'),
        ({"by": "document", "save": "text"}, UsageError, "meta_text"),
        ({"by": "document", "save": "kind", "replace": True}, LmsqlError, "came with"),
    ],
)
def test_wrong_options_are_refused(notes, options, error, cause):
    with pytest.raises(error, match=cause):
        notes.score("tea-model", "notes", **options)


def test_top_shows_the_best_documents_and_every_score_is_saved(notes):
    shown = notes.score("tea-model", "notes", by="document", save="fit", top=2)
    saved = notes.sql("select id from documents where fit is not null order by fit")["id"]
    assert (shown["id"].to_list(), len(saved)) == (saved[:2].to_list(), 3)
    assert saved.to_list() != sorted(saved)


def test_a_model_that_finds_unknown_words_cheap_warns_when_it_ranks_documents(notes, caplog):
    notes.score("tea-model", "notes", by="document")
    assert "junk" not in caplog.text
    notes.train("cut", "tea", min_word_count=2)
    notes.score("cut", "notes", by="document")
    assert "junk can score best" in caplog.text
