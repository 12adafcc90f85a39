"""Project Gutenberg's books, fetched once from a mirror into a cache.

Its rules (gutenberg.org/policy/robot_access.html) keep the website for people, send programs to
the mirrors, and wait two seconds between requests.
"""

import os
import re
import ssl
import time
from http.client import HTTPException
from importlib.metadata import version
from pathlib import Path
from urllib.error import HTTPError, URLError
from urllib.parse import urlsplit
from urllib.request import BaseHandler, HTTPSHandler, Request, build_opener

from filelock import FileLock

from lmsql.core.errors import LmsqlError
from lmsql.core.notices import notice

MIRROR = "https://gutenberg.pglaf.org"
PAUSE_SECONDS = 2.0
TIMEOUT_SECONDS = 30.0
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
    mirror = (os.environ.get(_SETTING) or MIRROR).rstrip("/")
    problem = "it has no plain text of that number"
    try:
        address = urlsplit(mirror)
        if address.scheme not in ("http", "https") or not address.hostname:
            raise ValueError("the address must start with https:// or http://")
        for place in _places(number):
            if address.hostname not in _THIS_MACHINE:
                _pause(stamp)
            if (book := _get(f"{mirror}/{place}")) is not None:
                return book
    except HTTPError as error:
        problem = f"it answered with HTTP status {error.code}"
    except HTTPException:
        problem = "its answer broke off"
    except (OSError, ValueError) as error:
        cause = error.reason if isinstance(error, URLError) else error
        if isinstance(cause, ssl.SSLCertVerificationError):
            raise LmsqlError(
                f"Cannot download gutenberg:{number}: this computer does not trust the certificate "
                f"that came for {mirror} ({getattr(cause, 'verify_message', cause)}).\n"
                "Check its clock. If your network inspects HTTPS, add the network's certificate to "
                "the system's. Or save the book with a browser, and name the file."
            ) from error
        problem = getattr(cause, "strerror", None) or str(cause)
    raise LmsqlError(
        f"Cannot download gutenberg:{number} from {mirror}: {problem}.\n"
        f"Check the number and the connection, or set {_SETTING} to another mirror."
    )


def _pause(stamp: Path) -> None:
    """The stamp's age is the time since the last request, by any process."""
    if stamp.exists():
        waited = max(0.0, time.time() - stamp.stat().st_mtime)
        time.sleep(max(0.0, PAUSE_SECONDS - waited))
    stamp.touch()


def _get(url: str) -> bytes | None:
    """None if the mirror has no such file."""
    import truststore

    # The system's certificates: Python from python.org has none of its own on macOS.
    secure = HTTPSHandler(context=truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT))
    request = Request(url, headers={"User-Agent": f"lmsql/{version('lmsql')}"})
    try:
        with build_opener(_MirrorsOnly, secure).open(request, timeout=TIMEOUT_SECONDS) as response:
            promised = response.length or 0
            book: bytes = b"" if promised > BOOK_BYTES else response.read(BOOK_BYTES + 1)
    except HTTPError as error:
        error.close()
        if error.code in (404, 410):
            return None
        raise
    if max(promised, len(book)) > BOOK_BYTES:
        raise ValueError(f"the file is larger than {BOOK_BYTES >> 20} MiB")
    if len(book) < promised:
        raise HTTPException
    if not book.strip() or _WEB_PAGE.match(book[:1000]):
        raise ValueError("it sent an empty file or a web page, not a book")
    return book


class _MirrorsOnly(BaseHandler):
    """Sees every request before it is sent, including those that follow a redirect."""

    def http_request(self, request: Request) -> Request:
        if urlsplit(request.full_url).hostname in _WEBSITE:
            raise ValueError("Project Gutenberg's website is for people, and blocks programs")
        return request

    https_request = http_request
