"""A background thread that sleeps until there is work, and gives way to requests."""

from __future__ import annotations

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

# A steady stream of requests slows the work down, but does not stop it.
_LONGEST_PAUSE = 1.0
_FIRST_RETRY, _LAST_RETRY = 1.0, 300.0

log = logging.getLogger(__name__)


class _Stopped(BaseException):
    """Unwinds the job, past its own handlers."""


class Worker:
    """Runs `job` after each `wake`, and again, ever more rarely, for as long as it fails."""

    def __init__(self, name: str, job: Callable[[], None]) -> None:
        self.fault = ""
        self._name, self._job = name, job
        self._thread: threading.Thread | None = None
        self._changed = threading.Condition()
        self._woken = self._stopping = False
        self._requests = 0

    def start(self) -> None:
        if not self._thread:
            self._woken, self._stopping = True, False
            self._thread = threading.Thread(target=self._run, name=self._name, daemon=True)
            self._thread.start()

    def stop(self) -> None:
        with self._changed:
            self._stopping = True
            self._changed.notify_all()
        if thread := self._thread:
            thread.join()
            self._thread = None

    def wake(self) -> None:
        with self._changed:
            self._woken = True
            self._changed.notify_all()

    @contextmanager
    def foreground(self) -> Iterator[None]:
        with self._changed:
            self._requests += 1
        try:
            yield
        finally:
            with self._changed:
                self._requests -= 1
                self._changed.notify_all()

    def give_way(self) -> None:
        """The job calls this between its steps. It waits for requests, and ends the job on stop."""
        with self._changed:
            self._changed.wait_for(lambda: self._stopping or not self._requests, _LONGEST_PAUSE)
            if self._stopping:
                raise _Stopped

    def _run(self) -> None:
        retry = None
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._stopping or self._woken, retry)
                self._woken = False
            try:
                self.give_way()
                self._job()
                self.fault, retry = "", None
            except _Stopped:
                return
            except Exception as error:  # The thread's edge.
                if self.fault != (fault := str(error) or type(error).__name__):
                    log.exception("The %s failed", self._name)
                self.fault = fault
                retry = min(2 * retry, _LAST_RETRY) if retry else _FIRST_RETRY
