"""Every `console` block in the docs is run, page by page, and must print what it shows.

A command shown without output is only run. To refresh the outputs, set LMSQL_REWRITE_DOCS=1;
a lone `?` under a command then asks for its output.
"""

import os
import re
import shlex
from pathlib import Path

import pytest
import typer

from lmsql.cli.main import app

ROOT = Path(__file__).parents[1]
BLOCK = re.compile(r"(?<=```console\n).*?(?=^```)", re.DOTALL | re.MULTILINE)
STEP = re.compile(r"^\$ (.*\n(?:    .*\n)*?(?<!\\\n))((?:(?!\$ ).*\n)*)", re.MULTILINE)
HEADER = re.compile(r"^.*(?=\n─)", re.MULTILINE)
LINK = re.compile(r"\]\((?!http)([\w./-]*)#?([\w-]*)\)")
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def run_line(cli, line):
    """Commands joined by `|`, each one lmsql's."""
    printed = ""
    for command in re.split(r" \| (?=lmsql )", line.replace("\\\n", "")):
        program, *arguments = shlex.split(command, comments=True)
        assert program == "lmsql"
        ran = cli(*arguments, stdin=printed)
        assert ran.code == 0, f"{line}{ran.err}"
        printed = ran.out
    return printed


def in_words(page, number):
    words = page.replace("─", "").split()
    return [number(word) if re.fullmatch(r"-?\d+\.\d+(e-\d+)?", word) else word for word in words]


def roughly(word):
    return pytest.approx(float(word), rel=1e-3, abs=0 if "e" in word else 2e-6)


@pytest.mark.parametrize(
    "page", [page for page in PAGES if BLOCK.search(page.read_text())], ids=lambda page: page.name
)
@pytest.mark.slow
def test_the_commands_of_a_page_print_what_it_shows(
    page, cli, data, tmp_path, monkeypatch, request
):
    for path in [*(data / "books").iterdir(), *data.glob("*.*"), ROOT / "examples"]:
        (tmp_path / path.name).symlink_to(path)
    (tmp_path / "en-pud.conllu").symlink_to(data / "treebanks" / "en-pud.conllu")
    (tmp_path / "dream.xml").symlink_to(data / "tei" / "dream.xml")
    if "$ lmsql annotate" in page.read_text():
        pipeline = Path(request.getfixturevalue("pipeline"))
        if pipeline.is_dir():
            (tmp_path / "en_core_web_sm").symlink_to(pipeline.resolve())
    monkeypatch.chdir(tmp_path)

    def rerun(step):
        printed = run_line(cli, step[1])
        return f"$ {step[1]}{printed if step[2] else ''}"

    shown = page.read_text()
    actual = BLOCK.sub(lambda block: STEP.sub(rerun, block[0]), shown)
    if os.environ.get("LMSQL_REWRITE_DOCS"):
        page.write_text(shown := actual)
    if "$ lmsql annotate" in shown:
        # A tagger's arithmetic differs a little between processors, so only the columns must agree.
        actual, shown = (re.findall(r"\S+", " ".join(HEADER.findall(t))) for t in (actual, shown))
    elif re.search(r"\$ lmsql import \w+ hf:", shown):
        # So does a network's, in its last digits.
        actual, shown = in_words(actual, float), in_words(shown, roughly)
    assert actual == shown


def test_every_command_is_in_the_reference():

    reference = (ROOT / "docs" / "reference" / "commands.md").read_text()
    missing = [name for name in typer.main.get_command(app).commands if f"`{name}" not in reference]
    assert not missing


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings}


def test_every_link_leads_somewhere_and_the_readme_leads_to_every_page():
    broken = []
    for page in [*PAGES, ROOT / "warehouse" / "README.md"]:
        for path, anchor in LINK.findall(page.read_text()):
            target = page.parent / path if path else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append(f"{page.name}: {path}#{anchor}")
    assert not broken
    listed = {ROOT / path for path, _ in LINK.findall(PAGES[0].read_text())}
    assert set(PAGES[1:]) <= listed
