import polars as pl
import pytest

from lmsql import LmsqlError
from lmsql.cli.main import exit_code
from lmsql.web.served import Served

TEXTS = ["We like tea.", None, "", "  ", "Tea, we like! We want jam.", "we"]
ROWS = {"mine": pl.DataFrame({"text": TEXTS})}


@pytest.fixture
def trained(tea):
    tea.train("two", "tea", order=2)
    tea.train("one", "tea", order=1)
    return tea


def test_each_row_gets_what_score_gives_it(trained):
    query = "select log10_probability('two', text), perplexity('Two', text) from mine"
    found = dict(zip(TEXTS, trained.sql(query, tables=ROWS).rows(), strict=True))
    for text in ("We like tea.", "Tea, we like! We want jam.", "we"):
        scored = trained.score("two", text=text, by="document")
        expected = scored.select("log10_probability", "perplexity").row(0)
        assert found[text] == pytest.approx(expected)
    assert found[None] == (None, None)
    assert found[""] == found["  "] == (trained.load("two").score(""), None)


def test_the_model_may_differ_from_row_to_row_over_many_batches(trained):
    query = """
        select name, text, perplexity(name, text) from (
            select ['one', 'two', null][range % 3 + 1] as name, ['we', 'tea'][range % 2 + 1] as text
            from range(5000)
        ) group by all
    """
    found = trained.sql(query).rows()
    assert len(found) == 6
    for name, text, perplexity in found:
        assert perplexity == (name and pytest.approx(trained.load(name).perplexity(text)))


def test_tokenize_gives_the_words_that_a_corpus_would_have(db):
    text = "Dr. Who’s here. It’s 3.5 o'clock, isn't it?\n\nYes."
    db.add("words", pl.DataFrame({"text": [text]}))
    db.add("letters", pl.DataFrame({"text": [text]}), tokenizer="characters")
    for corpus, rules in [("words", ""), ("words", ", 'words'"), ("letters", ", 'letters'")]:
        stored = db.sql("select word from tokens where corpus = $c", {"c": corpus})["word"]
        assert db.sql(f"select tokenize($t{rules})", {"t": text}).item().to_list() == [*stored]


def test_tokenize_keeps_null_and_needs_nothing_stored(db):
    found = db.sql("select tokenize(text) from mine", tables=ROWS).to_series().to_list()
    assert found[:4] == [["we", "like", "tea", "."], None, [], []]
    assert db.sql("select tokenize(null), tokenize(12), tokenize('')").row(0) == (None, ["12"], [])


def test_tokenize_reads_as_a_model_does(tea):
    tea.train("stems", "tea", unit="stem", punctuation="drop")
    assert tea.sql("select tokenize('Liking , teas', 'stems')").item().to_list() == ["like", "tea"]


def test_they_work_in_a_condition_and_in_the_console(trained):
    trained.add("menu", pl.DataFrame({"text": ["we like tea", "jam jam", "we like tea too"]}))
    where = "perplexity('two', text) < 8 and len(tokenize(text)) = 3"
    assert set(trained.ngrams("menu", where=where)["ngram"]) == {"we", "like", "tea"}
    found = Served(trained.path, trained.limits).sql("select perplexity('one', 'we')").item()
    assert found == pytest.approx(trained.load("one").perplexity("we"))


def test_a_macro_of_the_users_keeps_its_name(tea):
    assert tea.sql("create macro perplexity(x) as 2 * x; select perplexity(4)").item() == 8


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ("select perplexity('tow', 'we')", "There is no model named 'tow'. Did you mean 'two'"),
        ("select perplexity('absent', 'we')", "`db.list()` shows"),
        ("select perplexity('we')", "Write perplexity(model, text)."),
        ("select tokenize(['we'])", "takes strings"),
        ("select perplexity('cached', 'we')", "score_text('cached', string)"),
        ("from sentences, score_text('two', text)", "use perplexity(model, text)"),
        ("from ngrams((select min(name) from corpora), 2)", "group_by := 'author'"),
        ("from corpora c, keywords(c.name, 'tea')", "union all"),
        ("from ngrams('tea', 0)", "`n` must be from 1"),
        ("from ngrams('tea', group_by := 'autor')", "no column 'autor'"),
        ("from overlap('tea', 'tea', punctuation := 'break')", "punctuation := "),
    ],
)
def test_an_error_is_in_our_words(trained, capsys, query, cause):
    trained.mix("cached", "two", cache=True, weights="0.6,0.1,0.1,0.1,0.1")
    with pytest.raises(LmsqlError) as raised:
        trained.sql(query)
    assert cause in str(raised.value)
    assert exit_code(["sql", query, "--warehouse", str(trained.path)])
    said = capsys.readouterr().err
    assert not any(each in said for each in (" --", " -n", "UDF", "lmsql_", '"query"', "db."))
