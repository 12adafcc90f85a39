"""Markdown, by way of the HTML that it stands for."""

import re

from markdown_it import MarkdownIt
from mdit_py_plugins.footnote import footnote_plugin

from lmsql.readers.formats import html
from lmsql.readers.formats.content import Content, one_line

_FRONT_MATTER = re.compile(
    r"---[ \t]*\r?\n(?=[\w-]+:|#)(.{0,20000}?)^(?:---|\.\.\.)[ \t]*\r?$", re.DOTALL | re.MULTILINE
)


def read(markup: str, name: str) -> Content:
    markup = re.sub(r"\r\n?", "\n", markup).lstrip("\n")
    front = _FRONT_MATTER.match(markup)
    fields = front[0] if front else ""
    # Line breaks are kept for --segment line.
    parser = MarkdownIt("js-default", {"html": True, "breaks": True})
    # A note stays where it is written, as a paragraph without its label.
    parser.use(footnote_plugin, inline=False, move_to_end=False)
    for label in ("footnote_reference_open", "footnote_reference_close"):
        parser.add_render_rule(label, lambda *_: "")
    page = html.read(parser.render(markup[len(fields) :]), name)
    title, author = _field("title", fields), _field("author", fields)
    return Content(page.paragraphs, title, author, page.left_out)


def _field(key: str, fields: str) -> str | None:
    """A value of the front matter that is written on one line."""
    match = re.search(rf"^{key}:[ \t]*(['\"]?)([^>|\[\s].*)\1", fields, re.MULTILINE)
    return one_line(match[2]) if match else None
