"""The list of commands, and what a shell completes."""

import os
import re
import subprocess
import sys

import pytest
from typer_commands import typer_commands


def test_help_lists_each_command_once_under_its_job(cli):
    printed = cli("--help").out
    listed = re.findall(r"^  (\w+)  ", printed, re.MULTILINE)
    assert sorted(listed) == sorted({name.split()[0] for name in typer_commands()})
    assert printed.index("Compare books:") < printed.index("  keywords ") < printed.index("Study a")
    assert "..." not in printed.partition("\n")[2]
    assert printed == cli().out


@pytest.mark.slow
@pytest.mark.parametrize(
    ("line", "offered"),
    [
        ("con", ["concordance"]),
        ("ngrams tea --min", ["--min-count"]),
        ("ngrams tea --text-", ["--text-column"]),
        ("ngrams t", ["tea"]),
        ("predict t", ["trigrams"]),
        ("perplexity t", ["trigrams", "tea"]),
        ("ngrams tea --warehouse nowhere --unit l", ["lemma"]),
        ("ngrams --warehouse nowhere t", []),
    ],
)
def test_a_shell_completes_commands_options_and_stored_names(tea, tmp_path, line, offered):
    tea.train("trigrams", "tea")
    asked = {
        "_LMSQL_COMPLETE": "complete_bash",
        "COMP_WORDS": f"lmsql {line}",
        "COMP_CWORD": str(len(line.split())),
        "LMSQL_WAREHOUSE": str(tea.path),
    }
    ran = subprocess.run(
        [sys.executable, "-m", "lmsql"], env=os.environ | asked, cwd=tmp_path, capture_output=True
    )
    assert (ran.stdout.decode().split(), ran.stderr) == (offered, b"")
    assert not (tmp_path / "nowhere").exists()
