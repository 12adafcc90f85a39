"""The shell, typed at through a real terminal."""

import os
import sys

import pytest

pytestmark = [pytest.mark.slow, pytest.mark.skipif(os.name == "nt", reason="needs a Unix terminal")]

pexpect = pytest.importorskip("pexpect", reason="it needs a Unix terminal")


@pytest.fixture
def start(tea, tmp_path):
    shells = []

    def spawn():
        environment = {"XDG_CONFIG_HOME": str(tmp_path), "PROMPT_TOOLKIT_NO_CPR": "1"}
        shells.append(
            pexpect.spawn(
                sys.executable,
                ["-m", "lmsql", "sql", "--warehouse", str(tea.path), "--format", "csv"],
                env={**os.environ, **environment, "TERM": "xterm"},
                encoding="utf-8",
                timeout=30,
            )
        )
        shells[-1].expect("lmsql>")
        return shells[-1]

    yield spawn
    for shell in shells:
        shell.close(force=True)


def ask(shell, keys, answer):
    shell.send(f"{keys}\r")
    shell.expect(answer)
    shell.expect("lmsql>")


def test_a_query_spans_lines_is_timed_and_is_recalled_in_the_next_shell(start):
    first = start()
    ask(first, "select ';\r', sum(count)\rfrom unigrams;", r",14\s+1 row in \d")
    first.sendeof()
    first.expect(pexpect.EOF)
    ask(start(), "\x1b[A", ",14")


def test_commands_show_comments_and_errors_keep_the_shell(start, file):
    shell = start()
    ask(shell, ".tables", "bigrams,view,.One row per pair")
    ask(shell, ".describe score", "is_oov,boolean,Whether")
    ask(shell, ".describe tokns", "Did you mean 'tokens'")
    drinks = file("word,price\ntea,5\n", "drinks.csv")
    ask(shell, f"select count * price from unigrams join '{drinks}' using (word);", r"\n10\r")


def test_control_characters_are_spelt_out_in_rows_and_errors(start):
    shell = start()
    ask(shell, "select chr(27) || '[/s]' as word;", r"word\r\n\\x1b\[/s\]")
    ask(shell, "select error(chr(27) || '[/s]');", r"Error: .*\\x1b\[/s\]")


def test_tab_completes_a_relation(start):
    shell = start()
    shell.send("select count(*) from unig\t")
    shell.expect("rams")
    ask(shell, ";", r"\n10\r")


def test_ctrl_c_cancels_the_query_and_keeps_the_shell(start, tea, lines, tmp_path):
    shell = start()
    ask(shell, "create table kept as from corpora;", " in ")
    started = tmp_path / "started.csv"
    shell.send(
        f"copy (select 1) to '{started}'; select sum(hash(range)) from range(9e15::bigint);\r"
    )
    while not started.exists():
        shell.expect([pexpect.TIMEOUT, "Error"], timeout=0.1)
    shell.sendintr()
    shell.expect("Cancelled")
    shell.expect("lmsql>")
    lines("later", "a b")
    ask(shell, "select (select count(*) from kept), count(*) from corpora;", r"\n1,2\r")
