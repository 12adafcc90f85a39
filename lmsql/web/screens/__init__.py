"""The screens. Each turns a view into a page: the calls that answer it, and where cells lead."""

from collections.abc import Callable

from lmsql.web.screens import compare, console, explore, models, read, search, texts
from lmsql.web.views import Page, View

SCREENS: dict[str, Callable[[View], Page]] = {
    "texts": texts.page,
    "search": search.page,
    "read": read.page,
    "explore": explore.page,
    "compare": compare.page,
    "models": models.page,
    "sql": console.page,
}


def page_of(view: View) -> Page:
    return SCREENS[view.screen](view)
