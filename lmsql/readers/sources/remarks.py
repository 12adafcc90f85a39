"""What was guessed about files, reported in one line for each kind of guess."""

from collections import Counter
from dataclasses import dataclass, field

from lmsql.core.notices import counted, guessed, warn

_SHOWN = 6


@dataclass(frozen=True)
class Remark:
    """One kind. In `what`, `{files}` stands for the files; `{rows}` or `{records}` counts."""

    what: str
    # The remedy that names an option, and the one for a file that no option applies to.
    option: str = ""
    edit: str = ""
    warns: bool = False


@dataclass
class _Cases:
    """For each detail, such as an encoding: how many files have it, and the first of them."""

    files: Counter[str] = field(default_factory=Counter)
    first: dict[str, str] = field(default_factory=dict)
    rows: int = 0

    def described(self) -> tuple[str, str]:
        """The files, and their details."""
        if self.files.total() == 1:
            [(detail, name)] = self.first.items()
            return name, detail
        listed = []
        for detail, count in list(self.files.items())[:_SHOWN]:
            names = self.first[detail] + (f" and {count - 1:,} more" if count > 1 else "")
            listed.append(f"{detail} ({names})" if detail else names)
        more = f" and {len(self.files) - _SHOWN:,} more" if len(self.files) > _SHOWN else ""
        return counted(self.files.total(), "file"), ", ".join(listed) + more


class Remarks:
    """Holds them until `tell`, unless they are to be told `at_once`."""

    def __init__(self, at_once: bool = False, has_options: bool = True) -> None:
        self._at_once, self.has_options = at_once, has_options
        self._cases: dict[Remark, _Cases] = {}

    def add(self, remark: Remark, name: str, detail: str = "", rows: int = 0) -> None:
        case = _Cases(Counter([detail]), {detail: name}, rows)
        if self._at_once:
            self._say(remark, case)
        else:
            self._take(remark, case)

    def join(self, later: "Remarks") -> None:
        for remark, cases in later._cases.items():
            self._take(remark, cases)

    def tell(self) -> None:
        for remark, cases in self._cases.items():
            self._say(remark, cases)
        self._cases.clear()

    def _take(self, remark: Remark, later: _Cases) -> None:
        cases = self._cases.setdefault(remark, _Cases())
        cases.files.update(later.files)
        cases.rows += later.rows
        for detail, name in later.first.items():
            cases.first.setdefault(detail, name)

    def _say(self, remark: Remark, cases: _Cases) -> None:
        files, details = cases.described()
        rows, records = counted(cases.rows, "row"), counted(cases.rows, "record")
        what = remark.what.format(files=files, rows=rows, records=records)
        remedy = remark.option if self.has_options else remark.edit
        say = warn if remark.warns else guessed
        say(f"{what}{details and ': '}{details}. {remedy}".rstrip())


AT_ONCE = Remarks(at_once=True)
# For a file that an option names, such as `metadata`. The other options do not apply to it.
SIDE_FILE = Remarks(at_once=True, has_options=False)
