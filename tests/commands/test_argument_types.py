import inspect
import re

import pytest

from lmsql import LmsqlError, UsageError, connect
from lmsql.commands import COMMANDS

METHODS = {each.method for each in COMMANDS}


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda db: db.score("m", text=["a", "b"]), "`text` takes a string, not ['a', 'b']."),
        (lambda db: db.prob("m", None), "`word` takes a string, not None."),
        (lambda db: db.predict(3), "`model` takes a string, not 3."),
        (lambda db: db.sql(1.5), "`query` takes a string"),
        (lambda db: db.sql(["select 1"]), "`query` takes a string"),
        (lambda db: db.ngrams("tea", "2"), "`n` takes a whole number, not '2'."),
        (lambda db: db.ngrams("tea", language=["en"]), "`language` takes a string"),
        (lambda db: connect(db.path, memory_limit=3), "`memory_limit` takes a string, not 3."),
        (lambda db: db.export("tea", 3), "`file` takes a string or a path, not 3."),
    ],
)
def test_an_argument_of_the_wrong_type_is_named(tea, call, message):
    tea.train("m", "tea", order=1, smoothing="mle")
    with pytest.raises(UsageError, match=re.escape(message)):
        call(tea)


def test_other_failures_stay_as_they_are(tea):
    with pytest.raises(TypeError, match="required"):
        tea.prob()
    with pytest.raises(LmsqlError, match="no model named"):
        tea.generate("absent", temperature=1)


@pytest.mark.parametrize(
    "name", sorted(METHODS - {"list", "check", "sql", "history", "history_script", "duckdb"})
)
def test_no_method_fails_deep_inside_on_what_is_no_string(tea, name):
    method = getattr(tea, name)
    parameters = inspect.signature(method).parameters.values()
    required = [p for p in parameters if p.default is p.empty and p.kind is not p.VAR_KEYWORD]
    named = {p.name: 1.5 for p in required if p.kind is p.KEYWORD_ONLY}
    with pytest.raises(UsageError):
        method(*[1.5] * (len(required) - len(named)), **named)
