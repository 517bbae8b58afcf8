"""Who may talk to the server.

Any web page that the user has open can send requests to this machine, so being on loopback is not
enough. As in Jupyter: a random token, and exact Host and Origin checks against other pages and DNS rebinding.
"""

import secrets
from dataclasses import dataclass

from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

MAX_UPLOAD_BYTES = 50_000_000
_TOO_LARGE = f"the upload is larger than {MAX_UPLOAD_BYTES // 10**6} MB. Add it with cogdraw score --study"
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; "
    "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "Cache-Control": "no-store",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
#: These hold no data, or check a visit's own token.
_OPEN_PATHS = ("/draw/", "/static/")


@dataclass(frozen=True)
class Access:
    #: Such as `http://127.0.0.1:8123`.
    origins: tuple[str, ...]
    #: None where only the open paths are served.
    token: str | None

    @property
    def cookie(self) -> str:
        """Browsers share cookies between ports, so each server's has its own name."""
        return f"cogdraw-{self.origins[0].rpartition(':')[2]}"

    def admits(self, given: str | None) -> bool:
        return (
            self.token is not None
            and given is not None
            and secrets.compare_digest(given.encode(), self.token.encode())
        )


def bearer(request: Request) -> str | None:
    scheme, _, token = request.headers.get("authorization", "").partition(" ")
    return token if scheme.lower() in ("bearer", "token") else None


def _refusal(status: int, why: str) -> Response:
    return JSONResponse({"detail": why}, status)


def _answer_at_the_door(request: Request, access: Access) -> Response | None:
    own = f"{access.origins[0].partition(':')[0]}://{request.headers.get('host')}"
    origin = request.headers.get("origin")
    if own not in access.origins:
        return _refusal(403, f"this server answers only at {access.origins[0]}")
    if origin not in (None, own):
        return _refusal(403, "requests from other pages are refused")
    length = request.headers.get("content-length", "")
    if length.isdecimal() and int(length) > MAX_UPLOAD_BYTES:
        return _refusal(413, _TOO_LARGE)
    path = request.scope["path"]
    if path.startswith(_OPEN_PATHS) or access.admits(bearer(request)):
        return None
    if path == "/" and access.admits(request.query_params.get("token")):
        # The token leaves the address bar and the history.
        response = RedirectResponse("/", 303)
        response.set_cookie(access.cookie, str(access.token), httponly=True, samesite="strict")
        return response
    # A browser adds the cookie by itself, so with that alone the request must be seen to come from this page.
    from_here = request.headers.get("sec-fetch-site", "none") in ("none", "same-origin") or path == "/"
    if (
        access.admits(request.cookies.get(access.cookie))
        and from_here
        and (request.method in ("GET", "HEAD") or origin)
    ):
        return None
    return _refusal(401, "open the address that cogdraw serve printed, with its token")


class Guard:
    def __init__(self, app: ASGIApp, access: Access) -> None:
        self._app, self._access = app, access

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return
        received = 0

        async def limited() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            if received > MAX_UPLOAD_BYTES:
                raise HTTPException(413, _TOO_LARGE)
            return message

        async def secured(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        await (_answer_at_the_door(Request(scope), self._access) or self._app)(scope, limited, secured)
