import re

import polars as pl
import pytest

from lmsql.core.errors import LmsqlError

TEXT = pl.DataFrame({"text": ["Merry men and merry women dread the storm, but a woman cheers"]})


def totals(db, dictionary, *names, text=TEXT):
    row = db.measure(text, dictionary=dictionary).row(0, named=True)
    return [round(row[name] * row["words"] / 1e6, 6) for name in names]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("d.csv", "category,term\nJOY,merry\njoy,cheers\nfear,dread\n"),
        ("d.txt", "merry\tjoy\t1\nmerry\tfear\t0\ncheers\tjoy\t1\ndread\tfear\t1\nmen\tjoy\t0\n"),
        (
            "d.tsv",
            "word\temotion\tflag\nmerry\tjoy\t1\ncheer*\tjoy\t1\ndread\tfear\t1\nmen\tjoy\t0",
        ),
        ("d.csv", "English Word;joy;fear;French\nmerry;1;0;gai\ncheers;1;0;\ndread;0;1;peur\n"),
        ("d.csv", "entry,class,on\nmerry,joy,1\ncheers,joy,1\ndread,fear,1\nmen,fear,0\n"),
        ("d.csv", "entry,joy,fear\nmerry,X,\ncheers,X,\ndread,,X\n"),
        (
            "d.dic",
            "%\n1\tjoy (Joy)\n\t02\tfear\n%\nmerr*\t1\ncheers 1\ndread the\t2\nlike\t(2)1/2\n",
        ),
    ],
)
def test_each_published_shape_gives_the_same(db, file, name, content):
    assert totals(db, file(content, name), "joy", "fear") == [3, 1]


@pytest.mark.parametrize(
    "content",
    [
        "category,term,weight\nmood,merry,2\nmood,dread,-1.5\n",
        "word;score\nmerry;2\ndread;-1,5\n",
        "merry\t2\ndread\t-1.5\n",
        "merry\t2\t0.4\t[2, 2]\ndread\t-1.5\t0.5\t[-1, -2]\n",
    ],
)
def test_weights_are_summed(db, file, content):
    assert totals(db, file(content, "mood.csv"), "mood") == [2.5]


@pytest.mark.parametrize(
    ("terms", "total"),
    [
        ({"wom?n": 1}, 2),
        ({"?en": 1, "*orm": 1, "m_n": 1, "m%*": 1}, 2),
        ({"mer*": 1, "merry": 10, "m*": 100}, 120),
        ({"merry": 1, "merry men": 10, "men": 100}, 11),
        ({"storm *": 1, "* storm": 10, "merry * dread": 100, "merry dread": 1000}, 110),
    ],
)
def test_a_use_counts_once_for_the_longest_and_most_exact_term(db, file, terms, total):
    rows = "".join(f"c,{term},{weight}\n" for term, weight in terms.items())
    assert totals(db, file(f"category,term,weight\n{rows}", "d.csv"), "c") == [total]


def test_a_phrase_skips_marks_that_are_dropped(db, file):
    listed = file("category,term\nc,storm but\n", "d.csv")
    counts = [
        db.trends(TEXT, dictionary=listed, bins=1, punctuation=marks)["count"][0]
        for marks in ("break", "drop")
    ]
    assert counts == [0, 1]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("d.csv", "category,term,weight\na,b,1\na,c,\n", "no weight on line 3"),
        ("d.csv", "category,term,weight\na,b,1\na,c,high\n", "'high' in the column 'weight'"),
        ("d.dic", "%\n1\tjoy\n%\nmerry\t7\n", "On line 4"),
        ("d.csv", "category,term\n", "only a header"),
        ("d.dic", "merry,joy\n", "not in LIWC's format"),
    ],
)
def test_a_fault_is_named(db, file, name, content, cause):
    with pytest.raises(LmsqlError, match=cause):
        db.measure(TEXT, dictionary=file(content, name))


def test_a_saved_table_serves_with_its_terms_as_they_stand(db):
    rows = "('mood', 'merry', 2), ('mood', 'storm, but', -0.5), ('fear', 'dread', null)"
    db.sql(f"from (values {rows}) as listed (category, term, weight)", save="moods")
    assert totals(db, "Moods", "mood", "fear") == [3.5, 1]
    db.sql("select term as word from moods", save="bare")
    with pytest.raises(LmsqlError, match="columns category, term and perhaps weight"):
        totals(db, "bare")
    db.sql("select category, term, 'much' as weight from moods", save="worded")
    with pytest.raises(LmsqlError, match="weight in worded is not a number"):
        totals(db, "worded")


@pytest.mark.parametrize("by", ["position", "side"])
def test_a_chart_has_room_for_negative_rates(db, file, tmp_path, by):
    text = pl.DataFrame({"side": ["a", "b"], "text": ["Dread the storm.", "Dread it all now."]})
    listed, chart = file("term,weight\ndread,-2\n", "mood.csv"), tmp_path / "mood.vl.json"
    rates = db.trends(text, dictionary=listed, by=by, chart=chart)["per_million"]
    scales = re.findall(r'"domain": \[\s*(-[\d.e+]+),\s*([\d.e+]+)', chart.read_text("utf-8"))
    assert scales
    assert all(float(low) <= rates.min() < 0 <= float(high) for low, high in scales)
