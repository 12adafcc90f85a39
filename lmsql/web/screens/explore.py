"""Explore: the questions that can be asked of a text, and the answer to one of them."""

from lmsql.web.changes import pipelines
from lmsql.web.studies import GROUPS, QUESTIONS, contents
from lmsql.web.studies.study import Study
from lmsql.web.views import Page, View, corpus_of

# On a longer text a question waits for its button, since some take minutes.
MOST_UNASKED = 250_000


def page(view: View) -> Page:
    text = view.text() or next(iter(view.texts), None)
    if text is None:
        return Page("Explore")
    (ask,) = view.several("ask", [*QUESTIONS], "question")[:1] or [""]
    context: dict[str, object] = {"text": text, "groups": GROUPS, "ask": ask}
    if not ask:
        return Page(f"Explore {text}", context=context)
    study, question = Study(view, text), QUESTIONS[ask]
    is_long = view.size(text.partition("@")[0], "tokens") > MOST_UNASKED
    is_filled = all(map(view.get, question.needs))
    is_asked = is_filled and (view.get("run") or not is_long)
    others = (name for name in view.names("corpus") if name != corpus_of(text))
    context |= {
        "question": question,
        "waits": is_filled and not is_asked,
        "another": next(others, text),
        "lists": view.db.lists(),
        "pipelines": pipelines(),
        "contents": contents,
    }
    return Page(f"{question.name} · {text}", question.panels(study) if is_asked else [], context)
