"""Checks the arrays that come in, and the size of those that go out."""

from __future__ import annotations

import functools
import os
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from .errors import TooLargeError, UsageError

Scalar = TypeVar("Scalar", bound=np.generic)


def as_array(
    value: object, name: str, dtype: type[Scalar], shape: tuple[int | str, ...], *, finite: bool = True
) -> NDArray[Scalar]:
    """Gives a C-contiguous array, which may be `value` itself. A string in `shape` stands for any length."""
    is_whole = np.issubdtype(dtype, np.integer)
    sides = ", ".join(map(str, shape)) + "," * (len(shape) == 1)
    expected = f"{name} must be {'integers' if is_whole else 'numbers'} of shape ({sides})"
    try:
        array: NDArray[Any] = np.asarray(value)
    except ValueError:
        raise UsageError(f"{expected}, but its rows differ in length") from None
    if array.size and array.dtype.kind not in ("iu" if is_whole else "iuf"):
        raise TypeError(f"{expected}, not {array.dtype if array.ndim else type(value).__name__}")
    fits = (
        isinstance(wanted, str) or wanted == side for wanted, side in zip(shape, array.shape, strict=True)
    )
    if array.ndim != len(shape) or not all(fits):
        raise UsageError(f"{expected}, not {array.shape}")
    if is_whole and array.size:
        limits = np.iinfo(np.dtype(dtype).name)
        for extreme in int(array.min()), int(array.max()):
            if not limits.min <= extreme <= limits.max:
                raise UsageError(f"{name} holds {extreme}, but must be from {limits.min} to {limits.max}")
    with np.errstate(over="ignore"):
        result = np.asarray(array, dtype, order="C")
    if finite and not is_whole and not np.isfinite(result).all():
        place = tuple(int(i) for i in np.argwhere(~np.isfinite(np.atleast_1d(result)))[0])
        bad = np.atleast_1d(array)[place]
        raise UsageError(
            f"{name}{list(place) if shape else ''} is {bad}, but must be a finite {result.dtype}"
        )
    return result


@functools.cache
def memory_limit() -> int:
    """The machine's memory, or less in a container or a Slurm job, where going over it is fatal."""
    limits = [os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")]
    membership = Path("/proc/self/cgroup")
    for line in membership.read_text().splitlines() if membership.exists() else []:
        _, controller, group = line.split(":", 2)
        for folder in Path(group), *Path(group).parents:
            name = "memory.limit_in_bytes" if controller else "memory.max"
            file = Path(f"/sys/fs/cgroup/{controller}/{folder}/{name}")
            if os.access(file, os.R_OK) and (text := file.read_text().strip()).isdigit():
                limits.append(int(text))
    return min(limits)


def check_fits(byte_count: int, what: str, remedy: str) -> None:
    if byte_count > memory_limit():
        raise TooLargeError(
            f"{what} would take {byte_count / 1e9:,.1f} GB, "
            f"but there are {memory_limit() / 1e9:,.1f} GB of memory; {remedy}"
        )
