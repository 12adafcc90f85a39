"""The list of commands, and what a shell completes."""

import os
import subprocess
import sys

import pytest
import typer
from lmsql.cli.overview import JOBS

from lmsql.cli.main import app


def test_help_lists_each_command_once_under_its_job(cli):
    listed = " ".join(JOBS.values()).split()
    assert sorted(listed) == sorted(typer.main.get_command(app).commands)
    printed = cli("--help").out
    assert printed.index("Compare books:") < printed.index("  keywords ") < printed.index("Study a")
    assert "..." not in printed.partition("\n")[2]
    assert printed == cli().out


@pytest.mark.slow
@pytest.mark.parametrize(
    ("line", "offered"),
    [
        ("con", ["concordance"]),
        ("ngrams tea --min", ["--min-count"]),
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
