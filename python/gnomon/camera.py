"""Cameras."""

from __future__ import annotations

import ctypes
from collections.abc import Sequence

from . import _c


class Camera:
    """A camera that a view was drawn with, which `Scene.render` takes again."""

    def __init__(self, record: bytes, size: tuple[int, int]) -> None:
        self._record = record
        self.size = size


def size_of(cameras: Sequence[Camera]) -> tuple[int, int] | None:
    return cameras[0].size if cameras else None


def pack(cameras: Sequence[Camera], scene: int) -> ctypes.Array[_c.gnr_camera]:
    return (_c.gnr_camera * len(cameras)).from_buffer_copy(b"".join(one._record for one in cameras))


def unpack(records: ctypes.Array[_c.gnr_camera], size: tuple[int, int]) -> Sequence[Camera]:
    return [Camera(bytes(record), size) for record in records]
