"""Runs the library's calls so that Ctrl-C, a fork and the interpreter's exit are safe at any moment.

Python raises KeyboardInterrupt only on the main thread, and only between its own instructions. So that thread
hands each long call to a helper, and waits where it can be interrupted. During a short call it puts Ctrl-C off.
"""

from __future__ import annotations

import atexit
import contextlib
import ctypes
import logging
import os
import queue
import signal
import sys
import threading
import time
import warnings
import weakref
from collections.abc import Callable, Iterator
from types import FrameType
from typing import Any, Generic, TypeVar

from . import _c
from ._library import functions
from ._messages import respell
from .errors import Error, FileWarning, decode

T = TypeVar("T")

POLL_SECONDS = 0.05  # A signal that the system gives to another thread does not end a wait.

_log = logging.getLogger("gnomon")
_progress = ctypes.cast(functions.gnp_progress, _c.gnr_frame_desc_progress)


class Stop:
    """Tells a running call that nobody waits for it any more."""

    def __init__(self) -> None:
        self._is_set = ctypes.c_int(0)

    def set(self) -> None:
        self._is_set.value = 1

    def check(self) -> None:
        if self._is_set.value:
            raise Error("the call was interrupted")

    def watch(self, desc: Any) -> None:
        """Makes the library's call that takes this descriptor fail soon after `set`."""
        desc.progress = ctypes.cast(_progress, type(desc.progress))
        desc.user = ctypes.addressof(self._is_set)


class _Presence:
    """A thread holds its own lock while it is in the library, so taking all the locks empties the library."""

    def __init__(self) -> None:
        self.lock = threading.RLock()
        self.call: _Call[Any] | None = None


class _Process:
    def __init__(self) -> None:
        self.lock = threading.RLock()  # It guards `presences`.
        self.presences: weakref.WeakSet[_Presence] = weakref.WeakSet()
        self.local = threading.local()
        self.helper: _Helper | None = None
        self.paused: list[_Presence] = []
        self.is_exiting = False


def _known_presence() -> _Presence | None:
    return getattr(_process.local, "presence", None)


def _presence() -> _Presence:
    presence = _known_presence()
    if presence is None:
        presence = _process.local.presence = _Presence()
        with _process.lock:
            _process.presences.add(presence)
    return presence


def _is_main_thread() -> bool:
    return threading.get_ident() == threading.main_thread().ident


class _Deferral:
    """Stands in for the handler of Ctrl-C, which could otherwise raise between a lock and its `with`."""

    def __init__(self, handler: Callable[[int, FrameType | None], object]) -> None:
        self.handler = handler
        self.is_due = False

    def __call__(self, number: int, frame: FrameType | None) -> None:
        self.is_due = True

    def deliver(self) -> None:
        if self.is_due:
            self.is_due = False
            self.handler(signal.SIGINT, sys._getframe())


@contextlib.contextmanager
def _ctrl_c_deferred() -> Iterator[_Deferral | None]:
    handler = signal.getsignal(signal.SIGINT) if _is_main_thread() else None
    if not callable(handler) or isinstance(handler, _Deferral):
        yield None
        return
    deferral = _Deferral(handler)
    try:
        signal.signal(signal.SIGINT, deferral)
        yield deferral
    finally:
        signal.signal(signal.SIGINT, handler)
        deferral.deliver()


@contextlib.contextmanager
def holding(lock: threading.RLock) -> Iterator[None]:
    """Holds a lock for a short use of the library. A fork, the exit and Ctrl-C all wait for its end."""
    with _ctrl_c_deferred() as deferral, _presence().lock:
        while not lock.acquire(timeout=POLL_SECONDS):
            if deferral:
                deferral.deliver()
        try:
            yield
        finally:
            lock.release()


def run_unless_paused(work: Callable[[], None]) -> None:
    """This is for a finaliser, whose thread may hold a lock that a fork needs next, and so must not wait."""
    with _ctrl_c_deferred():
        if _known_presence() is None and _process.lock.acquire(blocking=False):
            _presence()
            _process.lock.release()
        presence = _known_presence()
        if presence and presence.lock.acquire(blocking=False):
            try:
                work()
            finally:
                presence.lock.release()


def _leave_if_exiting() -> None:
    """A daemon thread must not be in a driver while the C library unloads it."""
    if _process.is_exiting and not _is_main_thread():
        raise SystemExit


class _Call(Generic[T]):
    result: T

    def __init__(self, work: Callable[[Stop], T]) -> None:
        self.work = work
        self.stop = Stop()
        self.messages: list[tuple[bool, str]] = []
        self.failures: list[BaseException] = []
        self.running = threading.Lock()
        self.running.acquire()

    def perform(self) -> None:
        presence = _presence()
        with presence.lock:
            presence.call = self
            try:
                _leave_if_exiting()
                self.stop.check()
                self.result = self.work(self.stop)
            except BaseException as failure:  # noqa: BLE001, since the caller raises it.
                self.failures.append(failure)
            finally:
                presence.call = None


class _Helper(threading.Thread):
    def __init__(self) -> None:
        super().__init__(name="gnomon", daemon=True)
        self.calls: queue.SimpleQueue[_Call[Any] | None] = queue.SimpleQueue()

    def run(self) -> None:
        while call := self.calls.get():
            call.perform()
            running = call.running
            del call  # Only the caller may keep the results alive.
            running.release()

    def retire(self) -> None:
        self.calls.put(None)
        self.join()
        # Libraries clean up after a thread once Python has let go of it, under locks that a fork would copy.
        while os.path.exists(f"/proc/self/task/{self.native_id}"):
            time.sleep(0.001)


def _hand_over(call: _Call[Any]) -> None:
    if not _process.helper:
        helper = _Helper()
        helper.start()
        _process.helper = helper
    try:
        _process.helper.calls.put(call)
        while not call.running.acquire(timeout=POLL_SECONDS):
            pass
    except BaseException:
        call.stop.set()
        raise


def _report(messages: list[tuple[bool, str]]) -> None:
    level, frame = 1, sys._getframe()
    while frame.f_back and frame.f_globals.get("__package__") == __package__:
        level, frame = level + 1, frame.f_back
    for is_warning, message in messages:
        if is_warning:
            warnings.warn(message, FileWarning, stacklevel=level)
        else:
            _log.warning("%s", message)


def run(work: Callable[[Stop], T]) -> T:
    """Gives the result of `work`. On Ctrl-C it raises at once, and `work` winds down by itself."""
    if outer := _presence().call:
        return work(outer.stop)
    call = _Call(work)
    if _is_main_thread() and not _process.is_exiting:
        _hand_over(call)
    else:
        call.perform()
    _leave_if_exiting()
    if call.messages:
        _report(call.messages)
    if call.failures:
        raise call.failures.pop()
    return call.result


def tell(is_warning: bool, message: str) -> None:
    """Has the caller of `run` warn about a file, or log a note, once the work has ended."""
    call = _presence().call
    assert call
    call.messages.append((is_warning, respell(message)))


# Every function of the bridge takes this one type of `hear`, since ctypes keeps one class for a signature.
hear = _c.gnp_load_hear(lambda _, is_warning, message: tell(is_warning, decode(message)))


def _retire_helper() -> None:
    if _process.helper and _is_main_thread():
        helper, _process.helper = _process.helper, None
        helper.retire()


def _pause() -> None:
    """Waits for the calls of other threads, since a child would inherit their locks and half-made changes."""
    # Python would go on to fork even if this raised.
    with _ctrl_c_deferred():
        _retire_helper()
        _process.lock.acquire()
        for presence in list(_process.presences):
            presence.lock.acquire()
            _process.paused.append(presence)


def _resume() -> None:
    while _process.paused:
        _process.paused.pop().lock.release()
    _process.lock.release()


def _start_afresh() -> None:
    global _process
    _process = _Process()


def _finish() -> None:
    _process.is_exiting = True
    with _process.lock:
        presences = list(_process.presences)
    for presence in presences:
        if call := presence.call:
            call.stop.set()
    for presence in presences:
        with presence.lock:
            pass


_process = _Process()
os.register_at_fork(before=_pause, after_in_parent=_resume, after_in_child=_start_afresh)
atexit.register(_finish)
