import math
import random

import polars as pl
import pytest
from documents import jaccard, page, table
from polars.testing import assert_frame_equal

from lmsql.core.errors import LmsqlError
from lmsql.output.formats import Screen


@pytest.fixture
def draw():
    return random.Random(1)


@pytest.fixture(params=["small", "large"])
def either_size(request, monkeypatch):
    """A large text is sharded, and a lone seed is not followed up."""
    if request.param == "large":
        monkeypatch.setattr("lmsql.corpus.shift.TOKENS_PER_SHARD", 200)
        monkeypatch.setattr("lmsql.analysis.copies.echoes.THOROUGH_TOKENS", 0)


def rewritten(words):
    return ["changed" if k % 5 == 2 else word for k, word in enumerate(words)]


def echoes(db, ours, theirs, **options):
    return db.overlap(table(*ours), against=table(*theirs), by="passage", **options)


def test_an_echo_quotes_both_passages_with_their_titles(db):
    ours = "It rained. Like one who, on a lonely road,\ndoth walk in fear and dread. So I went."
    theirs = "Oh! Like one that on a lonesome road. Doth walk in fear and in dread, he fled."
    db.add("novel", pl.DataFrame({"id": ["n"], "title": ["Novel"], "text": [ours]}))
    db.add("poems", pl.DataFrame({"id": [*"pq"], "title": ["Ode", "Rime"], "text": ["No", theirs]}))
    (row,) = db.overlap("novel", against="poems", by="passage").drop("score").to_dicts()
    assert row == {
        "document": 1,
        "id": "n",
        "against_document": 2,
        "against_id": "q",
        "words": 10,
        "text": "Like one who, on a lonely road,\ndoth walk in fear and",
        "against_text": "Like one that on a lonesome road. Doth walk in fear and",
        "title": "Novel",
        "against_title": "Rime",
        "start_char": 12,
        "against_start_char": 5,
        "sentence": 2,
        "against_sentence": 3,
    }
    assert db.overlap("novel", against="poems", by="passage", n=11).is_empty()


@pytest.mark.usefixtures("either_size")
@pytest.mark.parametrize("edit", ["changed", "added", "dropped"])
def test_an_echo_survives_an_edit_at_every_fifth_word(db, draw, edit):
    words = page(draw, 49)
    edits = {
        "changed": lambda word: ["x"],
        "added": lambda word: [word, "x"],
        "dropped": lambda _: [],
    }
    copy = [
        new for k, word in enumerate(words) for new in (edits[edit](word) if k % 5 == 4 else [word])
    ]
    rows = echoes(db, [page(draw, 99) + copy + page(draw, 99)], [page(draw, 300) + words])
    assert rows.select("words", "text", "against_text").rows() == [
        (49 if edit == "added" else 40, " ".join(copy), " ".join(words))
    ]


@pytest.mark.parametrize(("gap", "found"), [(5, [20]), (6, [10, 10])])
def test_a_long_gap_ends_an_echo(db, draw, gap, found):
    head, tail = page(draw, 10), page(draw, 10)
    assert (
        echoes(db, [head + ["x"] * gap + tail], [head + ["y"] * gap + tail])["words"].to_list()
        == found
    )
    assert echoes(db, [head + ["x"] * gap + tail], [head + tail])["words"].to_list() == found


def test_a_phrase_that_one_text_repeats_is_shared_once(db):
    thrice, once = "we will not yield x we will not yield y we will not yield", "we will not yield"
    for ours, theirs in ((thrice, once), (once, thrice)):
        assert echoes(db, [ours.split()], [theirs.split()], n=4)["words"].to_list() == [4]
    assert echoes(db, [thrice.split()], [thrice.split()])["words"].to_list() == [14]


def test_an_echo_stays_in_one_document_of_each_text(db, draw):
    words = page(draw, 22)
    assert echoes(db, [words], [words[:10], words[10:]])["words"].to_list() == [12, 10]
    assert echoes(db, [words[:10], words[10:]], [words])["words"].to_list() == [12, 10]


def test_the_score_is_the_bits_of_the_shared_words_over_the_copies(db):
    rare, twice = [*"abcdefgh"], [*"ijklmnop"]
    rows = echoes(db, [twice, rare], [rare, twice, twice, ["z"] * 24])
    assert rows.select("document", "against_document", "score").rows() == [
        (2, 1, 8 * math.log2(64 / 2)),
        (1, 2, round(8 * math.log2(64 / 3) / 2, 1)),
        (1, 3, round(8 * math.log2(64 / 3) / 2, 1)),
    ]


@pytest.mark.usefixtures("either_size")
def test_boilerplate_gives_an_echo_a_document_and_ranks_last(db, draw, caplog):
    notice, quotation = page(draw, 60), page(draw, 12)
    ours, theirs = ([notice + page(draw, 9) for _ in range(40)] + [quotation] for _ in range(2))
    rows = echoes(db, ours, theirs, top=0)
    assert rows["document"].to_list() == [41, *range(1, 41)]
    assert rows["against_document"].to_list() == [41] + [1] * 40
    assert_frame_equal(echoes(db, ours, theirs, top=3), rows[:3])
    assert "top 3 of 41 echoes" in caplog.text


def test_a_rare_word_beside_boilerplate_does_not_make_it_rare(db, draw):
    notice, quotation = page(draw, 60), page(draw, 9)
    ours, theirs = ([[f"name{k}", *notice] for k in range(40)] + [quotation] for _ in range(2))
    scores = echoes(db, ours, theirs, top=0).sort("document")["score"]
    assert scores[-1] > 4 * scores[:-1].max()


def test_within_one_text_an_echo_is_listed_from_the_later_document(db, draw):
    words = page(draw, 30)
    db.add("all", table(words + words, page(draw, 30), rewritten(words)))
    rows = db.overlap("all", against="all", by="passage")
    assert rows.select("document", "against_document", "words").rows() == [(3, 1, 24)] * 2
    copied = db.overlap("all", against="all", by="document", min_share=0.7)
    assert copied.select("document", "against_document").rows() == [(1, 3), (3, 1)]


@pytest.fixture
def leaked(db, draw):
    """Of the test items, one is rewritten, one quotes a little, one is clean and one is short."""
    pages = [page(draw, 200) for _ in range(3)]
    db.add("train", table(*pages))
    items = [rewritten(pages[1][50:90]), pages[0][:10] + page(draw, 30), page(draw, 40)]
    db.add("test", table(*items, pages[2][7:11]))
    return db


def test_min_share_takes_rewritten_items_and_spares_a_short_quotation(leaked, caplog):
    def documents(**options):
        return leaked.overlap("test", against="train", by="document", **options)

    assert documents()["document"].to_list() == [2, 4]
    rows = documents(min_share=0.6, save="clean")
    shown = rows.select("document", "word_share", "against_document", "against_documents")
    assert shown.rows() == [(1, 0.8, 2, 1), (4, 1.0, 3, 1)]
    assert "2 of 4 documents" in caplog.text
    assert leaked.measure("test:clean")["document"].to_list() == [2, 3]
    assert documents(min_share=0.25)["document"].to_list() == [1, 2, 4]
    assert documents(min_share=0.81)["document"].to_list() == [4]


def test_min_share_bears_on_every_breakdown(leaked):
    def rows(by):
        return leaked.overlap("test", against="train", by=by, min_share=0.6)

    assert rows("text").select("shared_ngrams", "word_share").row(0) == (0, 36 / 124)
    assert rows("sentence").select("document", "shared_words").rows() == [(1, 32), (4, 4)]
    assert rows("span")["document"].to_list() == [4]
    assert rows("passage")["document"].to_list() == [1]


@pytest.mark.parametrize("options", [{"by": "passage"}, {"by": "document", "min_share": 0.6}])
def test_the_shown_sql_gives_the_answer(leaked, options):
    def call(db):
        return db.overlap("test", against="train", **options)

    assert leaked.sql(leaked.show_sql(call)).rows() == call(leaked).rows()


def test_a_terminal_has_the_passages_side_by_side(leaked, cli, monkeypatch):
    monkeypatch.setattr(Screen, "of", lambda _: Screen(80))
    lines = cli("overlap", "test", "--against", "train", "--by", "passage").out.splitlines()
    assert lines[0].split() == ["score", "words", "text", "against_text"]
    titles = leaked.overlap("test", against="train", by="passage").select("^.*title$").row(0)
    assert lines[2].split()[1:] == "32 {}: {}:".format(*titles).split()
    assert [title[-1] for title in titles] == ["1", "2"]
    assert lines[3].split().count(lines[3].split()[0]) == 2


@pytest.mark.usefixtures("either_size")
def test_dedup_against_finds_only_copies_of_the_other_text(db, draw):
    first, second, own = (page(draw, 120) for _ in range(3))
    near = [*second[:60], "x", *second[61:]]
    db.add("old", pl.DataFrame({"id": [*"abc"], "text": table(first, first, second)["text"]}))
    db.add("new", table(own, near, own, first, near, rewritten(first)))
    rows = db.dedup("new", against="old", save="fresh").drop("id")
    alike = pytest.approx(jaccard(near, second))
    assert rows.rows() == [(2, 3, alike, "c"), (4, 1, 1, "a"), (5, 3, alike, "c")]
    assert db.measure("new:fresh")["document"].to_list() == [1, 3, 6]
    loosely = db.dedup("new", against="old", min_share=0.7)
    assert loosely["document"].to_list() == [2, 4, 5, 6]
    assert loosely.drop("id").row(-1) == (6, 1, 0.8, "a")


def test_dedup_against_takes_no_template_for_a_copy(db, draw):
    prompt = page(draw, 200)
    old, new = ([prompt + page(draw, 12) for _ in range(20)] for _ in range(2))
    rows = db.dedup(table(*new, old[7]), against=table(*old))
    assert rows.select("document", "duplicate_of").rows() == [(21, 8)]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"against": "train", "min_share": 60}, "at most 1"),
        ({"against": "train", "min_share": 0.6, "threshold": 0.5}, "Give one"),
        ({"min_share": 0.6}, "another text"),
        ({"against_where": "true"}, "another text"),
    ],
)
def test_options_that_cannot_apply_are_refused(leaked, options, message):
    with pytest.raises(LmsqlError, match=message):
        leaked.dedup("test", **options)


@pytest.fixture
def items(data, draw):
    """Passages of 40 words: 50 of a book of volume 1, rewritten, and 50 of another's."""

    def passages(volume):
        books = pl.read_ndjson(data / "library" / f"volume-{volume}.jsonl.zst")["text"]
        for book in draw.sample([each for each in books if len(each) > 20_000], 50):
            words = book.split()
            yield words[len(words) // 2 :][:40]

    return [rewritten(each) for each in passages(1)], list(passages(2))


@pytest.mark.slow
def test_rewritten_passages_are_found_in_a_volume_and_clean_ones_are_kept(db, data, items):
    planted, clean = items
    db.add("volume", data / "library" / "volume-1.jsonl.zst")
    novel = (data / "books" / "frankenstein.txt").read_text("utf-8").split()
    hosts = [
        novel[1400 * k :][:700] + each + novel[1400 * k + 700 :][:700]
        for k, each in enumerate(planted)
    ]
    first = db.overlap(table(*hosts), against="volume", by="passage", top=100)
    assert (
        first.filter(pl.col("text").str.count_matches("changed") > 5)["document"].n_unique() >= 45
    )
    copied = db.overlap(table(*planted, *clean), against="volume", by="document", min_share=0.6)
    assert copied["document"].max() <= 50
    assert copied.height >= 45
