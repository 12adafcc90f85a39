import math
import statistics
from collections import Counter

import polars as pl
import pytest
from comparisons import WORDS, babble
from polars.testing import assert_frame_equal

from lmsql.analysis.sides import MOST_TEXTS
from lmsql.core.choices import Section
from lmsql.core.errors import LmsqlError, UsageError

# These apply only to some texts.
FURTHER = ("phrases", "speech", "parts_of_speech", "trends")


@pytest.fixture
def section(db, lines):
    """One section of a comparison of tokenized texts, which are named a, b and so on."""

    def compared(name, *texts, **options):
        for label, text in zip("abc", texts, strict=False):
            lines(label, text)
        return db.compare(*"abc"[: len(texts)], section=name, **options)[name]

    return compared


def test_each_novel_is_least_surprising_to_its_own_model_on_equal_terms(books):
    rows = books.compare("frankenstein", "monte-cristo", section="cross_perplexity")
    table = rows["cross_perplexity"]
    figure = {(a, b): p for a, b, p in table["trained_on", "tested_on", "perplexity"].rows()}
    for own, other in [("frankenstein", "monte-cristo"), ("monte-cristo", "frankenstein")]:
        assert 100 < figure[own, own] < figure[other, own]
    assert table["training_tokens"].max() == pytest.approx(table["training_tokens"].min(), rel=0.01)
    assert table["tested_on", "predictions", "oov"].unique().height == 2


def test_two_files_are_compared_without_a_warehouse(db, file):
    cats = file("My cat sat. My cat ran. My hat fell.", "cats.txt")
    dogs = file("My dog sat. The dog ran.", "dogs.txt")
    sections = db.compare(cats, dogs, after="my")
    assert sections["summary"]["text", "sentences"].rows() == [("cats", 3), ("dogs", 2)]
    assert sections["next_words"]["text", "word", "count"].rows() == [
        ("cats", "cat", 2),
        ("cats", "hat", 1),
        ("dogs", "dog", 1),
    ]
    assert sections["cross_perplexity"].height == 4
    assert not db.path.exists()


def test_a_text_too_short_to_hold_any_out_says_so(db, file, caplog):
    sections = db.compare(file("The one."), file("The other. The third."))
    assert sections["cross_perplexity"].is_empty()
    assert sections["next_words"].height == 3
    assert "two sentences" in caplog.text
    assert "two sentences" in sections.skipped["perplexity_gap"]
    assert sections["summary"]["diversity"].to_list() == [None, None]
    assert "Delta needs 500 words" in caplog.text
    assert "too short" in sections["findings"]["finding"][-1]


def test_every_section_is_there_with_the_same_columns_however_short_the_texts(db, lines):
    for name, text in {"a": babble(1, 60), "b": babble(2, 60), "c": "one\n", "d": "? !\n"}.items():
        lines(name, text)
    long, short = db.compare("a", "b"), db.compare("c", "d")
    assert list(long) == list(short) == [name for name in Section if name not in FURTHER]
    assert [each.schema for each in long.values()] == [each.schema for each in short.values()]
    assert all(long.methods[name] for name in long)
    assert "create table staged_extreme_scores" in long.sql["typical_sentences"]


def test_diversity_does_not_fall_as_a_text_grows(section):
    text = " ".join(WORDS[:40] * 5) + "\n"
    summary = section("summary", text, text * 9 + "w1 w1\n")
    assert summary["diversity", "diversity_window"].rows() == [pytest.approx((0.2, 200))] * 2


def test_sentences_are_measured_in_words_without_punctuation(db, file):
    texts = file("One, two! One two three four five six. Go."), file("Yes.")
    summary = db.compare(texts, section="summary")["summary"]
    assert summary["mean_sentence_words", "median_sentence_words"].row(0) == (3, 2)
    bins = db.compare(texts, section="sentence_lengths")["sentence_lengths"]
    assert bins["words", "share"].rows() == [(0, 2 / 3), (5, 1 / 3), (0, 1)]


def test_vocabulary_grows_at_each_first_use(section):
    growth = section("vocabulary_growth", "x y x\nz\n", "x x\n")
    assert growth["words", "types"].rows() == [(1, 1), (2, 2), (3, 2), (4, 3), (1, 1), (2, 1)]


def test_ranks_and_frequencies_are_per_million_and_frequencies_keep_zeros(section):
    ranks = section("rank_frequency", "x x x y\n", "z\n")
    assert ranks["rank", "word", "per_million"].rows() == [
        (1, "x", 750_000),
        (2, "y", 250_000),
        (1, "z", 1_000_000),
    ]
    counts = section("frequencies", "x x x y\n", "z\n")
    assert counts["count"].to_list() == [0, 3, 1, 1, 0, 0]


def test_ranks_are_picked_at_even_steps_on_a_log_scale(section):
    ranks = section("rank_frequency", " ".join(WORDS) + "\n", "z\n").filter(text="a")["rank"]
    steps = {math.floor(220 * math.log(rank, 300)): rank for rank in range(300, 0, -1)}
    assert ranks.to_list() == sorted(steps.values())


def test_jensen_shannon_runs_from_zero_to_one_bit(section):
    distances = section("distances", "x y\n", "x x\n", "z\n")
    by_hand = (math.log2(2 / 3) / 2 + 1 / 2 + math.log2(4 / 3)) / 2
    assert distances["jensen_shannon"].to_list() == pytest.approx([by_hand, 1, 1])
    assert section("distances", "x y y\n", "y x y\n" * 2)["jensen_shannon"][0] == 0


def test_delta_is_the_mean_difference_of_z_scores_over_chunks(section):
    texts = babble(1, 50, words=WORDS[:20]), babble(2, 130, words=WORDS[19::-1])
    first, second = (text.split() for text in texts)
    size = len(first) // 2
    a, b = (
        [Counter(words[end - size : end]) for end in range(size, len(words) + 1, size)]
        for words in (first, second)
    )
    by_hand = statistics.mean(
        abs(statistics.mean(each[word] for each in a) - statistics.mean(each[word] for each in b))
        / statistics.stdev(each[word] for each in a + b)
        for word in WORDS[:20]
    )
    assert section("distances", *texts)["burrows_delta"][0] == pytest.approx(by_hand)


def test_the_gap_between_two_models_is_shared_out_among_words(section):
    texts = "x y z\n" * 30, "x q z\n" * 30
    gap = section("perplexity_gap", *texts, top=0).filter(tested_on="a")
    rows = section("cross_perplexity", *texts).filter(tested_on="a")
    own, other = rows["perplexity"]
    assert gap["word", "count"].row(0) == ("y", 3)
    whole = rows["predictions"][0] * math.log2(other / own)
    assert gap["bits"][0] / gap["share"][0] == pytest.approx(whole)


def test_accuracy_is_also_given_just_after_the_history(section):
    rows = section("next_word_accuracy", "x the y\n" * 30, "x the q\n" * 30, after="x the")
    assert rows["top_1_accuracy_after"].to_list() == [1, 0, 0, 1]
    assert rows["predictions", "predictions_after"].row(0) == (12, 3)
    assert rows["top_1_accuracy"][0] == 1 > rows["top_1_accuracy"][1]


def test_the_least_typical_sentence_is_the_one_worded_like_the_other_text(section):
    ours, theirs = " ".join(WORDS[:10]), " ".join(WORDS[10:20])
    rows = section("typical_sentences", f"{ours}\n" * 5 + f"{theirs}\n", f"{theirs}\n" * 5)
    assert rows["kind", "sentence", "quote"].rows() == [("most", 1, ours), ("least", 6, theirs)]


def test_a_sentence_is_set_against_the_mean_of_the_other_texts(section):
    ours, theirs = " ".join(WORDS[:10]) + "\n", " ".join(WORDS[10:20]) + "\n"
    rows = section("typical_sentences", ours * 5 + theirs, theirs * 6, theirs * 3 + ours * 3)
    # Its words are nowhere else in its own text, and at 1/10 and 1/20 in the others.
    least = rows.filter(text="a", kind="least")["score"].item()
    assert least == pytest.approx(math.log2((1 / 60) / (0.075 + 1 / 60)))


def test_two_draws_from_one_source_give_no_finding_of_a_difference(section):
    findings = section("findings", babble(1, 600), babble(2, 700))["finding"]
    assert len(findings) == 2
    assert findings[1].startswith("No difference was shown in their words")


def test_findings_name_the_text_with_the_longer_sentences_and_the_wider_vocabulary(section):
    texts = babble(1, 600), babble(2, 300, length=24, words=WORDS[:30])
    findings = " ".join(section("findings", *texts)["finding"])
    assert "Sentences are longer in b" in findings
    assert "more varied in a" in findings


def test_another_language_gets_its_own_commonest_word_as_the_history(db, file):
    german = db.compare(file("Der Hund und der Mann."), file("Der Mann."), section="next_words")
    assert german.after == "der"
    assert german["next_words"]["word"].to_list() == ["hund", "mann", "mann"]
    assert db.compare(file("A a a the end."), file("A a."), section="next_words").after == "the"


def test_groups_are_compared_and_documents_with_no_group_left_out(db, caplog):
    table = {"text": ["One two.", "Three.", "Four.", "Five."], "by": ["o'x", "y", "o'x", None]}
    db.add("notes", pl.DataFrame(table), text_column="text")
    summary = db.compare("notes", group_by="by")["summary"]
    assert summary["text", "documents", "words"].rows() == [("o'x", 2, 3), ("y", 1, 1)]
    assert "Left out 1 document" in caplog.text
    with pytest.raises(LmsqlError, match="no column 'bye'"):
        db.compare("notes", group_by="bye")
    with pytest.raises(UsageError, match="one text"):
        db.compare("notes", "notes", group_by="by")


def test_too_many_texts_are_refused_before_any_is_read(db):
    with pytest.raises(UsageError, match=f"at most {MOST_TEXTS}"):
        db.compare(["missing"] * (MOST_TEXTS + 1))


def test_texts_tokenized_differently_get_a_warning_or_a_refusal(tea, file, caplog):
    tea.add("prose", file("We like tea."))
    tea.add("letters", file("We like tea."), tokenizer="characters")
    tea.compare("tea", "prose", section="summary")
    assert "differ in `tokenizer`" in caplog.text
    with pytest.raises(LmsqlError, match="same `tokenizer`"):
        tea.compare("prose", "letters")


def test_a_corpus_against_its_own_part_gets_a_warning(tea, caplog):
    tea.split("tea", shares="60/40")
    tea.compare("tea", "tea:train", section="summary")
    assert "overlap" in caplog.text


def test_a_downloaded_book_is_labelled_by_its_title(db, file, tmp_path):
    book = tmp_path / "cache/gutenberg/pg84.txt"
    book.parent.mkdir(parents=True)
    marker = "*** {} OF THE PROJECT GUTENBERG EBOOK TEA ***"
    parts = ["Title: Tea; Or, The Modern Kettle", marker.format("START"), "We like tea."]
    book.write_text("\n\n".join([*parts, marker.format("END")]))
    comparison = db.compare("gutenberg:84", file("Soup.", "soup.txt"), section="summary")
    assert comparison.texts == ["Tea", "soup"]


@pytest.mark.parametrize("name", ["summary", "next_words", "distances", "typical_sentences"])
def test_the_sql_of_a_section_gives_its_table(db, section, name):
    table = section(name, babble(1, 60), babble(2, 60))
    shown = db.show_sql(lambda db: db.compare("a", "b", section=name))
    assert table.height
    assert_frame_equal(db.sql(shown), table)


def test_a_section_of_words_trains_no_model(section, monkeypatch):
    monkeypatch.delattr("lmsql.analysis.comparison.cross_perplexity.fit")
    assert section("distances", babble(1, 9), babble(2, 9)).height == 1


@pytest.mark.parametrize(
    ("options", "remedy"),
    [
        (["--output", "chart.svg"], "--section"),
        (["--output", "page.html", "--section", "summary"], "Leave --section out"),
        (["--output", "page.html", "--format", "csv"], "Leave --format out"),
    ],
)
def test_an_output_that_cannot_hold_the_result_is_refused_before_the_work(cli, options, remedy):
    ran = cli("compare", "missing", "absent", *options)
    assert ran.code == 2
    assert remedy in ran.err


def test_the_digest_opens_with_findings_and_takes_any_label(cli, file):
    ran = cli("compare", file("The cat. The cat.", "#.txt"), file("The dog. A dog.", "measure.txt"))
    assert ran.out.startswith("== findings ==")
    assert "cat (2)  dog (1)" in ran.out


def test_the_library_writes_the_page_and_refuses_a_text_in_place_of_its_file(tea, lines, tmp_path):
    lines("soup", "cold soup\nhot soup\n")
    page = tmp_path / "report.html"
    assert tea.report(page, "tea", "soup").texts == ["tea", "soup"]
    assert "too short for firm conclusions" in page.read_text()
    with pytest.raises(UsageError, match="file first"):
        tea.report("tea", "soup")


def test_speech_tags_and_terms_get_sections_where_they_apply(db, tagged, caplog):
    tagged("a", "“/PUNCT Tea/NOUN ”/PUNCT said/VERB Ann/NOUN")
    tagged("b", "Tea/NOUN")
    found = db.compare("a", "b", terms="tea, sopu")
    assert found["speech"].rows() == [("a", 3, 1, 1 / 3, None), ("b", 1, 0, 0, None)]
    assert found["parts_of_speech"].select("pos", "count").rows() == [
        ("NOUN", 2),
        ("VERB", 1),
        ("NOUN", 1),
    ]
    assert found["trends"].filter(term="tea")["count"].sum() == 2
    assert "'sopu' does not occur" in caplog.text


def test_stop_words_leave_the_lists(section, file):
    texts = "the cat the end\n" * 300, "the dog the end\n" * 300
    assert set(section("keywords", *texts, stopwords=file("cat"))["word"]) == {"dog"}
    assert "cat" not in section("next_words", *texts, stopwords=file("cat"))["word"]
    assert "cat" not in section("frequencies", *texts, stopwords=file("cat"))["word"]


@pytest.mark.slow
def test_stored_texts_in_unlike_scripts_get_warnings(db, file):
    chinese = ["我们喜欢" + chr(0x4E00 + k) for k in range(300)]
    db.add("zh", file(babble(1, 500, words=chinese)), language="en", segment="line")
    db.add("en", file(babble(2, 500)), language="en", segment="line")
    unspaced, unlike = db.compare("en", "zh").warnings
    assert "without spaces" in unspaced
    assert unlike.startswith("'en' and 'zh' have hardly a word in common.")


@pytest.mark.slow
def test_the_gap_and_the_positions_are_given_per_token(db, lines):
    lines("a", babble(1, 100))
    lines("b", babble(2, 400, words=WORDS[::-1]))
    comparison = db.compare("a", "b", lookup=True)
    gaps = comparison["perplexity_gap"].join(
        comparison["cross_perplexity"], on=["trained_on", "tested_on"]
    )
    assert list(gaps["bits_per_token"]) == pytest.approx(list(gaps["bits"] / gaps["predictions"]))
    rows = comparison["keyword_positions"].join(comparison["summary"], on="text")
    expected = 1000 * rows["count"] / (rows["tokens"] / 50)
    assert list(rows["per_thousand_tokens"]) == pytest.approx(list(expected))
    # The report's lookup has every word, in 20 cells for each text.
    looked_up = comparison.lookup.counts.explode("cells", "counts").filter(pl.col("cells") < 20)
    totals = dict(looked_up.group_by("word").agg(pl.sum("counts")).rows())
    assert totals == Counter(babble(1, 100).split())


def test_a_model_that_has_read_the_other_text_gets_a_warning(section, caplog):
    section("cross_perplexity", babble(1, 500), "w1 w2\n" + babble(1, 500))
    assert "'a' and 'b' seem to share passages" in caplog.text
    caplog.clear()
    section("cross_perplexity", babble(1, 500), babble(2, 500))
    assert "share passages" not in caplog.text


@pytest.mark.parametrize(
    ("lengths", "holds"), [([9, 9, 10, 10, 11, 60], False), ([14, 15, 15, 16, 16, 17], True)]
)
def test_a_finding_must_hold_from_work_to_work(db, lengths, holds):
    """One long-winded book raises the mean as much as six that are all a little longer."""

    def shelf(lengths):
        books = [("We" + " like" * (length - 1) + ". ") * 120 for length in lengths]
        return pl.DataFrame({"text": books})

    found = db.compare(shelf(lengths), shelf([8, 9, 10, 10, 11, 12]), section="findings")
    said = " ".join(found["findings"]["finding"])
    assert ("Sentences are longer" in said) == holds
    assert ("sentence length" in said.partition("No difference was shown")[2]) != holds
