"""What was guessed about a file reaches a program that never set up logging."""

import subprocess
import sys

from lmsql.cli.main import exit_code

LATIN = "The café was shut, and so the fiancée went home for her résumé.".encode("cp1252")


def test_python_shows_a_guess_by_default(tmp_path):
    (tmp_path / "a.txt").write_bytes(LATIN)
    program = "import lmsql; lmsql.connect('w').add('a', 'a.txt')"
    done = subprocess.run([sys.executable, "-c", program], cwd=tmp_path, capture_output=True)
    assert done.returncode == 0
    assert done.stderr.startswith(b"Guessed the encoding of a.txt")


def test_the_terminal_shows_a_guess_as_a_notice(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.txt").write_bytes(LATIN)
    assert exit_code(["add", "a", "a.txt"]) == 0
    assert capsys.readouterr().err.startswith("Guessed the encoding of a.txt")
