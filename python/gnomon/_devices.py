"""The process's devices. Opening one and compiling its shaders is slow, so each stays open."""

from __future__ import annotations

import contextlib
import ctypes
import os
import threading
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from . import _c, _calls
from ._library import Owned
from ._options import Options
from .errors import Error, decode


@dataclass(frozen=True)
class Device:
    """A device that `device=` can choose, by its number or by a part of its name."""

    number: int
    name: str
    kind: str  # "discrete GPU", "integrated GPU", "virtual GPU", "CPU" or "other".
    driver: str
    memory_bytes: int
    is_default: bool
    missing: str | None  # What it lacks to run gnomon.
    note: str | None  # Why there is no Vulkan device, or why a GPU goes unused.


class _OpenDevice:
    """A device serves one thread at a time. A finaliser can run anywhere, so it never waits for its turn."""

    def __init__(self, address: int) -> None:
        self.address = address
        self.process = os.getpid()
        self.lock = threading.Lock()
        self.litter: deque[Callable[[], None]] = deque()

    def sweep(self) -> None:
        while self.litter:
            self.litter.popleft()()

    def sweep_if_free(self) -> None:
        while self.litter and self.lock.acquire(blocking=False):
            try:
                self.sweep()
            finally:
                self.lock.release()

    def discard(self, destroy: Callable[[], None]) -> None:
        if os.getpid() == self.process:
            self.litter.append(destroy)
            _calls.run_unless_paused(self.sweep_if_free)


@dataclass
class _Vulkan:
    """What this process, and those that it was forked from, have done with Vulkan."""

    process: int | None = None  # The one that started it. A driver does not survive a fork.
    has_driver: bool = False
    found_no_gpu: bool = False
    has_noted_gpu: bool = False
    devices: tuple[Device, ...] = ()

    def start(self) -> None:
        if self.process not in (None, os.getpid()):
            raise Error(
                "this process was forked from one that had started Vulkan, whose drivers do not survive "
                'that; start workers with multiprocessing.get_context("spawn") or "forkserver", fork before '
                'the first use of a device, or pass device="cpu"'
            )
        self.process = os.getpid()


_vulkan = _Vulkan()
_opening = threading.Lock()
_by_need: dict[tuple[bytes | None, int, bool], _OpenDevice] = {}
_by_address: dict[int, _OpenDevice] = {}


def _open(need: _c.gnr_device_desc) -> int:
    desc = _c.gnr_device_desc(name=need.name, threads=need.threads, needs_vulkan=need.needs_vulkan)
    takes_default = not desc.name and not desc.needs_vulkan
    if takes_default and _vulkan.found_no_gpu and _vulkan.process != os.getpid():
        desc.name = b"cpu"
    if (desc.name or b"").lower() not in (b"cpu", b"embree"):
        _vulkan.start()
    address = _c.gnr_open_device(desc)
    info = _c.gnr_device_info()
    _c.gnr_get_device_info(address, info)
    _vulkan.has_driver |= not info.is_native
    _vulkan.found_no_gpu |= takes_default and info.is_native
    if info.unused_gpu and not _vulkan.has_noted_gpu:
        _vulkan.has_noted_gpu = True
        _calls.tell(False, f"the default device is the CPU: {decode(info.unused_gpu)}")
    return address


@contextlib.contextmanager
def use_device(options: Options) -> Iterator[int]:
    """Gives the gnr_device that the options ask for, to this thread alone. It is for work under `run`."""
    need = options.plan.device
    key = need.name, need.threads, need.needs_vulkan
    with _opening:
        if key not in _by_need:
            opened = _OpenDevice(_open(need))
            _by_need[key] = _by_address[opened.address] = opened
        device = _by_need[key]
    _c.gnp_check_device(options.address, device.address)
    try:
        with device.lock:
            yield device.address
    finally:
        device.sweep_if_free()


def make_on(device: int, make: Callable[[], int], destroy: Callable[[int], None]) -> Owned:
    """Makes an object on a device that is in use. It is destroyed in its turn, and never after a fork."""
    owner = _by_address[device]
    owner.sweep()
    return Owned(make(), lambda address: owner.discard(lambda: destroy(address)))


def _describe(number: int, info: _c.gnr_device_info) -> Device:
    return Device(
        number=number,
        name=decode(info.name),
        kind=decode(info.kind),
        driver=decode(info.driver),
        memory_bytes=info.memory_bytes,
        is_default=info.is_default,
        missing=decode(info.missing) or None,
        note=decode(info.unused_gpu or info.no_vulkan) or None,
    )


def devices() -> list[Device]:
    """Lists the Vulkan devices, and last the CPU device, which is always there."""

    def survey(_: _calls.Stop) -> list[Device]:
        with _opening:
            if not _vulkan.devices:
                _vulkan.start()
                infos, count = (
                    (_c.gnr_device_info * _c.GNR_MAX_DEVICES)(_c.gnr_device_info()),
                    ctypes.c_uint32(),
                )
                _c.gnr_list_devices(infos, len(infos), ctypes.byref(count))
                _vulkan.devices = tuple(_describe(i, infos[i]) for i in range(count.value))
                _vulkan.has_driver |= len(_vulkan.devices) > 1
                _vulkan.found_no_gpu |= _vulkan.devices[-1].is_default
        return list(_vulkan.devices)

    return _calls.run(survey)


def _forget_devices() -> None:
    _by_need.clear()
    _by_address.clear()
    if _vulkan.has_driver:
        _skip_inherited_exit_handlers()


def _skip_inherited_exit_handlers() -> None:
    """A driver's handler waits for threads that only the parent has. NVIDIA's hangs both processes so.

    C's handlers run after Python's, from last to first. So these flush C's files, and then end the child.
    """
    libc = ctypes.CDLL(None)
    libc.on_exit(libc._exit, None)
    libc.__cxa_atexit(libc.fflush, None, None)


os.register_at_fork(after_in_child=_forget_devices)
