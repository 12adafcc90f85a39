"""Each front spells the commands and parameters that a message names."""

import ast
import re
from pathlib import Path

import lmsql
from lmsql.commands import COMMANDS
from lmsql.core.errors import as_flag, as_keyword, in_a_terminal, invocation, spell
from lmsql.core.extras import how_to_install
from lmsql.web.fields import commands_apart, with_labels

# These write for a shell, or for a file that is read without lmsql.
FOR_A_SHELL = re.compile(
    r"cli/|commands/(history|shared)|catalog/(file|ready_macros)|models/arpa/writing"
    r"|core/(extras|parameters)|web/privacy|readers/batches"
)
# This reads a message, and writes none.
NOT_MESSAGES = {"`lmsql drop ([^`]+)`"}


def test_an_invocation_is_a_line_a_method_or_a_form():
    message = f"Run {invocation('split', 'book', by='document')} or {invocation('rerank')}."
    assert spell(message, as_flag) == "Run `lmsql split book --by document` or `lmsql rerank`."
    assert spell(message, as_keyword) == 'Run `db.split("book", by="document")` or `db.rerank()`.'
    assert with_labels(message) == (
        "Run “Split it” on the text's page with “Shuffle by” or the command line's “rerank”."
    )


def test_no_message_spells_a_flag_or_a_command_line():
    package, found = Path(lmsql.__file__).parent, []
    commands = "|".join(each.name for each in COMMANDS)
    spelled = re.compile(rf"(?<![\w-])--[a-z]{{2}}|(`|: )lmsql ({commands}|serve)\b")
    for path in package.rglob("*.py"):
        if not FOR_A_SHELL.match(path.relative_to(package).as_posix()):
            nodes = [*ast.walk(ast.parse(path.read_text("utf-8")))]
            docstrings = {each.value for each in nodes if isinstance(each, ast.Expr)}
            texts = (e.value for e in nodes if isinstance(e, ast.Constant) and e not in docstrings)
            found += [
                f"{path.name}: {e}" for e in {*texts} - NOT_MESSAGES if spelled.search(str(e))
            ]
    assert found == []


def test_only_lmsqls_own_advice_gets_a_box_to_copy_from():
    column = in_a_terminal("echo planted")
    words, commands = commands_apart(f"There is no column '{column}'. {how_to_install('pdf')}")
    assert "no column '`echo planted`'" in words
    assert len(commands) == 1
    assert "[pdf]" in commands[0]
