import subprocess
import sys

import pytest

from lmsql.core.choices import Segment
from lmsql.core.errors import UsageError
from lmsql.readers.options import Loading
from lmsql.tokenize.tokenizer import Whitespace, Words


def test_none_means_not_given():
    assert Loading.of({"tokenizer": None, "encoding": None}) == Loading(
        Words(), {}, finds_language=True
    )


def test_whitespace_implies_lines_unless_a_segment_is_given():
    assert Loading.of({"tokenizer": "whitespace"}).tokenizer.segment is Segment.LINE
    given = Loading.of({"tokenizer": "whitespace", "segment": "paragraph"})
    assert given.tokenizer.segment is Segment.PARAGRAPH


def test_a_model_supplies_what_the_options_leave_out():
    model = Whitespace(Segment.PARAGRAPH, "fr")
    assert Loading.of({"tokenizer": "whitespace"}, model).tokenizer == model
    assert Loading.of({"language": "de-AT"}, model).tokenizer == Whitespace(Segment.PARAGRAPH, "de")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"tokenizer": "word"}, "Did you mean 'words'"),
        ({"segment": ""}, "not one of"),
        ({"language": "Frensh"}, "Did you mean 'french'"),
        ({"language": "xx"}, "not a known language"),
        ({"encoding": "utf-9"}, "not a known encoding"),
        ({"encoding": "base64"}, "not a known encoding"),
    ],
)
def test_a_wrong_option_is_wrong_usage(options, message):
    with pytest.raises(UsageError, match=message):
        Loading.of(options)


def test_checking_options_does_not_import_polars():
    script = "import sys, lmsql.readers.options; sys.exit('polars' in sys.modules)"
    subprocess.run([sys.executable, "-c", script], check=True)
