from pathlib import Path

import pytest
from treebanks import conllu
from workbench import serving

import lmsql

EXAMPLES = Path(__file__).parents[2] / "examples"
MARKUP = "<img src=x onerror=alert(1)><script>alert(2)</script>"
PARSED = "The/DET/3/det old/ADJ/3/amod dog/NOUN/4/nsubj barks/VERB/0/root"
HABITS = {"ann": "upon the hill", "bob": "whilst it rains", MARKUP: "=sum(1) and @all"}


@pytest.fixture(scope="session")
def shelf(tmp_path_factory):
    """A warehouse with two stories, a model, letters by three authors, and a parsed sentence."""
    folder = tmp_path_factory.mktemp("shelf")
    db = lmsql.connect(folder / "warehouse")
    for name in ("kitchen", "lighthouse"):
        db.add(name, EXAMPLES / f"{name}.txt")
    db.train("kn", "lighthouse")
    letters = [
        f'{author},"Letter {k} says {habit}. We like tea {habit}. So {author} wrote, {habit}."\n'
        for k in range(30)
        for author, habit in HABITS.items()
    ]
    (folder / "letters.csv").write_text("author,text\n" + "".join(letters))
    db.add("letters", folder / "letters.csv")
    (folder / "parsed.conllu").write_text(conllu(PARSED))
    db.add("parsed", folder / "parsed.conllu")
    return db


@pytest.fixture(scope="session")
def server(shelf):
    with serving(shelf) as running:
        yield running


@pytest.fixture
def markup():
    return MARKUP


@pytest.fixture
def visit(browser):
    """Open a server's page. A request elsewhere, a dialog or anything logged fails the test."""
    page, faults, origins = browser.new_page(), [], []
    page.set_default_timeout(60_000)

    def check(request):
        if not request.url.removeprefix("blob:").startswith((f"{origins[-1]}/", "data:")):
            faults.append(request.url)

    page.on("request", check)
    page.on("console", lambda message: faults.append(message.text))
    page.on("pageerror", lambda error: faults.append(error.message))
    page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))

    def open_page(server, path, refused=False, viewport=None):
        if viewport:
            page.set_viewport_size(viewport)
        origins.append(server.origin)
        page.goto(f"{server.origin}{path}{'&' if '?' in path else '?'}key={server.key}")
        if refused:
            assert "status of 40" in faults.pop()
        return page

    yield open_page
    page.close()
    assert faults == []
