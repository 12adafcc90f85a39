"""The calls that made what a warehouse holds, and which of them it still depends on."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace

from lmsql.storage.entries import DataFile, Json


@dataclass(frozen=True)
class Step:
    """A call that stored or dropped something. A part's name is `corpus:part`."""

    # As a shell would pass them to `lmsql`.
    words: list[str]
    makes: list[str] = field(default_factory=list)
    # The corpora that it appended to, annotated or gave a column.
    changes: list[str] = field(default_factory=list)
    removes: list[str] = field(default_factory=list)
    reads: list[str] = field(default_factory=list)
    # The SHA-256 of each file that it read, or else a file of JSON that holds many.
    sources: dict[str, str | None] = field(default_factory=dict)
    sources_file: DataFile | None = None
    # Where relative paths start.
    folder: str = ""
    # Why it cannot be run again as it stands.
    missing: list[str] = field(default_factory=list)
    # Why it may give other answers.
    doubts: list[str] = field(default_factory=list)
    # Shared by the commits of one call.
    id: str = ""

    @classmethod
    def from_json(cls, stored: Json) -> "Step":
        file = stored["sources_file"]
        return cls(**{**stored, "sources_file": file and DataFile(**file)})

    @property
    def writes(self) -> list[str]:
        return [*self.makes, *self.changes]

    def then(self, later: "Step") -> "Step":
        """Two commits of one call, as one."""
        lists = ("makes", "changes", "removes", "reads", "missing")
        joined: Json = {key: [*dict.fromkeys(vars(self)[key] + vars(later)[key])] for key in lists}
        return replace(later, **joined)


def needed(steps: Sequence[Step], stored: Collection[str]) -> list[Step]:
    """The steps that lead to the names that are stored now.

    Any other gives way to a `drop` of what it removed or replaced, if a needed step made that.
    """
    writers: dict[str, int] = {}
    rests_on = []
    for number, step in enumerate(steps):
        rests_on.append({writers[name] for name in (*step.reads, *step.changes) if name in writers})
        for name in step.removes:
            writers.pop(name, None)
        writers |= dict.fromkeys(step.writes, number)
    wanted = {writers[name] for name in stored if name in writers}
    for number in reversed(range(len(steps))):
        if number in wanted:
            wanted |= rests_on[number]

    kept: list[Step] = []
    present: set[str] = set()
    for number, step in enumerate(steps):
        gone = [name for name in (*step.removes, *step.makes) if name in present]
        present.difference_update(gone)
        if number in wanted:
            present.update(step.makes)
        kept += [step] if number in wanted else drops(gone)
    return kept


def drops(names: Sequence[str]) -> Iterator[Step]:
    """A corpus takes its parts with it."""
    for name in names:
        if ":" not in name or name.partition(":")[0] not in names:
            parts = [each for each in names if each.startswith(f"{name}:")]
            yield Step(["drop", name], removes=[name, *parts])
