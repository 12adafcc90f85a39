"""Files in a store that fsspec opens, such as s3://, hf:// and https://.

Each store's package finds its own credentials. Those in an address go into requests and nowhere
else: not into a name, nor into an error, whose cause would quote them.
"""

import io
import os
import re
import ssl
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import lru_cache
from importlib.metadata import version
from typing import TYPE_CHECKING, Any, BinaryIO
from urllib.parse import quote, unquote

from lmsql.core.errors import LmsqlError
from lmsql.core.extras import how_to_install
from lmsql.core.parameters import Address

if TYPE_CHECKING:
    from _typeshed import WriteableBuffer

TIMEOUT_SECONDS = 30.0
# What one request asks a store for. The web sends a file in one answer.
_BLOCK_BYTES = 8 << 20
_WEB = ("http", "https")
_S3 = ("s3", "s3a")
_CREDENTIALS = {
    **dict.fromkeys(
        _S3,
        "Check your AWS credentials (AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or AWS_PROFILE), "
        "or for a public bucket set FSSPEC_S3_ANON=true",
    ),
    "hf": "If it is private or gated, run `hf auth login` or set HF_TOKEN",
}
_UNTRUSTED = (
    "this computer does not trust the certificate that came",
    "Check its clock. If your network inspects HTTPS, add its certificate to the system's",
)
# Each package has its own classes of error, with much the same names.
_FAILURES = {
    "Certificate|CertVerification": _UNTRUSTED,
    "NoCredentials|PartialCredentials|ProfileNotFound": ("no credentials were found", ""),
    "Timeout": ("the request timed out", "Check the connection, and try again"),
    "Payload|IncompleteRead|Disconnected|RemoteProtocol": ("the answer broke off", "Try again"),
    "Connect|Offline": ("the server cannot be reached", "Check the address and the connection"),
    "Permission|Gated": ("access was refused", ""),
}


class StoreError(LmsqlError):
    def __init__(self, name: str, problem: str, remedy: str, is_missing: bool = False) -> None:
        super().__init__(f"Cannot read {name}: {problem}. {remedy}.")
        self.problem, self.remedy, self.is_missing = problem, remedy, is_missing


@dataclass(frozen=True)
class Remote:
    """One file. It can be sent to another process, which then connects by itself."""

    address: Address  # The one that named it, which may be a pattern or a folder.
    name: str
    path: str = field(repr=False)  # As the store has it.
    size: int | None = None
    # Files that were listed together share a connection, and a later command makes a new one.
    listing: bytes = b""

    @property
    def can_seek(self) -> bool:
        return self.address.scheme not in _WEB and self.size is not None

    def __call__(self, **request: Any) -> BinaryIO:
        """Open it. `request` is for aiohttp."""
        with _answering(self.name, self.address):
            store, _ = _store(self.address.typed, self.listing)
            if self.address.scheme in _WEB:
                # Any size spares a request to learn it. A file that is compressed stays so.
                is_packed = self.name.lower().endswith(".gz")
                request |= {"block_size": 0, "size": 1, "auto_decompress": not is_packed}
            file = store.open(self.path, "rb", **({"block_size": _BLOCK_BYTES} | request))
        return io.BufferedReader(_Stream(file, self))


def remote_files(address: Address) -> list[tuple[Remote, str | None]]:
    """Each file and, unless it is the one named, its path in the folder or from the wildcard on."""
    listing, is_web = os.urandom(8), address.scheme in _WEB
    wildcard = re.search(r"[*]|(?<!//)\[" if is_web else r"[*?[]", address)
    if is_web and not wildcard:
        (file := web_file(address, listing))().close()
        return [(file, None)]
    with _answering(address, address):
        store, path = _store(address.typed, listing)
        path, query = _encoded(path).partition("?")[::2] if is_web else (path, "")
        if not wildcard and (about := store.info(path))["type"] == "file":
            return [(Remote(address, str(address), path, about["size"], listing), None)]
        unfixed = address[address.rfind("/", 0, wildcard.start()) + 1 :] if wildcard else ""
        folder = path.rsplit("/", unfixed.count("/") + 1)[0] if wildcard else path.rstrip("/")
        found = _matches(store, path, is_web) if wildcard else store.find(path, detail=True)
        if not found:
            store.ls(folder + "/" * is_web)  # A search keeps quiet about a refusal.
            raise LmsqlError(f"No file matches '{address}'. Check the folder and the suffix.")
    files: list[tuple[Remote, str | None]] = []
    for each in sorted(found, key=lambda each: each.split("/")):
        inside = each[len(folder) :].lstrip("/")
        name = f"{address.removesuffix(unfixed).rstrip('/')}/{inside}"
        place = _encoded(each) + "?" * bool(query) + query if is_web else each
        file = Remote(address, name, place, found[each]["size"], listing)
        files.append((file, unquote(inside) if is_web else inside))
    return files


def web_file(address: Address, listing: bytes = b"") -> Remote:
    return Remote(address, str(address), _encoded(address.typed), listing=listing)


def _encoded(url: str) -> str:
    """What is already encoded stays as it is, or a signature would no longer fit."""
    return quote(url.partition("#")[0], safe="%/:?[]@!$&'()*+,;=")


def _matches(store: Any, pattern: str, is_web: bool) -> dict[str, Any]:
    """The files that match, and those in the folders that do."""
    found = {}
    for path, about in store.glob(pattern, detail=True).items():
        if about["type"] == "file":
            found[path] = about
        elif "**" not in pattern and not is_web:
            found |= store.find(path, detail=True)
    # A page that lists a folder also has links that sort it.
    is_link = re.compile("[?#]|/\\.\\.?/").search
    return {k: v for k, v in found.items() if not (k.endswith("/") or (is_web and is_link(k)))}


@lru_cache(maxsize=8)
def _store(typed: str, listing: bytes) -> tuple[Any, str]:
    """Its file system, and the address as a path there."""
    import fsspec

    address, settings = Address(typed), dict[str, Any]()
    if address.scheme in (*_S3, "hf") and address != typed:
        raise StoreError(address, "it takes no user or password", _CREDENTIALS[address.scheme])
    if address.scheme in _WEB:
        return fsspec.filesystem("https", skip_instance_cache=True, **_web_settings()), typed
    if address.scheme in _S3:
        # s3fs makes five attempts at each of botocore's.
        patience = {"read_timeout": TIMEOUT_SECONDS / 3, "retries": {"total_max_attempts": 1}}
        own = fsspec.config.conf.get("s3", {}).get("config_kwargs", {})
        settings["config_kwargs"] = patience | own
    store, path = fsspec.url_to_fs(typed, skip_instance_cache=True, **settings)
    return store, path


def _web_settings() -> dict[str, Any]:
    import aiohttp
    import truststore

    timeout = aiohttp.ClientTimeout(sock_connect=TIMEOUT_SECONDS, sock_read=TIMEOUT_SECONDS)
    return {
        # The environment names any proxy, and ~/.netrc any password.
        "client_kwargs": {"timeout": timeout, "trust_env": True},
        "headers": {"User-Agent": f"lmsql/{version('lmsql')}", "Accept-Encoding": "identity"},
        # The system's certificates: Python from python.org has none of its own on macOS.
        "ssl": truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT),
        "encoded": True,
        "simple_links": False,
    }


@contextmanager
def _answering(name: str, address: Address) -> Iterator[None]:
    try:
        yield
    except (LmsqlError, MemoryError):
        raise
    except Exception as error:
        raise _reworded(error, name, address) from None


def _reworded(error: BaseException, name: str, address: Address) -> StoreError:
    causes = [error]
    while (cause := causes[-1].__cause__) and cause not in causes:
        causes.append(cause)
    sign_in = _CREDENTIALS.get(
        address.scheme, "Check its password, or whether the link has expired"
    )
    if isinstance(error, ImportError) and address.scheme in _S3:
        return StoreError(name, "S3 needs the extra `s3`", how_to_install("s3").rstrip("."))
    kinds = " ".join(type(each).__name__ for each in causes)
    for pattern, (problem, remedy) in _FAILURES.items():
        if re.search(pattern, kinds):
            return StoreError(name, problem, remedy or sign_in)
    status = next(filter(None, map(_status, causes)), None)
    if status in (401, 403):
        return StoreError(name, f"access was refused, with HTTP status {status}", sign_in)
    if status in (404, 410) or (isinstance(error, FileNotFoundError) and not status):
        remedy = "Check the address" + f". {sign_in}" * (address.scheme == "hf")
        return StoreError(name, "there is no such file or folder", remedy, is_missing=True)
    if status:
        return StoreError(name, f"the server answered with HTTP status {status}", "Try again later")
    # A package's own words may quote the address in any form.
    has_secrets = address != address.typed
    said = "" if has_secrets else re.sub(r"\?\S+", "", " ".join(str(error).split()))[:200]
    return StoreError(name, said.rstrip(".") or type(error).__name__, "Check the address")


def _status(error: BaseException) -> int | None:
    """As aiohttp gives it, or httpx."""
    response = getattr(error, "response", None)
    status = getattr(error, "status", None) or getattr(response, "status_code", None)
    return status if isinstance(status, int) and status >= 400 else None


class _Stream(io.RawIOBase):
    """A store's file, whose failures are reworded."""

    def __init__(self, file: Any, remote: Remote) -> None:
        self._file, self._remote = file, remote
        # aiohttp logs its stack if it is often asked for more after the end.
        self._has_ended = False

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return self._remote.can_seek

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        if not self.seekable():
            raise io.UnsupportedOperation
        self._file.seek(offset, whence)
        self._has_ended = False
        return int(self._file.tell())

    def readinto(self, buffer: "WriteableBuffer") -> int:
        view = memoryview(buffer).cast("B")
        with _answering(self._remote.name, self._remote.address):
            block = b"" if self._has_ended else self._file.read(len(view))
        self._has_ended |= len(view) > 0 and not block
        view[: len(block)] = block
        return len(block)

    def close(self) -> None:
        if not self.closed:
            self._file.close()
        super().close()
