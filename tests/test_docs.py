"""Every `console` block in the docs is run, page by page, and must print what it shows.

A command shown without output is only run. Outside the reference, whose other blocks are fragments,
`python` and `sql` blocks are run too, and a `text` block under a query is its result. To refresh
the outputs and the reference of commands, set LMSQL_REWRITE_DOCS=1; a lone `?` in place of an
output then asks for it.
"""

import os
import re
import shlex
from pathlib import Path

import pytest
from command_reference import command_reference

ROOT = Path(__file__).parents[1]
BLOCK = re.compile(
    r"^```(?P<language>\w*)\n(?P<code>.*?)^```\n(?P<result>\n```text\n.*?^```\n)?",
    re.DOTALL | re.MULTILINE,
)
STEP = re.compile(r"^\$ (.*\n(?:    .*\n)*?(?<!\\\n))((?:(?!\$ ).*\n)*)", re.MULTILINE)
HEADER = re.compile(r"^.*(?=\n─)", re.MULTILINE)
LINK = re.compile(r"\]\((?!http)([\w./-]*)#?([\w-]*)\)")
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def languages_run(page):
    return {"console"} if page.parent.name == "reference" else {"console", "python", "sql"}


def languages(page):
    return {block["language"] for block in BLOCK.finditer(page.read_text("utf-8"))}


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
    "page",
    [page for page in PAGES if languages(page) & languages_run(page)],
    ids=lambda page: page.name,
)
@pytest.mark.slow
def test_the_commands_of_a_page_print_what_it_shows(
    page, cli, data, tmp_path, monkeypatch, request
):
    for path in [*(data / "books").iterdir(), *data.glob("*.*"), ROOT / "examples"]:
        (tmp_path / path.name).symlink_to(path)
    (tmp_path / "en-pud.conllu").symlink_to(data / "treebanks" / "en-pud.conllu")
    (tmp_path / "dream.xml").symlink_to(data / "tei" / "dream.xml")
    if "$ lmsql annotate" in page.read_text("utf-8"):
        pipeline = Path(request.getfixturevalue("pipeline"))
        if pipeline.is_dir():
            (tmp_path / "en_core_web_sm").symlink_to(pipeline.resolve())
    monkeypatch.chdir(tmp_path)

    def rerun(step):
        printed = run_line(cli, step[1])
        return f"$ {step[1]}{printed if step[2] else ''}"

    def run_block(block):
        language, code, result = block["language"], block["code"], block["result"] or ""
        if language not in languages_run(page):
            return block[0]
        if language == "console":
            code = STEP.sub(rerun, code)
        elif language == "python":
            exec(code, notebook)
        else:
            printed = run_line(cli, shlex.join(["lmsql", "sql", code]))
            result = result and f"\n```text\n{printed}```\n"
        return f"```{language}\n{code}```\n{result}"

    notebook = {}
    shown = page.read_text("utf-8")
    actual = BLOCK.sub(run_block, shown)
    if os.environ.get("LMSQL_REWRITE_DOCS"):
        page.write_text(shown := actual, "utf-8")
    if "$ lmsql annotate" in shown:
        # A tagger's arithmetic differs a little between processors, so only the columns must agree.
        actual, shown = (re.findall(r"\S+", " ".join(HEADER.findall(t))) for t in (actual, shown))
    elif re.search(r"\$ lmsql import \w+ hf:", shown):
        # So does a network's, in its last digits.
        actual, shown = in_words(actual, float), in_words(shown, roughly)
    assert actual == shown


def test_a_guide_has_blocks_and_none_that_is_not_run():
    guides = [page for page in PAGES if page.parent.name == "guides"]
    assert guides
    assert [
        page.name for page in guides if not set() < languages(page) <= languages_run(page)
    ] == []


def test_the_reference_of_commands_is_what_their_declarations_give():
    page, written = ROOT / "docs" / "reference" / "commands.md", command_reference()
    if os.environ.get("LMSQL_REWRITE_DOCS"):
        page.write_text(written, "utf-8")
    assert page.read_text("utf-8") == written, "Run this test with LMSQL_REWRITE_DOCS=1."


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings}


def test_every_link_leads_somewhere_and_the_readme_leads_to_every_page():
    broken = []
    for page in [*PAGES, ROOT / "warehouse" / "README.md"]:
        for path, anchor in LINK.findall(page.read_text("utf-8")):
            target = page.parent / path if path else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append(f"{page.name}: {path}#{anchor}")
    assert not broken
    listed = {ROOT / path for path, _ in LINK.findall(PAGES[0].read_text("utf-8"))}
    assert set(PAGES[1:]) <= listed
