"""The addresses that the page calls."""

import mimetypes
from collections.abc import Awaitable, Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from pydantic import TypeAdapter, ValidationError
from pydantic_core import to_json
from starlette.applications import Starlette
from starlette.background import BackgroundTask
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import FileResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from facade.errors import FacadeError
from facade.measure.panorama.view import View
from facade.review import downloads, places
from facade.review.desk import Conflict, Desk, Edit, OtherFolder, UnknownPhoto
from facade.review.panorama import Look
from facade.review.photos import encoded
from facade.review.splitting import Split

PAGE = Path(__file__).with_name("page")
MAX_REQUEST_BYTES = 16_000_000
LONGEST_SIDES = {"thumbnail": 400, "screen": 2000, "full": 8000}
STATUSES = {
    UnknownPhoto: 404,
    Conflict: 409,
    OtherFolder: 421,
    FacadeError: 422,
    ValueError: 422,
    OSError: 507,
}
EDITS, SPLITS = TypeAdapter(Edit), TypeAdapter(Split)
LOOKS, VIEWS = TypeAdapter(Look), TypeAdapter(View)

mimetypes.add_type("text/javascript", ".js")  # Windows may say otherwise, and modules then fail


def make_app(desk: Desk) -> Starlette:
    routes = [
        Route("/api/overview", _answering(overview)),
        Route("/api/places", _answering(buildings_and_plan)),
        Route("/api/files", _answering(files)),
        Route("/api/photo", _answering(open_photo)),
        Route("/api/photo", _answering(save_photo), methods=["PUT"]),
        Route("/api/look", _answering(look), methods=["POST"]),
        Route("/api/split", _answering(split), methods=["POST"]),
        Route("/pictures/{scale}", _answering(picture)),
        Route("/downloads/{name}", _answering(download)),
        Mount("/", StaticFiles(directory=PAGE, html=True)),
    ]
    handlers = {kind: partial(_refusal, status) for kind, status in STATUSES.items()}
    app = Starlette(routes=routes, exception_handlers=handlers, max_body_size=MAX_REQUEST_BYTES)
    app.state.desk = desk
    return app


def overview(desk: Desk, _: Request) -> Any:
    cards = [desk.cards[name] for name in sorted(desk.cards)]
    return {"folder": str(desk.store.path), "cards": cards, "downloads": downloads.OFFERED}


def buildings_and_plan(desk: Desk, _: Request) -> Any:
    records = [desk.outlined[name] for name in sorted(desk.outlined)]
    return {"buildings": places.buildings(records), "plan": places.plan(records)}


def files(desk: Desk, _: Request) -> Any:
    return {"areBehind": desk.publisher.is_behind, "problem": desk.publisher.problem}


def open_photo(desk: Desk, request: Request) -> Any:
    return desk.open(_name(request), as_found="original" in request.query_params)


def save_photo(desk: Desk, request: Request) -> Any:
    return desk.save(_name(request), EDITS.validate_json(request.state.body))


def look(desk: Desk, request: Request) -> Any:
    return desk.look(_name(request), LOOKS.validate_json(request.state.body))


def split(_: Desk, request: Request) -> Any:
    return SPLITS.validate_json(request.state.body).halves()


def picture(desk: Desk, request: Request) -> Response:
    side = LONGEST_SIDES.get(request.path_params["scale"])
    if side is None:
        return Response(status_code=404)
    record, view = desk.record(_name(request)), request.query_params.get("view")
    if view:
        pixels = VIEWS.validate_json(view).cut(desk.photos.pixels(record, LONGEST_SIDES["full"]))
    else:
        pixels = desk.photos.pixels(record, side)
    lasting = {"Cache-Control": "private, max-age=86400"}  # the page's address names the edition
    return Response(encoded(pixels), headers=lasting, media_type="image/jpeg")


def download(desk: Desk, request: Request) -> Response:
    name = request.path_params["name"]
    if name not in downloads.OFFERED:
        return Response(status_code=404)
    folder = TemporaryDirectory()
    path = downloads.written(desk, name, Path(folder.name))
    return FileResponse(path, filename=name, background=BackgroundTask(folder.cleanup))


def _name(request: Request) -> str:
    return request.query_params.get("name", "")


def _answering(answer: Callable[[Desk, Request], Any]) -> Callable[[Request], Awaitable[Response]]:
    """In a thread, and as JSON unless it is a response."""

    async def endpoint(request: Request) -> Response:
        request.state.body = await request.body()
        content = await run_in_threadpool(answer, request.app.state.desk, request)
        return content if isinstance(content, Response) else _json(content)

    return endpoint


def _refusal(status: int, _: Request, error: Exception) -> Response:
    message = getattr(error, "strerror", None) or str(error)
    if isinstance(error, ValidationError):
        first = error.errors()[0]
        message = ": ".join([*map(str, first["loc"][-1:]), first["msg"]])
    return _json({"error": message}, status)


def _json(content: Any, status: int = 200) -> Response:
    return Response(to_json(content, inf_nan_mode="null"), status, media_type="application/json")
