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
from functools import cache
from pathlib import Path

import uvicorn
from starlette.types import ASGIApp

from cogdraw import registry
from cogdraw.core.errors import UsageError
from cogdraw.inputs import load
from cogdraw.output.scratch import scratch_folder
from cogdraw.study import settings
from cogdraw.study.database import open_study
from cogdraw.study.sql import changing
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


@cache
def _warm_up(test: str) -> None:
    """So that the first upload is as quick as the rest."""
    registry.scorer_for(test).results(load.read_page(min(registry.declared(test).examples.iterdir()), 1))


def _prepare(path: Path, tolerances: Path | None) -> None:
    """A file of tolerances need not name every test, and may not change those of a test that has pages."""
    named = registry.tests_named_in(tolerances)
    for test in named:
        registry.scorer_for(test, tolerances=tolerances)
    with open_study(path, create=True) as study:
        for test in named:
            settings.options_for(study, test, {"tolerances": tolerances})
            with changing(study):
                settings.store(study, test, settings.with_options(study, test, {"tolerances": tolerances}))
        unwanted = settings.unwanted(study)
    for test in registry.TESTS.keys() - unwanted:
        _warm_up(test)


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
    token, tablet_origin = secrets.token_urlsafe(32), None
    _prepare(study, tolerances)
    with ExitStack() as stack:
        if tablets is not None:
            listener = stack.enter_context(_listening(tablets.host, tablets.port))
            tablet_origin = f"https://{tablets.host.lower()}:{listener.getsockname()[1]}".removesuffix(":443")
            stack.enter_context(_serving(tablet_app(study, tablet_origin), listener, tablets))
        listener = stack.enter_context(_listening("127.0.0.1", port))
        origins = tuple(f"http://{host}:{listener.getsockname()[1]}" for host in ("127.0.0.1", "localhost"))
        stack.enter_context(_serving(page_app(study, Access(origins, token), tablet_origin), listener, None))
        yield Running(origins[0], token, tablet_origin)


@contextmanager
def opened_in_browser(running: Running) -> Iterator[None]:
    """Through a private file, since a browser's command line can be read by this computer's other users."""
    with scratch_folder() as folder:
        page = Path(folder, "cogdraw.html")
        page.write_text(f'<meta http-equiv="refresh" content="0;url={html.escape(running.address)}">')
        threading.Thread(target=webbrowser.open, args=(page.as_uri(),), daemon=True).start()
        yield
