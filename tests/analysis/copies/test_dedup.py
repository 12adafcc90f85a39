import random
from contextlib import closing

import polars as pl
import pytest
from documents import edited, jaccard, page, table
from polars.testing import assert_frame_equal

from lmsql.commands.copies import dedup
from lmsql.core.errors import LmsqlError, UsageError
from lmsql.engine.session import Session

TEN = "one two three four five six seven eight nine ten"


def copies(db, *texts, **options):
    return db.dedup(table(*texts), **options).drop("id", "duplicate_of_id").rows()


def assert_exact(rows, pages, threshold):
    for document, earlier, similarity in rows:
        assert earlier < document
        assert similarity == jaccard(pages[document - 1], pages[earlier - 1]) >= threshold


def test_case_marks_and_sentence_ends_make_no_difference(db):
    texts = [TEN, "Other words.", "ONE, two three. Four five six!\n\nSeven eight nine ten?"]
    rows = db.dedup(pl.DataFrame({"id": ["a", "b", "c"], "text": texts}))
    assert rows.to_dicts() == [
        {"document": 3, "id": "c", "duplicate_of": 1, "similarity": 1, "duplicate_of_id": "a"}
    ]


def test_pages_are_named_by_their_urls(db):
    pages = pl.DataFrame({"url": ["a.html", "b.html", "c.html"], "text": [TEN, "Other.", TEN]})
    assert db.dedup(pages).select("url", "duplicate_of_url").rows() == [("c.html", "a.html")]
    assert db.dedup(table(TEN), against=pages[1:]).row(0)[5:] == ("c.html",)
    assert db.dedup(pages[1:], against=table(TEN)).row(0)[5:] == ("c.html",)


def test_operators_and_symbols_count(db):
    middles = [
        *(f"7 {operator} 3" for operator in "+-*/%^<>=×"),
        *["7 3", "7 != 3", "$7 3", "€7 3", "(7 + 3) * 2", "7 + (3 * 2)", "-x", "x", "(!x)"],
        *["x 😀", "x 😡", "x :)", "x :("],
        *["7!", "7", "7·3", "f(x)", "f'(x)", "[7, 3]", "(7, 3)"],
    ]
    texts = [f"Work out {each} now" for each in middles]
    assert copies(db, *texts, "work out: 7−3, now!") == [(len(texts) + 1, 2, 1)]


def test_the_marks_of_prose_do_not_count(db):
    plain = "She said it was a well known tale and left a note"
    marked = "She said - “it was a well-known _tale_…” (and left) — a note!"
    assert copies(db, plain, marked) == [(2, 1, 1)]


@pytest.mark.parametrize("between", [" ", "\n\n"])
@pytest.mark.parametrize("rows", [3, 40])
def test_a_shared_prompt_makes_no_copies(db, rows, between):
    draw = random.Random(6)
    prompt = " ".join(page(draw, 300)) + "."
    asked = [f"{prompt}{between}Is {' '.join(page(draw, 2 + k % 7))}?" for k in range(rows)]
    assert copies(db, *asked, asked[1]) == [(rows + 1, 2, 1)]


def test_one_word_tells_short_messages_apart_but_not_long_pages(db):
    prompt = " ".join(page(random.Random(7), 200))
    lands = ["Peru", "Chad", "Laos", "Fiji"]
    assert copies(db, *(f"{prompt}.\n\nName the capital of {each}." for each in lands)) == []
    assert len(copies(db, *(f"{prompt}. Printed in {each}." for each in lands))) == 3


def test_a_page_that_is_only_a_template_has_no_copies_among_those_that_fill_it(db):
    draw = random.Random(8)
    template = page(draw, 200)
    filled = [template[:100] + page(draw, 10) + template[100:] for _ in range(12)]
    assert copies(db, template, *filled, template) == [(14, 1, 1)]


@pytest.mark.parametrize("count", [3, 200])
def test_edited_copies_are_copies_however_many_and_without_their_original(db, count):
    draw = random.Random(9)
    original = page(draw, 300)

    def in_paragraphs(words):
        return "\n\n".join(" ".join(words[k : k + 15]) for k in range(0, len(words), 15))

    pages = [in_paragraphs(edited(draw, original, 2)) for _ in range(count)]
    assert [row[0] for row in copies(db, *pages)] == list(range(2, count + 1))


def test_twelve_thousand_copies_of_a_page_are_all_copies(db):
    pages = table(*[page(random.Random(10), 40)] * 12_000)
    assert db.dedup(pages)["duplicate_of"].to_list() == [1] * 11_999


def test_similarity_is_of_sets_and_the_threshold_itself_counts(db):
    eight, nine = TEN.split()[:8], TEN.split()[:9]
    assert copies(db, eight, nine, "a b " * 4, "a b " * 9) == [(2, 1, 4 / 5), (4, 3, 1)]
    assert copies(db, eight, nine, threshold=0.81) == []


def test_a_short_document_repeats_only_the_same_words_in_order(db):
    texts = ["Thank you.", "you thank", "thank you all", "THANK YOU!", "thank", "you", "Thank"]
    assert copies(db, *texts, threshold=0.2) == [(4, 1, 1), (7, 5, 1)]


def test_documents_without_words_are_compared_by_their_marks(db):
    assert copies(db, "???", "* * *", "Words ???", "* * *") == [(4, 2, 1)]


def test_a_copy_of_a_copy_names_the_earliest_that_is_alike_enough(db):
    words = page(random.Random(0), 60)
    rows = copies(db, words[:44], words[:50], words[:50], words[:58])
    assert [row[:2] for row in rows] == [(2, 1), (3, 1), (4, 2)]


@pytest.mark.parametrize("threshold", [0.5, 0.8, 0.9])
def test_planted_copies_are_found_and_no_pair_is_under_the_threshold(db, threshold):
    draw = random.Random(1)
    originals = [page(draw, draw.choice([6, 20, 60, 150, 400])) for _ in range(400)]
    planted = [edited(draw, each, draw.randint(0, 4)) for each in originals]
    rows = copies(db, *originals, *planted, threshold=threshold)
    assert_exact(rows, originals + planted, threshold)
    alike = {k for k in range(400) if jaccard(originals[k], planted[k]) >= threshold}
    assert 150 < len(alike) < 400
    assert len(alike & {document - 401 for document, *_ in rows}) >= 0.99 * len(alike)


def test_copies_are_found_among_pages_of_one_template(db):
    draw = random.Random(2)
    template = page(draw, 170)
    originals = [template + page(draw, 30) for _ in range(300)]
    planted = [edited(draw, each, 1) for each in originals]
    rows = copies(db, *originals, *planted)
    assert_exact(rows, originals + planted, 0.8)
    assert sum(document == earlier + 300 for document, earlier, _ in rows) >= 297


def test_a_passage_that_another_page_quotes_is_no_template(db):
    draw = random.Random(12)
    own, quoted = page(draw, 45), page(draw, 45)
    copy = ["typo", *own[1:20], "typo", *own[21:]]
    rows = copies(db, own + quoted, page(draw, 50) + quoted, copy + quoted)
    assert rows == [(3, 1, 80 / 92)]


def test_a_long_template_hides_no_copy(db):
    draw = random.Random(11)
    template = page(draw, 600)
    originals = [template + page(draw, 8) for _ in range(100)]
    planted = [[*each[: k + 5], f"typo{k}", *each[k + 6 :]] for k, each in enumerate(originals)]
    rows = copies(db, *originals, *planted)
    assert [row[:2] for row in rows] == [(k + 100, k) for k in range(1, 101)]


def test_exact_copies_are_found_in_a_crowd_of_near_ones(db):
    draw = random.Random(3)
    template = page(draw, 600)
    pages = [[*template, f"end{k}"] for k in range(30)]
    assert copies(db, *pages, *pages, threshold=1) == [(k + 30, k, 1) for k in range(1, 31)]


@pytest.mark.parametrize("edits", [0, 1])
def test_a_thousand_copies_take_a_few_checks_each(db, edits):
    draw = random.Random(4)
    original = page(draw, 120)
    db.add("pages", table(original, *(edited(draw, original, edits) for _ in range(999))))
    with closing(Session(db.path, db.limits)) as session:
        assert dedup.in_session(session, "pages")["duplicate_of"].to_list() == [1] * 999
        sizes = "select max(estimated_size) from duckdb_tables() where table_name like '%candid%'"
        assert 999 <= session.duckdb.connection.sql(sizes).fetchall()[0][0] < 10 * 999


def test_shards_and_the_shown_sql_give_one_result(db, small_shards):
    draw = random.Random(5)
    originals = [page(draw, 30) for _ in range(4)]
    pages = [edited(draw, draw.choice(originals), 1) for _ in range(10)]
    db.add("pages", table(*pages))
    sharded = db.dedup("pages", threshold=0.5)
    assert sharded.height == 6
    assert_frame_equal(db.sql(db.show_sql(lambda db: db.dedup("pages", threshold=0.5))), sharded)


def test_the_rest_is_saved_as_a_part(db, caplog):
    db.add("crawl", table(TEN, "New. Words.", TEN, "new words"))
    assert db.dedup("crawl", save="unique").height == 2
    assert "Saved 'crawl:unique', with 2 of 4 documents" in caplog.text
    assert db.sql("select sentence from parts").to_series().to_list() == [1, 2, 3]
    assert db.dedup("crawl:unique").is_empty()
    with pytest.raises(LmsqlError, match="replace=True"):
        db.dedup("crawl", save="unique")
    db.dedup("crawl", save="crawl:unique", replace=True, threshold=1)
    assert db.show("crawl:unique")["threshold"].item() == 1


def test_only_the_documents_of_a_part_are_compared(db):
    db.add("crawl", table(TEN, TEN, TEN))
    db.subset("crawl", "late", where="document > 1")
    assert db.dedup("crawl:late").select("document", "duplicate_of").rows() == [(3, 2)]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"threshold": 0}, "above 0"),
        ({"threshold": 80}, "at most 1"),
        ({"threshold": float("nan")}, "at most 1"),
        ({"save": "unique"}, "db.add"),
    ],
)
def test_wrong_options_are_refused(db, options, cause):
    with pytest.raises(UsageError, match=cause):
        db.dedup(table(TEN), **options)


def test_what_may_mislead_is_said(db, caplog):
    db.dedup(table(TEN), tokenizer="characters", threshold=0.05)
    for cause in ("is one document", "character 5-grams", "may miss 19%"):
        assert cause in caplog.text
