"""Runs a study as `gnomon study` does, into arrays."""

from __future__ import annotations

import ctypes
import datetime
import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, TypedDict

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _c, _calls
from ._arrays import check_fits
from ._devices import use_device
from ._keywords import Choice, FilePath, LoadKeywords, Numbers
from ._library import Owned
from ._messages import respell
from ._options import Options
from ._spelling import spell_source
from ._vectors import as_normals, as_vectors
from .errors import Error, UsageError, decode

_SENSORS_AT_ONCE = 1 << 20  # Ctrl-C is heard in between.


class TraceKeywords(TypedDict, total=False):
    """What traces the rays, and the scene's pose, which is at rest by default."""

    device: Choice | None
    tracer: Literal["auto", "beam", "query", "pipeline", "embree"] | None
    threads: int | None
    time: float | None


class StudyKeywords(TraceKeywords, LoadKeywords, total=False):
    """The others are flags of `gnomon study`, as docs/studies.md has them."""

    measure: str | Sequence[str]
    grid: float | None
    on: str | Sequence[str] | None
    plane: float | None
    up: Literal["y", "z"] | None

    place: Numbers | None
    zone: str | datetime.tzinfo | None
    north: float | None
    from_: datetime.date | np.datetime64 | str | None
    to: datetime.date | np.datetime64 | str | None
    step: float | None
    weather: FilePath | None
    albedo: float | None


@dataclass(frozen=True, eq=False, repr=False)
class Study(Mapping[str, NDArray[Any]]):
    """Maps each column of the command's table to an array, which has a value for each sensor."""

    positions: NDArray[np.float64]
    normals: NDArray[np.float32]
    areas: NDArray[np.float32] | None  # Only a grid has these three.
    surfaces: NDArray[np.uint32] | None  # Indices of `surface_names`.
    surface_names: tuple[str, ...]
    results: dict[str, NDArray[np.float32]]  # The columns of the measures alone.

    __eq__ = object.__eq__

    def __iter__(self) -> Iterator[str]:
        cells = () if self.areas is None else ("surface", "area")
        return iter(("x", "y", "z", "nx", "ny", "nz", *cells, *self.results))

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def __getitem__(self, name: str) -> NDArray[Any]:
        if name in ("x", "y", "z", "nx", "ny", "nz"):
            return (self.normals if name[0] == "n" else self.positions)[..., "xyz".index(name[-1])]
        if name == "surface" and self.surfaces is not None:
            return np.array(self.surface_names, object)[self.surfaces]
        if name == "area" and self.areas is not None:
            return self.areas
        if name not in self.results:
            raise KeyError(f"this study has no column {name!r}; it has {', '.join(self)}")
        return self.results[name]

    def __repr__(self) -> str:
        return f"<gnomon.Study of {self.positions.size // 3:,} sensors: {', '.join(self.results)}>"


def _turned(vectors: NDArray[Any], sign: int) -> NDArray[Any]:
    """A sign of 1 takes Z up to the scene's Y up, and -1 takes it back."""
    return np.stack([vectors[..., 0], sign * vectors[..., 2], -sign * vectors[..., 1]], axis=-1)


def is_path(value: object) -> bool:
    return isinstance(value, str | os.PathLike)


class StudyJob:
    """One study, checked. Each of `sources` is a path or the name of a scene that the caller holds.

    They are the scene, then the other design if it `compares`, and then the contexts.
    """

    def __init__(
        self,
        sources: Sequence[str],
        compares: bool,
        points: ArrayLike | FilePath | None,
        normals: ArrayLike | None,
        keywords: Mapping[str, Any],
    ) -> None:
        self._sensors = self._take_sensors(points, normals)
        flags = {k.removesuffix("_"): value for k, value in keywords.items() if k != "time"}
        flags["points"] = "<array>" if self._sensors else points
        flags["against"] = sources[1] if compares else None
        flags["context"] = list(sources[1 + compares :])
        self._options = Options(flags, "study", sources[:1])
        self._is_z_up = str(flags.get("up")).lower() == "z"
        try:
            self._planned = Owned(_c.gnp_create_study(self._options.address), _c.gnp_destroy_study)
        except Error as error:
            raise UsageError(*error.args) from None
        self._columns: list[str] = []
        while name := _c.gnp_get_column(self._planned.address, len(self._columns)):
            self._columns.append(decode(name))
        _c.gnp_start_study(self._planned.address, _calls.hear)

    @staticmethod
    def _take_sensors(points: Any, normals: ArrayLike | None) -> Study | None:
        if points is None or is_path(points):
            if normals is not None:
                raise UsageError("normals go with an array of points")
            return None
        positions = as_vectors(points, "points").copy()
        if normals is None:
            raise UsageError("an array of points needs normals, such as (0, 1, 0) for all to face up")
        return Study(positions, as_normals(normals, positions), None, None, (), {})

    def load(self, source: object) -> Owned:
        path = os.fsencode(spell_source(source))
        return Owned(_c.gnp_load_study_file(self._planned.address, path), _c.gnr_destroy_scene)

    def _check_room(self, count: int) -> None:
        # A sensor takes 44 bytes, or twice that while it is turned.
        size = count * (44 * (1 + self._is_z_up) + 4 * len(self._columns))
        check_fits(size, f"a study of {count:,} sensors", "give a wider grid=, or fewer points at a time")

    def _read_sensors(self, scene: int, stop: _calls.Stop) -> Study:
        sensors, info = _c.gnp_open_sensors(self._planned.address, scene), _c.gnr_sensors_info()
        try:
            _c.gnr_get_sensors_info(sensors, info)
            count = info.count
            self._check_room(count)
            positions, normals = np.empty((count, 3)), np.empty((count, 3), np.float32)
            areas, surfaces = np.empty(count, np.float32), np.empty(count, np.uint32)
            arrays: dict[str, NDArray[Any]] = {
                "positions": positions,
                "normals": normals,
                "areas": areas,
                "surfaces": surfaces,
            }
            for first in range(0, count, _SENSORS_AT_ONCE):
                stop.check()
                parts = {field: array[first:].ctypes.data for field, array in arrays.items()}
                size = min(count - first, _SENSORS_AT_ONCE)
                _c.gnr_read_sensors(sensors, _c.gnr_sensor_range(first=first, count=size, **parts))
            if not info.has_areas:
                return Study(positions, normals, None, None, (), {})
            names = (ctypes.c_char_p * info.surface_count).from_address(info.surface_names or 0)
            return Study(positions, normals, areas, surfaces, tuple(map(decode, names)), {})
        finally:
            _c.gnr_destroy_sensors(sensors)

    def run(self, scenes: Sequence[int], stop: _calls.Stop) -> Study:
        """Takes the gnr_scene of each source."""
        study = self._sensors or self._read_sensors(scenes[0], stop)
        positions, normals = study.positions, study.normals
        self._check_room(positions.size // 3)
        if self._is_z_up and self._sensors:
            positions, normals = _turned(positions, 1), _turned(normals, 1)
        study.results.update({name: np.empty(positions.shape[:-1], np.float32) for name in self._columns})
        arrays = (ctypes.c_void_p * len(self._columns))(*(a.ctypes.data for a in study.results.values()))
        run = _c.gnr_run_desc(count=count_of(positions, "points", _c.GNR_MAX_SENSORS))
        run.positions, run.normals = positions.ctypes.data, normals.ctypes.data
        stop.watch(run)
        with use_device(self._options) as device:
            handles = (ctypes.c_void_p * len(scenes))(*scenes)
            _c.gnp_run_study(self._planned.address, device, handles, run, arrays)
        if self._is_z_up and not self._sensors:
            positions[:], normals[:] = _turned(positions, -1), _turned(normals, -1)
        return study

    @property
    def doubt(self) -> str:
        """The likeliest mistake in a study that has run, if there is one."""
        return respell(decode(_c.gnp_get_doubt(self._planned.address)))


def count_of(vectors: NDArray[Any], name: str, limit: int) -> int:
    if vectors.size // 3 > limit:
        raise UsageError(f"there are {vectors.size // 3:,} {name}, but a call takes at most {limit:,}")
    return vectors.size // 3
