import bz2
import gzip
import lzma
import math
from importlib import import_module

import pytest

from lmsql import LmsqlError
from lmsql.readers.sources.archives import COMPRESSIONS

# The 3-gram `b b é` has no 2-gram before or after it, and `b` has a weight but no followers.
ARPA = """\\data\\
ngram 1=5
ngram 2=2
ngram 3=2

\\1-grams:
-99\t<s>\t-0.1
-0.5\t</s>
-1.5\t<unk>
-0.4\té\t-0.2
-0.6\tb\t-0.3

\\2-grams:
-0.25\t<s> é\t-0.05
-0.35\té b

\\3-grams:
-0.15\t<s> é b
-0.45\tb b é

\\end\\
"""
PROBE = "é b b é zebra\né é\n"
LOGS = [-0.25, -0.15, -0.9, -0.45, -1.7, -0.5, -0.25, -0.65, -0.7]


@pytest.fixture
def imported(db, tmp_path):
    def import_(content=ARPA, name="model", **options):
        path = tmp_path / "given.lm"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return db.import_(name, path, **options)

    return import_


@pytest.fixture
def logs(db, file):
    def score(text=PROBE):
        scores = db.score("model", file(text), by="token", encoding="utf-8")
        return pytest.approx(scores["log10_probability"].to_list())

    return score


@pytest.fixture(params=["whole", "in blocks"])
def _blocks(request, monkeypatch):
    if request.param == "in blocks":
        monkeypatch.setattr("lmsql.models.arpa.format.BLOCK_CHARACTERS", 10)
        monkeypatch.setattr("lmsql.readers.sources.decoding.BLOCK_BYTES", 7)
        monkeypatch.setattr("lmsql.corpus.shift.TOKENS_PER_SHARD", 3)


def unigrams(**probabilities):
    lines = "".join(f"{math.log10(p)} {word}\n" for word, p in probabilities.items())
    return f"\\data\\\nngram 1={len(probabilities)}\n\\1-grams:\n{lines}\\end\\\n"


@pytest.mark.usefixtures("_blocks")
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_a_file_is_scored_as_worked_by_hand(imported, logs, line_end):
    assert imported(ARPA.replace("\n", line_end)).rows() == [(1, 5), (2, 2), (3, 2)]
    assert logs() == LOGS


VARIANTS = {
    "spaces": ARPA.replace("\t", "   ").replace("\n", " \n "),
    "tabs": ARPA.replace(" ", "\t"),
    "old mac": ARPA.replace("\n", "\r"),
    "bom": "\ufeff" + ARPA,
    "utf-16": ARPA.encode("utf-16"),
    "no blank lines": ARPA.replace("\n\n", "\n").rstrip(),
    "preamble": "See \\data\\\nngram 1=nr\n\\1-grams:\n\n" + ARPA,
    "upper-case symbols": ARPA.replace("<unk>", "<UNK>").replace("s>", "S>"),
    "empty order": ARPA.replace("ngram 3=2", "ngram 3=2\nngram 4=0"),
    "gzip": gzip.compress(ARPA.encode()),
    "bzip2": bz2.compress(ARPA.encode()),
    "xz": lzma.compress(ARPA.encode()),
    "zstd": import_module(COMPRESSIONS[".zst"]).compress(ARPA.encode()),
}


@pytest.mark.parametrize("variant", VARIANTS)
def test_other_layouts_mean_the_same(imported, logs, variant):
    imported(VARIANTS[variant])
    assert logs() == LOGS


def test_an_encoding_can_be_named(imported, logs):
    imported(ARPA.encode("mac-roman"), encoding="mac-roman")
    assert logs() == LOGS


@pytest.mark.usefixtures("_blocks")
@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("\n\\end\\\n", "", "line 19: the file stops"),
        (" é\n\n\\end\\\n", "", "line 19: .* too few words"),
        ("ngram 2=2", "ngram 2=3", "line 17: the header counts 3 2-grams, and the file has 2"),
        ("ngram 3=2", "ngram 3=1", "line 21: the header counts 1 3-grams"),
        ("ngram 3=2", "ngram 3=2\nngram 4=1", "line 22: .* 4-grams, and the file has 0"),
        ("ngram 2=2\n", "", "line 3: expected 'ngram 2=COUNT'"),
        ("ngram 1=5", "ngram 1=0", "line 2: the model has no words"),
        ("\\3-grams:", "\\2-grams:", "line 17: expected .3-grams:"),
        ("-0.35", "-0,35", "line 15: .* log probability"),
        ("-0.35", "nan", "line 15: .* log probability"),
        ("-0.35", "0.35", "line 15: .* above 0"),
        ("\té b", "\té b b", "line 15: .* too many words"),
        ("\té b", "\té b -1 -1", "line 15: .* too many fields"),
        ("b b é", "b b é -1", "line 19: .* highest order"),
        ("\té b", "\té c", "line 15: 'c' is not among the 1-grams"),
        ("-0.6\tb", "-0.6\té", "line 11: the 1-gram 'é' is listed twice"),
        ("\té b", "\t<s> é", "line 15: it repeats the 2-gram of line 14"),
        ("\\end\\\n", "\\end\\\n-1 b\n", "line 22: there is more after"),
        ("\\data", '# lmsql {"tokenizing": 1}\n\\data', "line 1: the note"),
        ("\\data", '# lmsql {"tokenizing": {"language": 1}, "reading": {}}\n\\data', "the note"),
        (
            "\\data",
            '# lmsql {"tokenizing": {"phrases": [[1, 2]]}, "reading": {}}\n\\data',
            "the note",
        ),
        ("\\data\\", "", "not an ARPA file"),
    ],
)
def test_a_faulty_file_is_refused_with_its_line(db, imported, old, new, message):
    with pytest.raises(LmsqlError, match=message):
        imported(ARPA.replace(old, new), encoding="utf-8")
    assert db.list().is_empty()
    assert not list(db.path.rglob("*.parquet"))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (gzip.compress(ARPA.encode(), mtime=0)[:-20], "cut short"),
        (b"mmap lm http://", "binary model"),
        (b"", "given.lm"),
    ],
)
def test_what_is_not_a_whole_text_file_is_refused(imported, content, message):
    with pytest.raises(LmsqlError, match=message):
        imported(content)


def test_a_name_is_overwritten_only_with_replace(db, imported):
    imported(unigrams(x=0.8, y=0.2))
    with pytest.raises(LmsqlError, match="replace=True"):
        imported()
    imported(unigrams(x=0.2, y=0.8), replace=True)
    assert db.prob("model", "x")["probability"][0] == pytest.approx(0.2)


def test_without_unk_an_unknown_word_is_impossible(imported, logs):
    imported(unigrams(x=0.1, y=0.9))
    assert logs("x z") == [-1, -math.inf]


def test_beside_the_usual_unk_another_spelling_is_a_word(imported, logs):
    imported(unigrams(**{"<UNK>": 0.1, "<unk>": 0.01}))
    assert logs("<UNK> z") == [-1, -2]


def test_unit_word_folds_an_upper_case_file(imported, logs):
    imported(ARPA.replace("é", "É").replace("b", "B"), unit="word")
    assert logs(PROBE.title()) == LOGS


def test_unit_word_never_merges_two_words(imported, logs, caplog):
    imported(unigrams(The=0.1, the=0.01), unit="word")
    assert logs("The the") == [-2, -2]
    assert "'The' is read as 'the'" in caplog.text


def test_a_history_that_does_not_sum_to_one_is_reported(imported, caplog):
    file = "\\data\\\nngram 1=2\nngram 2=1\n\\1-grams:\n-0.30103 x {}\n-0.30103 y\n\\2-grams:\n"
    imported(file.format(math.log10(1.8)) + "-1 x y\n\\end\\")
    assert "do not sum" not in caplog.text
    imported(file.format(0) + "-1 x y\n\\end\\", "other")
    assert "2-grams after one history come to 0.6." in caplog.text


def test_stored_ngrams_are_the_file_s_lines(db, imported):
    imported()
    rows = db.sql("from probabilities('model') where n > 1 order by probability desc")
    assert rows["history", "word", "count"].rows() == [
        ("<BOS> é", "b", None),
        ("<BOS>", "é", None),
        ("é", "b", None),
        ("b b", "é", None),
    ]
    assert rows["backoff"][1] == pytest.approx(10**-0.05)


def test_the_command_s_options_outrank_the_note(cli, tea, tmp_path):
    tea.train("model", "tea")
    path = tmp_path / "tea.arpa"
    assert cli("export", "model", path).code == 0
    assert cli("import", "back", path, "--unit", "form", "--tokenizer", "words").code == 0
    assert tea.score("back", text="We like tea.")["predictions", "oov"].row(0) == (5, 2)


@pytest.mark.parametrize(
    ("name", "counts", "sums_to_one"),
    [
        ("cmu-toolkit.lm.gz", [400, 1082, 1307], True),
        ("irstlm.arpa", [1971, 5809, 6933], True),
        ("quicklm.lm", [91, 212, 177], False),
        ("srilm-layout.lm", [490, 1023, 1119], True),
    ],
)
def test_other_toolkits_files_keep_their_numbers(
    db, data, tmp_path, caplog, name, counts, sums_to_one
):
    given = data / "arpa" / name
    assert db.import_("model", given)["ngrams"].to_list() == counts
    assert ("do not sum to 1" not in caplog.text) == sums_to_one
    db.export("model", tmp_path / "again.arpa")
    assert numbers(tmp_path / "again.arpa") == pytest.approx(numbers(given), abs=1e-7)


def numbers(path):
    content = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    found, n = {}, 0
    for line in content.decode().replace("<UNK>", "<unk>").rpartition("\\1-grams:")[2].split("\n"):
        if line.startswith("\\"):
            n += 1
        elif fields := line.split():
            ngram = " ".join(fields[1 : n + 2])
            found[ngram, "probability"] = None if ngram == "<s>" else float(fields[0])
            found[ngram, "backoff"] = float([*fields, 0][n + 2])
    return found
