"""What all of the app's pages share: templates, forms, redirects and errors."""

from __future__ import annotations

import hashlib
import math
from collections.abc import Awaitable, Callable
from typing import Any
from urllib.parse import parse_qsl, urlencode

import jinja2
from starlette.concurrency import run_in_threadpool
from starlette.requests import HTTPConnection, Request
from starlette.responses import HTMLResponse, JSONResponse, RedirectResponse, Response

from posecls.app.studio import Studio
from posecls.app.wording import in_app_words
from posecls.classification.library import load_library
from posecls.core.errors import InputError, as_input_error
from posecls.reports.page import templates

MAX_FORM_BYTES = 2**16
Form = dict[str, str]


def fingerprint(*things: object) -> str:
    """A form carries this of what it changes, as the page showed it."""
    return hashlib.sha256(ascii(things).encode()).hexdigest()[:16]


_TEMPLATES = templates(jinja2.PackageLoader("posecls.app"))
_TEMPLATES.globals["fingerprint"] = fingerprint


def check_unchanged(form: Form, *things: object) -> None:
    if form.get("seen") != fingerprint(*things):
        raise InputError("that has changed since this page was drawn, so nothing was done. Reload the page")


def studio_of(connection: HTTPConnection) -> Studio:
    return connection.app.state.studio


def page(request: Request, name: str, /, **values: Any) -> Response:
    html = _TEMPLATES.get_template(f"{name}.html").render(root=request.app.state.root, page=name, **values)
    return HTMLResponse(html.encode(errors="replace"), 400 if name == "error" else 200)


def go(request: Request, where: str, **query: object) -> Response:
    address = f"{request.app.state.root}{where}?{urlencode(query)}".removesuffix("?")
    return JSONResponse({"go": address}) if _from_script(request) else RedirectResponse(address, 303)


def show_error(request: Request, error: Exception) -> Response:
    message = in_app_words(str(error))
    message = message[:1].upper() + message[1:]
    if _from_script(request):
        return JSONResponse({"error": message}, 400)
    return page(request, "error", message=message, damaged=getattr(error, "number", None))


def read_number(text: str | None) -> float:
    try:
        if math.isfinite(number := float(text or "")):
            return number
    except ValueError:
        pass
    raise InputError(f"{text or ''!r} is not a number")


def read_id(text: str | None) -> int:
    if not (text or "").isdecimal() or len(text or "") > 15:
        raise InputError(f"{text or ''!r} is not a whole number")
    return int(text or "")


async def read_body(request: Request) -> bytes:
    if not 0 <= int(request.headers.get("content-length", -1)) <= MAX_FORM_BYTES:
        raise InputError("the form is too long")
    return await request.body()


def with_form(handle: Callable[[Request, Form], Response]) -> Callable[[Request], Awaitable[Response]]:
    async def endpoint(request: Request) -> Response:
        form = dict(parse_qsl((await read_body(request)).decode(errors="replace"), keep_blank_values=True))
        with as_input_error():
            return await run_in_threadpool(handle, request, form)

    return endpoint


def known_names() -> dict[str, list[str]]:
    library = load_library()
    ordered = {label for order in library.orders for label in order.classes}
    holds = {hold for index in library.poses for hold in index.holds if hold not in index.samples.resting}
    exercises = {*library.exercises, *(order.name for order in library.orders)}
    return {"exercises": sorted(exercises), "holds": sorted(holds - ordered)}


def _from_script(request: Request) -> bool:
    return request.method == "PUT" or request.headers.get("accept") == "application/json"
