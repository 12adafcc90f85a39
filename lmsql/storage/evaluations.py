"""The log of each use of a test part. It stands apart from the manifest, a file to a use."""

import json
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass
from datetime import datetime
from pathlib import Path

import xxhash

from lmsql.core.errors import DamageError, LmsqlError
from lmsql.core.files import replacing
from lmsql.storage.folders import new_id

# In formats 1 and 2 the name has no checksum.
_NAME = re.compile(r"lmsql-[0-9a-f]{16}(-(?P<checksum>[0-9a-f]{16}))?\.json")


@dataclass(frozen=True)
class Evaluation:
    evaluated_at: str  # In UTC, as ISO 8601.
    model: str
    text: str
    perplexity: str  # JSON has no infinity.
    # Tells this part from an earlier one of the same name.
    part_file: str


def record(root: Path, evaluations: Sequence[Evaluation]) -> None:
    """A warehouse that cannot be written keeps no log."""
    content = json.dumps([asdict(each) for each in evaluations]).encode()
    name = f"{new_id()}-{xxhash.xxh3_64_hexdigest(content)}.json"
    with suppress(OSError, LmsqlError):
        (root / "evaluations").mkdir(exist_ok=True)
        with replacing(root / "evaluations" / name) as draft:
            draft.write_bytes(content)


def recorded(root: Path) -> list[Evaluation]:
    found: list[Evaluation] = []
    for path in (root / "evaluations").glob("lmsql-*.json"):
        if not (name := _NAME.fullmatch(path.name)):
            continue
        try:
            found += _parsed(path.read_bytes(), name["checksum"])
        except (ValueError, TypeError):
            raise DamageError(
                f"The log of evaluations is damaged: {path} has changed. Restore the file, or "
                "delete it, which loses only the uses of a test part that it lists."
            ) from None
    return sorted(found, key=lambda each: each.evaluated_at)


def _parsed(content: bytes, checksum: str | None) -> list[Evaluation]:
    if checksum not in (None, xxhash.xxh3_64_hexdigest(content)):
        raise ValueError("its checksum does not match")
    found = [Evaluation(**each) for each in json.loads(content)]
    for each in found:  # Without a checksum, only the values' form can be checked.
        datetime.fromisoformat(each.evaluated_at)
        float(each.perplexity)
    return found
