"""Only the user who started the command gets in, and only from our own page."""

import secrets

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

HOST = "127.0.0.1"
HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
REFUSAL = "Open the address that `facade review` printed, with its token."


class Guard:
    def __init__(self, app: ASGIApp, port: int) -> None:
        self.app, self.port = app, port
        self.token = secrets.token_urlsafe()
        # For the browser's command line, which other users of the machine can read.
        self.single_use_token = secrets.token_urlsafe()
        self.cookie = f"facade_review_{port}"  # browsers share cookies between ports

    def address(self, token: str) -> str:
        return f"http://{HOST}:{self.port}/?token={token}"

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope)
        is_ours = self._names_us(request)
        has_token = is_ours and self._takes(request.query_params.get("token", ""))
        if not (has_token or (is_ours and self._has_cookie(request))):
            return await PlainTextResponse(REFUSAL, 403)(scope, receive, send)

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(HEADERS)
                headers.setdefault("Cache-Control", "no-store")
                if has_token:
                    cookie = f"{self.cookie}={self.token}; Path=/; HttpOnly; SameSite=Strict"
                    headers.append("Set-Cookie", cookie)
            await send(message)

        await self.app(scope, receive, send_with_headers)

    def _names_us(self, request: Request) -> bool:
        host = request.headers.get("host")
        is_local = host in (f"{HOST}:{self.port}", f"localhost:{self.port}")
        return is_local and request.headers.get("origin") in (None, f"http://{host}")

    def _takes(self, token: str) -> bool:
        if _same(token, self.single_use_token):
            self.single_use_token = secrets.token_urlsafe()
            return True
        return _same(token, self.token)

    def _has_cookie(self, request: Request) -> bool:
        """A page on another port of this machine would send it too."""
        is_own_page = request.headers.get("sec-fetch-site", "none") in ("none", "same-origin")
        return is_own_page and _same(request.cookies.get(self.cookie, ""), self.token)


def _same(offered: str, secret: str) -> bool:
    return secrets.compare_digest(offered.encode(), secret.encode())
