"""`cogdraw serve`."""

import html
import secrets
import socket
import ssl
import threading
import webbrowser
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import uvicorn
from starlette.types import ASGIApp

from cogdraw import registry
from cogdraw.core.errors import UsageError
from cogdraw.core.scorer import Scoring
from cogdraw.core.tolerances import read_tolerances
from cogdraw.inputs import load
from cogdraw.output.scratch import scratch_folder
from cogdraw.study.database import open_study
from cogdraw.web.api import Scorers
from cogdraw.web.app import page_app, tablet_app
from cogdraw.web.guard import Access


@dataclass(frozen=True)
class Tablets:
    """This computer's name or address on the clinic's network, and its TLS certificate."""

    host: str
    port: int
    certificate: Path
    key: Path


@dataclass(frozen=True)
class Running:
    origin: str
    token: str
    tablet_origin: str | None

    @property
    def address(self) -> str:
        return f"{self.origin}/?token={self.token}"


def _scorers(tolerances: Path | None) -> Scorers:
    """A file of tolerances need not name every test."""
    named = {} if tolerances is None else read_tolerances(tolerances, next(iter(registry.TESTS)))
    for test in named:
        registry.scorer_for(test, tolerances=tolerances)

    @lru_cache(64)
    def scorer(test: str, time: str | None) -> Scoring:
        return registry.scorer_for(
            test,
            time=time if "time" in registry.declared(test).options else None,
            tolerances=tolerances if test in named else None,
        )

    for test in registry.TESTS:  # So that the first upload is as quick as the rest.
        scorer(test, None).results(load.read_page(min(registry.declared(test).examples.iterdir()), 1))
    return scorer


def _listening(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server((host, port))
    except OSError as error:
        raise UsageError(f"cannot listen at {host}, port {port} ({error.strerror}). Choose another") from None
    # Or each small reply would wait 40 ms for an acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


@contextmanager
def _serving(app: ASGIApp, listener: socket.socket, tablets: Tablets | None) -> Iterator[None]:
    # No access log, since addresses hold participants' identifiers.
    config = uvicorn.Config(
        app,
        lifespan="off",
        ws="none",
        access_log=False,
        log_level="warning",
        proxy_headers=False,
        server_header=False,
        timeout_graceful_shutdown=5,
        ssl_certfile=tablets.certificate if tablets else None,
        ssl_keyfile=tablets.key if tablets else None,
    )
    try:
        config.load()
    except (OSError, ssl.SSLError) as error:
        raise UsageError(
            f"the certificate or its key cannot be used ({error}). Both must be PEM files"
        ) from None
    server = uvicorn.Server(config)
    thread = threading.Thread(target=server.run, args=([listener],))
    thread.start()
    try:
        yield
    finally:
        server.should_exit = True
        thread.join()


@contextmanager
def serve(
    study: Path, port: int = 0, tablets: Tablets | None = None, tolerances: Path | None = None
) -> Iterator[Running]:
    """Serve in the background for as long as the block lasts. Port 0 is any free one."""
    if tablets is not None and tablets.host in ("", "0.0.0.0", "::"):
        raise UsageError("--tablet takes the one name or address at which tablets reach this computer")
    scorers, token, tablet_origin = _scorers(tolerances), secrets.token_urlsafe(32), None
    with open_study(study, create=True):
        pass
    with ExitStack() as stack:
        if tablets is not None:
            listener = stack.enter_context(_listening(tablets.host, tablets.port))
            tablet_origin = f"https://{tablets.host.lower()}:{listener.getsockname()[1]}".removesuffix(":443")
            stack.enter_context(_serving(tablet_app(study, scorers, tablet_origin), listener, tablets))
        listener = stack.enter_context(_listening("127.0.0.1", port))
        origins = tuple(f"http://{host}:{listener.getsockname()[1]}" for host in ("127.0.0.1", "localhost"))
        stack.enter_context(
            _serving(page_app(study, scorers, Access(origins, token), tablet_origin), listener, None)
        )
        yield Running(origins[0], token, tablet_origin)


@contextmanager
def opened_in_browser(running: Running) -> Iterator[None]:
    """Through a private file, since a browser's command line can be read by this computer's other users."""
    with scratch_folder() as folder:
        page = Path(folder, "cogdraw.html")
        page.write_text(f'<meta http-equiv="refresh" content="0;url={html.escape(running.address)}">')
        threading.Thread(target=webbrowser.open, args=(page.as_uri(),), daemon=True).start()
        yield
