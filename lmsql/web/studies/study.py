"""What the questions of Explore share: their texts, documents, groups, rows and links."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import polars as pl

from lmsql.web.fields import FieldError
from lmsql.web.views import (
    TOO_MANY,
    Call,
    Panel,
    Row,
    View,
    address,
    by_column,
    call,
    corpus_of,
)

# The prefix of the other text's choice of documents.
OTHER = "b."
ROWS, ROWS_A_GROUP = 30, 10
# A page holds no more. A download has the rest.
MOST_ROWS, MOST_GROUPS = 500, 60


@dataclass(frozen=True)
class Study:
    view: View
    text: str

    @cached_property
    def other(self) -> str | None:
        return self.view.text("against")

    @cached_property
    def group_by(self) -> str | None:
        return self.view.column("group_by", self.text)

    @property
    def subject(self) -> str:
        return self.view.subject(self.text)

    @property
    def other_subject(self) -> str:
        return self.view.subject(self.other or "", OTHER)

    @property
    def both(self) -> str:
        """The subject, and any text that it is set against."""
        return f"{self.subject}, against {self.other_subject}" if self.other else self.subject

    @property
    def is_against_itself(self) -> bool:
        where = self.view.where
        return self.other == self.text and where(self.text) == where(self.text, OTHER)

    def against(self, *, may_be_itself: bool = False) -> dict[str, Any]:
        """The keywords that name the other text and its documents."""
        if self.is_against_itself and not may_be_itself:
            message = (
                "Both sides are the same. Choose another text, or other documents on one side."
            )
            raise FieldError(message, "against")
        where = self.other and self.view.where(self.other, OTHER)
        return {"against": self.other, "against_where": where}

    def call(self, command: str, *arguments: str, **options: object) -> Call:
        return call(command, self.text, *arguments, **options, where=self.view.where(self.text))

    def top(self, command: str, usual: int) -> int:
        return min(self.view.value(f"{command}.top") or usual, MOST_ROWS)

    def saved(self, field: str) -> str | None:
        """A saved table, and so never a file."""
        return next(iter(self.view.several(field, self.view.names("table"), "saved table")), None)

    def stopwords(self) -> str | None:
        return self.view.stopwords(self.text) if self.view.get("stop") else None

    def panel(self, name: str, title: str, asking: Call, **more: Any) -> Panel:
        usual: dict[str, Any] = {
            "subject": f"of {self.subject}",
            "template": "study",
            "rounds": True,
        }
        return Panel(name, title, asking, **usual | more, defines_columns=True)

    def ranked(self, name: str, title: str, asking: Call, **more: Any) -> Panel:
        """A list of which a page has the top, in the text or in each group."""
        asking = asking.but(group_by=self.group_by)
        top = self.top(asking.command, ROWS_A_GROUP if self.group_by else ROWS)
        panel = self.panel(name, title, asking.but(top=top), whole=asking.but(top=TOO_MANY), **more)
        if self.group_by is None:
            return panel

        def tables(table: pl.DataFrame) -> dict[str, pl.DataFrame]:
            groups = [*by_column("label")(table).items()][:MOST_GROUPS]
            if self.group_by != "document":
                return dict(groups)
            numbers = pl.DataFrame({"document": [int(label) for label, _ in groups]})
            places = self.cited(numbers, {"document": self.text})[place_of("document")]
            return dict(zip(places, (rows for _, rows in groups), strict=True))

        def details(table: pl.DataFrame) -> dict[str, object]:
            groups = table["label"].n_unique()
            cut = f"These are the first {MOST_GROUPS} of {groups:,} groups. A download has all."
            return {"remark": cut * (groups > MOST_GROUPS)}

        subject = f"{panel.subject}, for each {self.group_by}"
        return replace(panel, subject=subject, divided=tables, details=details)

    def lines(self, row: Row, words: str, unit: str | None = None, **more: Any) -> str:
        """The matches in the row's group, if it has one."""
        group = {f"in.{self.group_by}": row["label"]} if self.group_by and "label" in row else {}
        return self.view.lines(self.text, words, unit, **more | group)

    def other_lines(self, words: str, unit: str | None = None, **more: Any) -> str | None:
        return self.other and self.view.lines(self.other, words, unit, side=OTHER, **more)

    def cited(self, table: pl.DataFrame, texts: Mapping[str, str]) -> pl.DataFrame:
        """Each of these columns numbers the documents of a text, and gains one that cites them."""
        for column, text in texts.items():
            names = dict(self.view.db.citations(corpus_of(text), table[column].to_list()).rows())
            places = (names.get(each) or corpus_of(text) for each in table[column])
            table = table.with_columns(pl.Series(place_of(column), places, pl.String))
        return table


def place_of(column: str) -> str:
    """No column of metadata has a space in its name."""
    return f"cited {column}"


def reading(text: str, **place: object) -> str:
    return address("read", text=corpus_of(text), **place)
