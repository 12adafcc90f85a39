"""Project Gutenberg's books, fetched once from a mirror into a cache.

Its rules (gutenberg.org/policy/robot_access.html) keep the website for people, send programs to
the mirrors, and wait two seconds between requests.
"""

import os
import re
import time
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from filelock import FileLock

from lmsql.core.errors import LmsqlError
from lmsql.core.notices import notice
from lmsql.core.parameters import Address
from lmsql.readers.sources.remote import StoreError, web_file

MIRROR = "https://gutenberg.pglaf.org"
PAUSE_SECONDS = 2.0
BOOK_BYTES = 256 << 20

_SETTING = "LMSQL_GUTENBERG_MIRROR"
_WEBSITE = ("gutenberg.org", "www.gutenberg.org")
_THIS_MACHINE = ("localhost", "127.0.0.1", "::1")
_WEB_PAGE = re.compile(rb"\W*<(?:!doctype|html|head|body|\?xml)", re.IGNORECASE)


def cached_book(number: int) -> Path:
    """The book's plain text as the mirror has it, downloaded unless it is in the cache."""
    folder = _cache() / "gutenberg"
    path = folder / f"pg{number}.txt"
    try:
        if not path.is_file():
            folder.mkdir(parents=True, exist_ok=True)
            # One download at a time, also across processes.
            with FileLock(folder / ".lock"):
                if not path.is_file():
                    partial = folder / ".partial"
                    partial.write_bytes(_download(number, folder / ".requested"))
                    partial.replace(path)
                    notice(f"Downloaded gutenberg:{number} to {path}.")
    except OSError as error:
        raise LmsqlError(
            f"Cannot keep gutenberg:{number} in {folder}: {error.strerror}. "
            "Set LMSQL_CACHE to a folder that you can write to."
        ) from error
    return path


def _cache() -> Path:
    if chosen := os.environ.get("LMSQL_CACHE"):
        return Path(chosen).expanduser()
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "lmsql")


def _places(number: int) -> list[str]:
    """The generated collection, then the main one: UTF-8, an 8-bit encoding, ASCII."""
    folder = "/".join([*(str(number)[:-1] or "0"), str(number)])
    main = [f"{folder}/{number}{ending}.txt" for ending in ("-0", "-8", "")]
    return [f"cache/epub/{number}/pg{number}.txt", *main]


def _download(number: int, stamp: Path) -> bytes:
    mirror, listing = Address((os.environ.get(_SETTING) or MIRROR).rstrip("/")), os.urandom(8)
    problem = "it has no plain text of that number"
    remedy = f"Check the number and the connection, or set {_SETTING} to another mirror."
    try:
        if mirror.scheme not in ("http", "https"):
            raise ValueError("the address must start with https:// or http://")
        for place in _places(number):
            if urlsplit(mirror).hostname not in _THIS_MACHINE:
                _pause(stamp)
            if (book := _get(Address(f"{mirror.typed}/{place}"), listing)) is not None:
                return book
    except ValueError as error:
        problem = str(error)
    except StoreError as error:
        problem = error.problem
        if "certificate" in problem:
            remedy = f"{error.remedy}. Or save the book with a browser, and name the file."
    raise LmsqlError(f"Cannot download gutenberg:{number} from {mirror}: {problem}.\n{remedy}")


def _pause(stamp: Path) -> None:
    """The stamp's age is the time since the last request, by any process."""
    if stamp.exists():
        waited = max(0.0, time.time() - stamp.stat().st_mtime)
        time.sleep(max(0.0, PAUSE_SECONDS - waited))
    stamp.touch()


def _get(address: Address, listing: bytes) -> bytes | None:
    """None if the mirror has no such file."""
    try:
        with web_file(address, listing)(middlewares=[_mirrors_only]) as file:
            book = file.read(BOOK_BYTES + 1)
    except StoreError as error:
        if error.is_missing:
            return None
        raise
    if len(book) > BOOK_BYTES:
        raise ValueError(f"the file is larger than {BOOK_BYTES >> 20} MiB")
    if not book.strip() or _WEB_PAGE.match(book[:1000]):
        raise ValueError("it sent an empty file or a web page, not a book")
    return book


async def _mirrors_only(request: Any, send: Any) -> Any:
    """aiohttp shows it every request, including those that follow a redirect."""
    if request.url.host in _WEBSITE:
        raise StoreError("", "Project Gutenberg's website is for people, and blocks programs", "")
    return await send(request)
