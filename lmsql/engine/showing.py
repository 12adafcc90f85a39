"""`--show-sql`: a session that records its SQL, and leaves the warehouse alone."""

from collections.abc import Callable
from functools import cached_property
from pathlib import Path

from lmsql.core.errors import UsageError
from lmsql.core.limits import Limits
from lmsql.core.parameters import Location
from lmsql.engine.duck import DuckEngine
from lmsql.engine.relations import Relation
from lmsql.engine.render import statement
from lmsql.engine.session import Session
from lmsql.storage.folders import Folder
from lmsql.storage.manifest import Manifest


class Explained(Exception):
    """Ends a command once it has the query that answers it."""


class ShowingSession(Session):
    """A command that has one query stops at it. Any other runs on scratch files."""

    is_dry_run = True

    def __init__(self, root: Path, limits: Limits, shown: list[str]) -> None:
        super().__init__(root, limits)
        self.log = shown

    @cached_property
    def duckdb(self) -> DuckEngine:
        return DuckEngine(self.limits, self.store.scratch, self.log, stands_alone=True)

    def may_replace(self, replace: bool) -> bool:
        return True

    def new_folder(self) -> Folder:
        return self.store.scratch()

    def output(
        self, file: Location, argument: str = "output", *, may_be_folder: bool = False
    ) -> Path:
        return self.store.scratch().path / Path(file).name

    def standard_output(self) -> Path:
        return self.output("-")

    def commit(self, change: Callable[[Manifest], Manifest]) -> bool:
        return False

    def explain(self, sql: Relation | str | Callable[[], Relation | None]) -> None:
        if (query := sql() if callable(sql) else sql) is not None:
            self.log[:] = [query if isinstance(query, str) else statement(query)]
            raise Explained


class TextbookSession(ShowingSession):
    """`--textbook`: a command stops at its short form, or is refused for having none."""

    def explain_in_words(self, short_form: Callable[[], str]) -> None:
        super().explain(short_form())

    def explain(self, sql: Relation | str | Callable[[], Relation | None]) -> None:
        raise not_for_this_command()


def not_for_this_command() -> UsageError:
    return UsageError(
        "Only ngrams, prob, predict and perplexity have a textbook form. Leave textbook out."
    )
