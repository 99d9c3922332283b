"""Where the sun is."""

from __future__ import annotations

import datetime
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _c, _calls
from ._keywords import Numbers, Time
from ._options import Options
from .errors import UsageError

_TIMES_AT_ONCE = 10_000  # The parser takes only so many, and Ctrl-C is heard in between.


@dataclass(frozen=True, eq=False)
class Sun:
    """The centre of the sun's disc at some times. Each array has their shape, and angles are in degrees."""

    time: NDArray[np.datetime64]  # In UTC.
    azimuth: NDArray[np.float64]  # Clockwise from true north.
    elevation: NDArray[np.float64]  # As it is seen through the air.
    true_elevation: NDArray[np.float64]
    direction: NDArray[np.float64]  # Unit vectors toward it in a scene, along a last axis of 3.


def _find(keywords: dict[str, object]) -> NDArray[np.float64]:
    """Gives a row for each time, of the time, the three angles and the direction."""
    options = Options(keywords, "sun")
    count = options.plan.time_count
    times, offsets, angles = np.empty(count), np.empty(count, np.int32), np.empty((count, 3))
    _c.gnp_get_times(options.address, times.ctypes.data, offsets.ctypes.data)
    _c.gnp_find_suns(options.address, angles.ctypes.data)
    bearing, height = np.radians(angles[:, 0] + _c.gnp_get_north(options.address)), np.radians(angles[:, 1])
    level = np.cos(height)
    return np.column_stack([times, angles, np.sin(bearing) * level, np.sin(height), -np.cos(bearing) * level])


def sun(
    place: Numbers,
    at: Time | np.datetime64 | Sequence[Time] | NDArray[Any],
    *,
    zone: str | datetime.tzinfo | None = None,
    north: float | None = None,
) -> Sun:
    """Finds the sun at a latitude and longitude, as `gnomon sun` does.

    `at` is a datetime, a datetime64, a string such as "2026-06-21T06:00/18:00/30min", or an array or a list
    of those. A time with no offset of its own is read on the clocks of `zone`, which may be "UTC".
    """
    given = np.asarray(at)
    if given.size and given.dtype.kind not in "MOU":
        raise TypeError(f"at= takes datetimes, datetime64 or strings, not {given.dtype}")
    if given.dtype.kind == "M" and np.isnat(given).any():
        raise UsageError(f"at{np.argwhere(np.isnat(given))[0].tolist() if given.ndim else '='} is NaT")
    flat = given.ravel()

    def work(stop: _calls.Stop) -> NDArray[np.float64]:
        parts = [np.empty((0, 7))]
        for first in range(0, flat.size, _TIMES_AT_ONCE):
            stop.check()
            parts.append(
                _find({"place": place, "at": flat[first:][:_TIMES_AT_ONCE], "zone": zone, "north": north})
            )
        return np.concatenate(parts)

    rows = _calls.run(work)
    # A string may be a range, even of one time.
    has_ranges = len(rows) != flat.size or (isinstance(at, str) and ("/" in at or ".." in at))
    table = rows.reshape(*((len(rows),) if has_ranges else given.shape), 7)
    time = np.round(table[..., 0] * 1e6).astype("datetime64[us]")
    azimuth, elevation, true_elevation = (table[..., i].copy()[()] for i in (1, 2, 3))
    return Sun(time, azimuth, elevation, true_elevation, table[..., 4:].copy())
