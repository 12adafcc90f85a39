import gzip
import math

import pytest

from lmsql import LmsqlError
from lmsql.core.choices import Smoothing

TEXT = "a b c a b\nb a\nc c c a b c\na\nd a b c\na b c\n"
PROBE = "a b c d\nd d a c b a b\nzebra a b zebra\nc\n"
INEXPRESSIBLE = {
    "mle": "never backs off",
    "add-lambda": "never backs off",
    "stupid-backoff": "scores",
}
EXPRESSIBLE = [str(each) for each in Smoothing if each not in INEXPRESSIBLE]


@pytest.fixture
def exported(db, lines, tmp_path):
    def export(text=TEXT, name="model.arpa", **options):
        lines("text", text)
        if options.get("smoothing") == "jelinek-mercer":
            options["dev"] = "text"
        db.train("model", "text", **options)
        db.export("model", tmp_path / name)
        return tmp_path / name

    return export


def assert_comes_back(db, path, probe):
    db.import_("back", path)
    before, after = (db.score(name, probe, by="token") for name in ("model", "back"))
    assert after["probability"].to_list() == pytest.approx(before["probability"], rel=1e-6, abs=0)
    assert after["is_oov"].to_list() == before["is_oov"].to_list()


@pytest.mark.parametrize("prune", [None, "0,1,2"])
@pytest.mark.parametrize("smoothing", EXPRESSIBLE)
@pytest.mark.slow
def test_a_model_comes_back_with_its_probabilities(db, exported, file, smoothing, prune, caplog):
    assert_comes_back(db, exported(smoothing=smoothing, prune=prune), file(PROBE))
    assert "do not sum" not in caplog.text


@pytest.mark.parametrize(
    "options",
    [
        {"no_boundaries": True},
        {"closed_vocabulary": True},
        {"min_word_count": 2},
        {"prune": "1"},
        {"order": 1, "smoothing": "mle"},
        {"order": 1, "smoothing": "add-lambda"},
        {"smoothing": "interpolation", "weights": "0.6,0.3,0.1"},
        {"text": "a\nb\na\n", "order": 5},
        {"text": "a , b . c\nb ; a b\n", "punctuation": "break"},
        {"text": "a a\n", "smoothing": "katz", "closed_vocabulary": True},
    ],
    ids=str,
)
def test_unusual_models_come_back_too(db, exported, file, options):
    assert_comes_back(db, exported(**options), file(PROBE))


def test_shards_change_neither_the_lines_nor_what_is_read(db, exported, file, request):
    whole = exported(order=4).read_text()
    db.drop("model")
    request.getfixturevalue("small_shards")
    path = exported(order=4)
    assert path.read_text() != whole
    assert sorted(path.read_text().splitlines()) == sorted(whole.splitlines())
    assert_comes_back(db, path, file(PROBE))


def test_a_bigram_file_is_as_worked_by_hand(exported):
    path = exported("a\n", order=2, smoothing="interpolation")
    seen, half = 0.5 / 2 + 0.5 / 3, -0.30103
    unigram, bigram, unknown = (round(math.log10(p), 7) for p in (seen, 0.5 + seen / 2, 0.5 / 3))
    assert path.read_text().partition("\n")[2] == (
        "\\data\\\nngram 1=4\nngram 2=2\n\n"
        f"\\1-grams:\n-99.0\t<s>\t{half}\n{unigram}\t</s>\t0.0\n{unknown}\t<unk>\t0.0\n"
        f"{unigram}\ta\t{half}\n\n"
        f"\\2-grams:\n{bigram}\t<s> a\n{bigram}\ta </s>\n\n\\end\\\n"
    )


def test_words_that_look_like_symbols_stay_words(db, exported, file):
    text = 'a <s> b <BOS>\n</s> <unk> <UNK> \\<s> \\\\<unk> <EOS> " \\end\\ #\n'
    path = exported(text, unit="form")
    assert "\ta \\<s> b\n" in path.read_text()
    assert_comes_back(db, path, file(text + "<S> <unk>\n"))


def test_the_note_brings_back_how_text_is_read(db, file, tmp_path):
    text = file("Le thé, le café.\n\nLe pain.")
    settings = {"tokenizer": "characters", "segment": "paragraph", "language": "fr"}
    db.train("model", text, punctuation="drop", **settings)
    db.export("model", tmp_path / "first.arpa")
    assert_comes_back(db, tmp_path / "first.arpa", text)
    db.export("back", tmp_path / "second.arpa")
    first, second = ((tmp_path / f"{name}.arpa").read_text() for name in ("first", "second"))
    assert '"language": "fr"' in first.partition("\n")[0]
    assert second.partition("\n")[0] == first.partition("\n")[0]


def test_an_export_is_the_same_each_time_and_gzipped_by_its_suffix(db, exported, tmp_path):
    packed = exported(name="model.arpa.gz").read_bytes()
    db.export("model", tmp_path / "again.arpa.gz")
    db.export("model", tmp_path / "plain.arpa")
    assert (tmp_path / "again.arpa.gz").read_bytes() == packed
    assert gzip.decompress(packed) == (tmp_path / "plain.arpa").read_bytes()


@pytest.mark.parametrize(
    ("options", "reason"),
    [({"smoothing": name, "order": 2}, reason) for name, reason in INEXPRESSIBLE.items()]
    + [({"smoothing": "interpolation", "weights": "1,0,0"}, "weight is 0")],
)
def test_what_arpa_cannot_hold_is_refused_with_the_reason(exported, tmp_path, options, reason):
    (tmp_path / "model.arpa").write_text("earlier")
    with pytest.raises(LmsqlError, match=reason):
        exported(**options)
    assert (tmp_path / "model.arpa").read_text() == "earlier"


@pytest.mark.parametrize(("name", "target"), [("tea", "tea.arpa"), ("model", "model.txt")])
def test_the_suffix_must_suit_what_is_exported(tea, tmp_path, name, target):
    tea.train("model", "tea")
    with pytest.raises(LmsqlError, match="a model"):
        tea.export(name, tmp_path / target)


@pytest.mark.parametrize("tokenizer", ["bpe:300", "words"])
def test_a_long_note_is_written_in_short_lines_and_read_in_either_form(
    db, file, tmp_path, tokenizer
):
    phrases = file("".join(f"a b {n}\n" for n in range(300))) if tokenizer == "words" else None
    db.train("model", file(TEXT + "a b 299"), tokenizer=tokenizer, phrases=phrases)
    db.export("model", path := tmp_path / "model.arpa")
    note = path.read_text().partition("\\data\\")[0].splitlines()
    assert len(note) > 5
    assert all(line.startswith("#") and len(line) <= 250 for line in note)
    one_line = file(path.read_text().replace("\n# lmsql+ ", ""), "one-line.arpa")
    expected = db.score("model", text="a b 299 c", by="token")["word"].to_list()
    for name, arpa in (("wrapped", path), ("whole", one_line)):
        db.import_(name, arpa)
        assert db.score(name, text="a b 299 c", by="token")["word"].to_list() == expected
    cut = file(path.read_text().replace(note[2] + "\n", ""), "cut.arpa")
    with pytest.raises(LmsqlError, match="line 1: the note of settings is damaged"):
        db.import_("cut", cut)
