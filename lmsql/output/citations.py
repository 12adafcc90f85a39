"""Citations as people see them: in place of our numbers, and shortened to fit."""

import re

from lmsql.core.escaping import one_line
from lmsql.core.parameters import DataFrame

# "Book V, Chapter II", its title, and what may follow to tell it from another.
_TITLED = re.compile(r"(.*?\b(?:\d+|[IVXLC]+))([.:] .*?)( \(\d+ of \d+\)|, id \S+)?")
# The columns that a citation stands for, unless a command names fewer.
_CITED_BY = {
    **dict.fromkeys(("document", "id", "chapter", "heading", "period"), "citation"),
    **dict.fromkeys(("nearest", "nearest_id"), "nearest_citation"),
    **{f"{name}_{side}": f"citation_{side}" for name in ("document", "id") for side in "ab"},
}


def as_cited(table: DataFrame, *only: str) -> DataFrame:
    """With each citation in the place of the columns that it stands for, if every row has one."""
    whole = [name for name in _CITED_BY.values() if name in table and not table[name].has_nulls()]
    cited = {old: new for old, new in _CITED_BY.items() if new in whole and old in (only or [old])}
    return table[list(dict.fromkeys(cited.get(name, name) for name in table.columns))]


def period_citations(table: DataFrame) -> dict[int, str]:
    """Empty unless every period is one chapter or document."""
    if "citation" not in table or table["citation"].has_nulls():
        return {}
    return {period: one_line(cited) for period, cited in table["period", "citation"].rows()}


def shortened(citation: str, most: int) -> str:
    """Without the end of a numbered chapter's title. Else its end may tell it from another."""
    if len(citation) <= most:
        return citation
    if titled := _TITLED.fullmatch(citation):
        number, title, which = titled.groups("")
        if (room := most - len(number + which) - 1) < 0:
            return shortened(number + which, most)
        return f"{number}{title[:room].rstrip('.: ')}…{which}"
    tail = most * 2 // 5
    return f"{citation[: most - tail - 1]}…{citation[len(citation) - tail :]}"
