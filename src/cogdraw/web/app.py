"""The two applications: the whole page on loopback, and the drawing page alone for a tablet."""

import mimetypes
from pathlib import Path

from fastapi import FastAPI, Request
from fastapi.responses import FileResponse, JSONResponse
from fastapi.staticfiles import StaticFiles
from starlette.types import ASGIApp

from cogdraw.core.errors import CogdrawError, OutputError
from cogdraw.version import __version__
from cogdraw.web.api import drawings, instructions, people, replay, review, sittings
from cogdraw.web.api.exports import export_routes
from cogdraw.web.api.study import study_routes
from cogdraw.web.guard import Access, Guard
from cogdraw.web.tablet import STATIC, tablet_routes

#: Python would otherwise ask the system, and some Windows machines call a script plain text, which no browser runs.
_MEDIA_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}


def _explained(request: Request, error: Exception) -> JSONResponse:
    return JSONResponse({"detail": str(error)}, 503 if isinstance(error, OutputError) else 422)


def _for_drawing(study: Path, openapi_url: str | None) -> FastAPI:
    for suffix, media_type in _MEDIA_TYPES.items():
        mimetypes.add_type(media_type, suffix)
    # FastAPI's own documentation pages load their scripts from the internet.
    app = FastAPI(
        title="cogdraw", version=__version__, openapi_url=openapi_url, docs_url=None, redoc_url=None
    )
    app.add_exception_handler(CogdrawError, _explained)
    app.include_router(tablet_routes(study))
    app.mount("/static", StaticFiles(directory=STATIC))
    return app


def tablet_app(study: Path, origin: str) -> ASGIApp:
    """It has no route to the study's contents, whatever token is shown."""
    return Guard(_for_drawing(study, None), Access((origin,), None))


def page_app(study: Path, access: Access, tablet_origin: str | None) -> ASGIApp:
    app = _for_drawing(study, "/api/openapi.json")
    for router in (
        drawings.adding_routes(study),
        drawings.drawing_routes(study),
        drawings.page_routes(study),
        review.review_routes(study),
        review.question_routes(study),
        people.people_routes(study),
        sittings.sitting_routes(study, tablet_origin),
        instructions.instruction_routes(study, tablet_origin),
        replay.replay_routes(study),
        study_routes(study),
        export_routes(study),
    ):
        app.include_router(router, prefix="/api")

    @app.get("/", include_in_schema=False)
    def page() -> FileResponse:
        return FileResponse(STATIC / "index.html")

    return Guard(app, access)
