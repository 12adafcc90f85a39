"""Only the user's own browser gets in: by the secret, at this host, and from these pages.

The secret is in the query of every request. A browser would send a cookie to every port of the
host, but it keeps `localStorage`, and under `Referrer-Policy` a page's address, to one port.
"""

import base64
import hashlib
import html
import secrets
from dataclasses import dataclass, field

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import HTMLResponse, PlainTextResponse, RedirectResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

LOOPBACK = "127.0.0.1"
KEY = "key"

# For a bookmark or a typed address: ask again with the secret that workbench.js stored.
_RETRY = f"""
const address = new URL(location), secret = localStorage.getItem("lmsql-{KEY}");
if (secret && secret !== address.searchParams.get("{KEY}")) {{
  address.searchParams.set("{KEY}", secret);
  location.replace(address);
}}
"""
_RETRY_HASH = base64.b64encode(hashlib.sha256(_RETRY.encode()).digest()).decode()
_HEADERS = {
    "Content-Security-Policy": (
        f"default-src 'none'; script-src 'self' 'sha256-{_RETRY_HASH}'; style-src 'self'; "
        "img-src 'self' data:; connect-src 'self'; form-action 'self'; base-uri 'none'; "
        "frame-ancestors 'none'"
    ),
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
_OPEN_IT = "Open the whole address that `lmsql serve` printed. Bookmarks work again after that."
_NEEDS_SECRET = (
    f'<!doctype html><html lang="en"><title>lmsql</title><link rel="icon" href="data:,">'
    f"<script>{_RETRY}</script><p>The workbench needs its secret. {html.escape(_OPEN_IT)}</p>"
)


def _new_secret() -> str:
    return secrets.token_urlsafe(24)


@dataclass
class Keys:
    port: int
    secret: str = field(default_factory=_new_secret)
    _for_one_use: str | None = None

    def address(self, key: str | None = None) -> str:
        return f"http://{LOOPBACK}:{self.port}/?{KEY}={key or self.secret}"

    def address_for_one_use(self) -> str:
        """For a browser's command line, which other users of the machine can read."""
        self._for_one_use = _new_secret()
        return self.address(self._for_one_use)

    def admit(self, key: str) -> bool:
        if self._for_one_use and secrets.compare_digest(key.encode(), self._for_one_use.encode()):
            self._for_one_use = None
            return True
        return secrets.compare_digest(key.encode(), self.secret.encode())


class Private:
    def __init__(self, app: ASGIApp, keys: Keys) -> None:
        self._app, self._keys = app, keys
        port = "" if keys.port == 80 else f":{keys.port}"
        self._hosts = (f"{LOOPBACK}{port}", f"localhost{port}")

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(_HEADERS)
                headers.setdefault("Cache-Control", "no-store")
            await send(message)

        await self._responder(Request(scope))(scope, receive, with_headers)

    def _responder(self, request: Request) -> ASGIApp:
        host, key = request.headers.get("host"), request.query_params.get(KEY, "")
        if host not in self._hosts:
            only_at = f"The workbench answers only at {self._hosts[0]}."
            return PlainTextResponse(f"{only_at} {_OPEN_IT}", 403)
        has_key = self._keys.admit(key)
        is_foreign = request.headers.get("origin", f"http://{host}") != f"http://{host}"
        # A link or an image on another page sends no origin.
        is_linked = request.headers.get("sec-fetch-site", "none") not in ("none", "same-origin")
        # A terminal or a notebook in the browser shows the printed address as a link.
        is_printed_link = has_key and request.headers.get("sec-fetch-mode") == "navigate"
        if is_foreign or (is_linked and not is_printed_link):
            return PlainTextResponse(f"The workbench answers no other site's page. {_OPEN_IT}", 403)
        if not has_key:
            return HTMLResponse(_NEEDS_SECRET, 403)
        if key != self._keys.secret:  # It was the key for one use.
            return RedirectResponse(f"/?{KEY}={self._keys.secret}", 303)
        return self._app
