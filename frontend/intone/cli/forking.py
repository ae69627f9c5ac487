"""Workers for joblib that are forked, since its own would each import everything again."""

import gc
import logging
import multiprocessing
import os
import signal
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from contextlib import contextmanager
from importlib import import_module
from threading import Thread
from typing import Any

import joblib
from threadpoolctl import threadpool_limits


@contextmanager
def forked_workers(jobs: int, files: int) -> Iterator[None]:
    """Enter before a front end is made: a fork would lack any threads that its plugins start."""
    import_module("intone.batch")
    gc.freeze()  # a collection would write to every page that is shared
    backend = _Forked(min(joblib.effective_n_jobs(jobs), files))
    with backend.pool, joblib.parallel_config(backend=backend):
        backend.pool.submit(int)  # the first task forks them all
        yield


class _Forked(joblib.ParallelBackendBase):  # type: ignore[misc]
    supports_retrieve_callback = True

    def __init__(self, count: int) -> None:
        super().__init__()
        self._count = count
        self._threads = max(1, joblib.cpu_count() // count)
        self.pool = ProcessPoolExecutor(count, multiprocessing.get_context("fork"), self._settle_in)

    def effective_n_jobs(self, n_jobs: int) -> int:
        return self._count

    def submit(
        self, func: Callable[[], Any], callback: Callable[[Future[Any]], None]
    ) -> Future[Any]:
        future = self.pool.submit(func)
        future.add_done_callback(callback)
        return future

    def retrieve_result_callback(self, future: Future[Any]) -> Any:
        return future.result()

    def abort_everything(self, ensure_ready: bool = True) -> None:
        for worker in multiprocessing.active_children():
            worker.kill()
        self.pool.shutdown()

    def _settle_in(self) -> None:
        """It is for the command to report, and to stop its workers."""
        logging.getLogger().handlers.clear()
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        for number in signal.SIGTERM, signal.SIGHUP:
            if callable(signal.getsignal(number)):
                signal.signal(number, signal.SIG_DFL)
        threadpool_limits(self._threads)
        Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
