"""Only the user's own browser gets in: by the secret, at this host, and from these pages."""

import secrets
from dataclasses import dataclass, field

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

LOOPBACK = "127.0.0.1"
KEY = "key"

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; "
        "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
_OPEN_IT = "Open the whole address that `lmsql serve` printed. Bookmarks work again after that."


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
    """The secret comes once in an address, and from then on in a cookie."""

    def __init__(self, app: ASGIApp, keys: Keys) -> None:
        self._app, self._keys = app, keys
        # A browser sends a host's cookies to all of its ports.
        self._cookie = f"lmsql-{keys.port}"
        port = "" if keys.port == 80 else f":{keys.port}"
        self._hosts = (f"{LOOPBACK}{port}", f"localhost{port}")

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope)
        has_key = self._keys.admit(request.query_params.get(KEY, ""))
        refusal = self._refusal(request, has_key)

        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(_HEADERS)
                headers.setdefault("Cache-Control", "no-store")
                if has_key and not refusal:
                    cookie = f"{self._cookie}={self._keys.secret}"
                    headers.append("Set-Cookie", f"{cookie}; Path=/; HttpOnly; SameSite=Strict")
            await send(message)

        answer = PlainTextResponse(refusal, 403) if refusal else self._app
        await answer(scope, receive, with_headers)

    def _refusal(self, request: Request, has_key: bool) -> str | None:
        host = request.headers.get("host")
        if host not in self._hosts:
            return f"The workbench answers only at {self._hosts[0]}. {_OPEN_IT}"
        is_foreign = request.headers.get("origin", f"http://{host}") != f"http://{host}"
        # A link or an image on another page sends no origin.
        is_linked = request.headers.get("sec-fetch-site", "none") not in ("none", "same-origin")
        if is_foreign or (is_linked and not has_key):
            return f"The workbench answers no other site's page. {_OPEN_IT}"
        if not (has_key or self._keys.admit(request.cookies.get(self._cookie, ""))):
            return f"The workbench needs its secret. {_OPEN_IT}"
        return None
