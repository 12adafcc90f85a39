import re
import subprocess
import sys
from dataclasses import replace

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from subword_files import SENTENCES, like_bert, like_gpt, with_real_spaces

from lmsql import LmsqlError
from lmsql.readers.options import Loading
from lmsql.tokenize.spaces import ASCII_SPACE
from lmsql.tokenize.subwords import learn


def named(name):
    return Loading.of({"tokenizer": name}).tokenizer


@pytest.fixture(scope="module", params=["learned", like_gpt, with_real_spaces])
def lossless(request, tmp_path_factory):
    if request.param == "learned":
        return replace(named("bpe:300"), definition=learn([SENTENCES * 2], 300)[0])
    return named(request.param(tmp_path_factory.mktemp("subwords") / "tokenizer.json"))


TRICKY = st.sampled_from(
    [" the", "  ", "\r\n", "\0", "Ġ", "␠", "<s>", "<|end|>", "<0x41>", "e\u0301"]
)


@settings(deadline=None, max_examples=60)
@given(st.lists(TRICKY | st.text(st.characters(codec="utf-8"), min_size=1), min_size=1))
def test_any_text_decodes_to_exactly_itself(lossless, pieces):
    text = "".join(pieces)
    (forms,) = lossless.split(pl.Series([text])).to_list()
    assert lossless.join(forms) == text
    assert not set("".join(forms)) & set(ASCII_SPACE)
    assert lossless.all_forms().is_in(forms).sum() == len(set(forms))


@pytest.mark.slow
def test_every_code_point_decodes_to_itself():
    lossless = replace(named("bpe:300"), definition=learn([SENTENCES * 2], 300)[0])
    every = "".join(chr(k) for k in range(0x110000) if not 0xD800 <= k < 0xE000)
    texts = re.findall("(?s).{1,1000}", every)
    assert list(map(lossless.join, lossless.split(pl.Series(texts)).to_list())) == texts


def test_a_line_break_and_its_indent_are_one_space(lossless):
    broken, flat = lossless.tokenize_typed(["the \r\n\tsea", "the sea"])
    assert broken == flat


def test_the_commonest_pair_is_merged_first():
    definition, size = learn([["aab aab aac", "aad"]], 257)
    assert size == 257
    tokenizer = replace(named("bpe:257"), definition=definition)
    assert tokenizer.tokenize_typed(["aab aac"]) == [["aa", "b", "Ġ", "aa", "c"]]


def test_the_same_text_teaches_the_same_subwords():
    assert len({learn([SENTENCES * 2], 330)[0].sha256 for _ in range(5)}) == 1


def test_a_file_tokenizes_as_its_library_does_but_adds_and_drops_nothing(tmp_path):
    plain = replace(named("bpe:280"), definition=learn([SENTENCES], 280)[0])
    like_gpt(tmp_path / "tokenizer.json")
    assert named(f"hf:{tmp_path}").tokenize_typed(SENTENCES) == plain.tokenize_typed(SENTENCES)


def test_word_pieces_continue_a_prompt(tmp_path):
    tokenizer = named(like_bert(tmp_path / "bert.json"))
    assert tokenizer.tokenize_typed(["The Keeper"]) == [["the", "keep", "##er"]]
    assert tokenizer.join(["##er", "lit"], "The Keep") == "The Keeper lit"


@pytest.mark.parametrize(
    ("name", "remedy"),
    [
        ("bpe", "such as bpe:8000"),
        ("bpe:255", "from 256"),
        ("bpe:1000001", "to 1,000,000"),
        ("bpe:8k", "such as bpe:8000"),
        ("gpt2", "bpe:SIZE or hf:NAME"),
        ("hf:", "Name a tokenizer"),
        ("hf:missing/tokenizer.json", "There is no file or folder"),
        ("hf:folder", "Cannot read folder/tokenizer.json"),
        ("hf:vocab.json", "as a tokenizer"),
    ],
)
def test_a_bad_name_gets_a_remedy_and_stores_nothing(db, file, monkeypatch, tmp_path, name, remedy):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "folder").mkdir()
    file('{"the": 0}', "vocab.json")
    with pytest.raises(LmsqlError, match=remedy):
        db.add("story", file("The sea."), tokenizer=name)
    assert db.list().is_empty()


def test_help_imports_neither_the_library_nor_the_hub():
    script = (
        "import sys; from lmsql.cli.main import exit_code; exit_code(['--help']);"
        "sys.exit(bool({'tokenizers', 'huggingface_hub'} & {*sys.modules}))"
    )
    assert subprocess.run([sys.executable, "-c", script], capture_output=True).returncode == 0
