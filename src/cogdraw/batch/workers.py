"""Where tasks run: this computer's processes, or a Dask cluster's."""

import ipaddress
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable
from concurrent.futures import BrokenExecutor
from typing import Any, Protocol
from urllib.parse import urlsplit

import cv2

from cogdraw.core.errors import UsageError, how_to_install

_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
_CONNECT_S = 15


class WorkerLostError(Exception):
    """Its text says how the worker was lost."""


class Workers(Protocol):
    @property
    def count(self) -> int: ...

    def submit(self, function: Callable[..., Any], *arguments: object) -> Any: ...

    def result(self, future: Any) -> Any:
        """Raises `WorkerLostError`, after which every future from before is void."""

    def close(self) -> None: ...


def _start_worker() -> None:
    cv2.setNumThreads(1)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the parent, which then stops its workers.

    def leave_with_parent() -> None:
        if (parent := multiprocessing.parent_process()) is not None:
            while os.getppid() == parent.pid and not threading.Event().wait(1):
                pass
            os._exit(1)

    # Or a run that is killed would leave its workers behind.
    if os.name == "posix":
        threading.Thread(target=leave_with_parent, daemon=True).start()


class LocalWorkers:
    def __init__(self, count: int, timeout_s: float) -> None:
        self.count, self._timeout_s = count, timeout_s
        self._pool = self._started()

    def _started(self) -> Any:
        from loky import ProcessPoolExecutor

        return ProcessPoolExecutor(self.count, initializer=_start_worker, env=_ONE_THREAD)

    def submit(self, function: Callable[..., Any], *arguments: object) -> Any:
        try:
            return self._pool.submit(function, *arguments)
        except BrokenExecutor:  # The loss is reported in its turn, by `result`.
            return None

    def result(self, future: Any) -> Any:
        try:
            if future is not None:
                return future.result(self._timeout_s)
            how = "died"
        except BrokenExecutor:
            how = "died"
        except TimeoutError:
            how = f"was stopped after {self._timeout_s:g} s (--timeout)"
        self.close()
        self._pool = self._started()
        raise WorkerLostError(how)

    def close(self) -> None:
        self._pool.shutdown(kill_workers=True)


def _is_private(address: str) -> bool:
    """Whether nobody else can listen in: it is encrypted, or never leaves this computer."""
    parts = urlsplit(address if "://" in address else f"tcp://{address}")
    try:
        return (
            parts.scheme == "tls"
            or parts.hostname == "localhost"
            or ipaddress.ip_address(parts.hostname or "").is_loopback
        )
    except ValueError:
        return False


class Cluster:
    """Workers read the files themselves, so they must see them at the same paths."""

    def __init__(self, address: str) -> None:
        if not _is_private(address):
            raise UsageError(
                f"{address} is beyond this computer and not encrypted. Use a tls:// address, with Dask's TLS settings"
            )
        try:
            import distributed
        except ModuleNotFoundError:
            raise UsageError(
                f"--scheduler needs Dask, which is in the cluster extra. {how_to_install('cluster')}"
            ) from None
        self._killed = distributed.KilledWorker
        try:
            connect: Callable[..., Any] = distributed.Client
            self._client = connect(address, timeout=_CONNECT_S, set_as_default=False)
        except (OSError, TypeError, ValueError, RuntimeError) as error:
            raise UsageError(f"the scheduler at {address} cannot be reached ({error})") from None
        if not _is_private(own := self._client.scheduler_info()["address"]):
            self.close()
            raise UsageError(
                f"the scheduler also listens at {own}, unencrypted. Start it with TLS, or with --host 127.0.0.1"
            )
        self._threads, self._asked = 0, 0

    @property
    def count(self) -> int:
        """Asked now and then, since a cluster grows as its jobs start."""
        if self._asked % 50 == 0:
            self._threads = sum(self._client.nthreads().values())
        self._asked += 1
        return max(self._threads, 2)

    def submit(self, function: Callable[..., Any], *arguments: object) -> Any:
        # Wrapped, so that Dask takes the arguments as they are and does not look through them for tasks.
        return self._client.submit(_Call(function, arguments), pure=False)

    def result(self, future: Any) -> Any:
        """Dask itself runs a lost worker's tasks elsewhere, and gives up only on one that keeps killing them."""
        try:
            return future.result()
        except self._killed:
            raise WorkerLostError("died") from None
        except ModuleNotFoundError as error:
            raise UsageError(
                f"the cluster's workers lack {error.name}. Install the same cogdraw there"
            ) from None

    def close(self) -> None:
        self._client.close()


class _Call:
    def __init__(self, function: Callable[..., Any], arguments: tuple[object, ...]) -> None:
        self.function, self.arguments, self.__name__ = function, arguments, "cogdraw"

    def __call__(self) -> Any:
        cv2.setNumThreads(1)
        return self.function(*self.arguments)
