"""The files in a folder that are not its texts, known by their names."""

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import PurePath

_HOUSEKEEPING = re.compile(
    r"""
      \..* | __macosx | icon\r | .*\.webloc                 # Unix and macOS
    | desktop\.ini | (eh)?thumbs\.db | .*\.(lnk|url)        # Windows
    | \$recycle\.bin | system\ volume\ information | .*:zone\.identifier
    | ~\$.* | .*~ | \#.*\# | .*\.(bak|swp)                  # Editors' locks and backups
    | __pycache__ | @eadir
    | _success | _(common_)?metadata | _(started|committed)_\d+ | .*\.crc     # Spark
    | dataset_(infos?|dict)\.json | cache-[0-9a-f]{16}\.arrow                 # Hugging Face
    | dataset-metadata\.json | datapackage\.json | croissant\.json            # Data catalogues
    | (md5|sha\d+)sums(\.txt)? | .*\.(md5|sha\d+)
    """,
    re.IGNORECASE | re.VERBOSE | re.DOTALL,
)
_DOCUMENTATION = re.compile(
    r"(read_?me|licen[cs]e|copying|citation|changelog|contributing)(\.(md|txt|rst|cff|bib|html))?"
    r"|state\.json",
    re.IGNORECASE,
)


def is_housekeeping(name: str) -> bool:
    """Whether a system or a program keeps this file or folder for its own use."""
    return _HOUSEKEEPING.fullmatch(name) is not None


def is_documentation(name: str) -> bool:
    return _DOCUMENTATION.fullmatch(name) is not None


def about_the_others(names: Sequence[str]) -> set[str]:
    """Those that describe the other files, as README.md does beside Parquet shards.

    One may be a text too if it has the others' suffix, or if its name is commoner than they are.
    """
    suffixes = Counter(PurePath(name).suffix for name in names if not is_documentation(name))
    return {
        name
        for name, count in Counter(filter(is_documentation, names)).items()
        if PurePath(name).suffix not in suffixes and count <= suffixes.total()
    }
