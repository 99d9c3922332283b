"""Many cameras at once: as the library takes them, and in NeRF's transforms.json."""

from __future__ import annotations

import ctypes
import os
from collections.abc import Iterable, Sequence
from typing import Literal, overload

import numpy as np
from numpy.typing import NDArray

from . import _c, _calls
from ._library import Owned
from .camera import CONVENTIONS, Camera, Convention, check_convention, check_size
from .errors import UsageError

_RECORD_BYTES = ctypes.sizeof(_c.gnr_camera)


class CameraList(Sequence[Camera]):
    """Cameras that are kept as the library's records, and become objects only when they are asked for."""

    def __init__(self, records: NDArray[np.uint8], conventions: NDArray[np.uint8]) -> None:
        self._records, self._conventions = records, conventions

    def __len__(self) -> int:
        return len(self._records)

    @overload
    def __getitem__(self, index: int) -> Camera: ...

    @overload
    def __getitem__(self, index: slice) -> CameraList: ...

    def __getitem__(self, index: int | slice) -> Camera | CameraList:
        if isinstance(index, slice):
            return CameraList(self._records[index], self._conventions[index])
        return Camera._from_bytes(self._records[index].tobytes(), CONVENTIONS[self._conventions[index]])

    def __eq__(self, other: object) -> bool:
        return list(self) == list(other) if isinstance(other, CameraList | list) else NotImplemented

    def __repr__(self) -> str:
        return f"<{len(self)} cameras>"


def pack(cameras: Sequence[Camera]) -> ctypes.Array[_c.gnr_camera]:
    if isinstance(cameras, CameraList):
        records = cameras._records.tobytes()
    else:
        records = b"".join(camera._bytes for camera in cameras)
    return (_c.gnr_camera * len(cameras)).from_buffer_copy(records)


def conventions_of(cameras: Sequence[Camera]) -> NDArray[np.uint8]:
    """Gives the place of each one's convention in CONVENTIONS, where OpenGL's is 0."""
    if isinstance(cameras, CameraList):
        return cameras._conventions
    return np.array([CONVENTIONS.index(camera.convention) for camera in cameras], np.uint8)


def _as_rows(records: ctypes.Array[_c.gnr_camera]) -> NDArray[np.uint8]:
    return np.frombuffer(bytes(records), np.uint8).reshape(-1, _RECORD_BYTES)


def unpack(
    records: ctypes.Array[_c.gnr_camera], size: tuple[int, int], conventions: NDArray[np.uint8]
) -> CameraList:
    """Gives the cameras as they drew pictures of this size."""
    _c.gnp_calibrate_cameras(records, len(records), *size)
    return CameraList(_as_rows(records), conventions)


def _sizes_of(cameras: Sequence[Camera]) -> set[tuple[int, int]]:
    start = _c.gnr_camera.intrinsics_size.offset  # type: ignore[attr-defined]
    sizes = _as_rows(pack(cameras))[:, start : start + 8].copy().view(np.uint32)
    return set(map(tuple, sizes.tolist()))


def size_of(cameras: Sequence[Camera]) -> tuple[int, int] | None:
    """Gives the size of those that have one."""
    sizes = sorted(_sizes_of(cameras) - {(0, 0)})
    if len(sizes) > 1:
        raise UsageError(
            f"the cameras' sizes differ, as {sizes[0]} and {sizes[1]} do; give one size= for all"
        )
    return sizes[0] if sizes else None


def _encode_path(path: str | os.PathLike[str]) -> bytes:
    if b"\0" in (encoded := os.fsencode(path)):
        raise UsageError(f"{path!r} holds a null character")
    return encoded


def read_cameras(
    path: str | os.PathLike[str],
    *,
    convention: Convention = "opengl",
    size: Sequence[int] | None = None,
    up: Literal["y", "z"] = "y",
) -> Sequence[Camera]:
    """Reads a transforms.json, as `--cameras` does. `size` is for a file that has no `w` and `h`."""
    name, place = _encode_path(path), CONVENTIONS.index(check_convention(convention))
    width, height = (0, 0) if size is None else check_size(size)
    if up not in ("y", "z"):
        raise UsageError(f'up= must be "y" or "z", not {up!r}')

    def read(_: _calls.Stop) -> CameraList:
        count = ctypes.c_uint32()
        file = Owned(
            _c.gnp_read_cameras(name, width, height, up == "z", ctypes.byref(count)), _c.gnp_destroy_cameras
        )
        records = (_c.gnr_camera * count.value)()
        _c.gnp_copy_cameras(file.address, records)
        return CameraList(_as_rows(records), np.full(count.value, place, np.uint8))

    return _calls.run(read)


def write_cameras(
    path: str | os.PathLike[str],
    cameras: Iterable[Camera],
    pictures: Iterable[str | os.PathLike[str]] | None = None,
) -> None:
    """Writes a transforms.json, whole or not at all. `pictures` has each one's path from the file's folder."""
    name, listed = _encode_path(path), cameras if isinstance(cameras, CameraList) else list(cameras)
    if not isinstance(listed, CameraList) and not all(isinstance(camera, Camera) for camera in listed):
        raise TypeError("cameras must be a list of Camera")
    if not listed:
        raise UsageError("there are no cameras to write")
    if (0, 0) in _sizes_of(listed):
        raise UsageError("a camera has no size; give look_at() a size=, or call resized()")
    names = None if pictures is None else [_encode_path(picture) for picture in pictures]
    if names is not None and len(names) != len(listed):
        raise UsageError(f"there are {len(listed)} cameras, but {len(names)} pictures")
    array = None if names is None else (ctypes.c_char_p * len(names))(*names)
    _calls.run(lambda _: _c.gnp_write_cameras(name, pack(listed), len(listed), array))
