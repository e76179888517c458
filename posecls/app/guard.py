"""Keeping other sites, and other users of this computer, out of the app."""

import secrets

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import HTMLResponse, RedirectResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from posecls.app.door import is_this_user

_HEADERS = {
    "content-security-policy": "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; "
    "frame-ancestors 'none'; form-action 'self'; base-uri 'none'",
    "referrer-policy": "same-origin",
    "x-content-type-options": "nosniff",
    "cross-origin-resource-policy": "same-origin",
    "cache-control": "no-store",
}
_REFUSAL = """<!doctype html><html lang="en"><meta name="viewport" content="width=device-width"><title>posecls</title>
<body style="max-width: 34rem; margin: 15vh auto; padding: 1rem; font: 18px/1.5 system-ui">
<h1>This address is out of date</h1>
<p>The app gets a new secret address each time that it starts, so that no one else can open your log.</p>
<p>To open it, run <code>posecls app</code> in a terminal. Your workouts, plans and poses are all there.</p>"""


class Guard:
    """The token is the first part of every path, and not a cookie, which every other port of this host would get.

    The `door` is another first part, which leads to the token. Others may know it, so it opens only to this user.
    """

    def __init__(self, app: ASGIApp, port: int, token: str, door: str) -> None:
        self._app, self._port, self._token, self._door = app, port, token, door
        self._hosts = {f"{name}:{port}".removesuffix(":80") for name in ("127.0.0.1", "localhost")}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        if self._admits(scope, self._token):
            await self._app(scope, receive, send_guarded)
        elif scope["type"] == "websocket":
            await send({"type": "websocket.close"})
        elif self._admits(scope, self._door) and self._is_from_this_user(scope):
            await RedirectResponse(f"/{self._token}/", 303)(scope, receive, send_guarded)
        else:
            await HTMLResponse(_REFUSAL, 403)(scope, receive, send_guarded)

    def _admits(self, scope: Scope, secret: str) -> bool:
        headers = Headers(scope=scope)
        host, origin = headers.get("host"), headers.get("origin")
        reading = scope.get("method") in ("GET", "HEAD")
        return (
            host in self._hosts
            and (origin == f"http://{host}" or (origin is None and reading))
            and secrets.compare_digest(scope["path"][1:].partition("/")[0].encode(errors="replace"), secret.encode())
        )

    def _is_from_this_user(self, scope: Scope) -> bool:
        host, port = scope["client"]
        return host == "127.0.0.1" and is_this_user(port, self._port)
