"""A camera's pose and lens, in any of the usual conventions."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any, Literal, TypeAlias, get_args

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _c
from ._arrays import as_array
from .errors import Error, UsageError

Convention: TypeAlias = Literal["opengl", "opencv", "colmap"]
Floats: TypeAlias = NDArray[np.float64]

CONVENTIONS: tuple[Convention, ...] = get_args(Convention)
FLIP = np.array([1.0, -1.0, -1.0])  # Between OpenGL's axes and OpenCV's, either way.


def check_convention(convention: Convention | None) -> Convention:
    if convention not in CONVENTIONS:
        raise UsageError(f'convention= must be "opengl", "opencv" or "colmap", not {convention!r}')
    assert convention
    return convention


def _first_centre(convention: Convention) -> float:
    return 0.0 if convention == "opencv" else 0.5


def check_size(size: Sequence[int]) -> tuple[int, int]:
    width, height = as_array(size, "size", np.int64, (2,)).tolist()
    if not (0 < width <= _c.GNR_MAX_SIZE and 0 < height <= _c.GNR_MAX_SIZE):
        raise UsageError(f"size= is a width and a height from 1 to {_c.GNR_MAX_SIZE}, not {size!r}")
    return width, height


def _read_intrinsics(value: ArrayLike) -> Floats:
    if np.asarray(value, object).ndim != 2:
        return as_array(value, "intrinsics, unless a 3 x 3 K,", np.float64, (4,))
    matrix = as_array(value, "intrinsics, unless (fx, fy, cx, cy),", np.float64, (3, 3))
    if not np.allclose(matrix[2], (0, 0, 1), atol=1e-6):
        raise UsageError("the last row of intrinsics is not 0, 0, 1; is it transposed?")
    if abs(matrix[0, 1]) + abs(matrix[1, 0]) > 1e-6 * abs(matrix[0, 0]):
        raise UsageError("intrinsics has a skew, which cannot be drawn")
    return np.array([matrix[0, 0], matrix[1, 1], matrix[0, 2], matrix[1, 2]])


def _read_pose(value: ArrayLike) -> Floats:
    pose = np.eye(4)
    rows = 3 if np.asarray(value, object).shape == (3, 4) else 4
    pose[:rows] = as_array(value, "pose", np.float64, (rows, 4))
    return pose


def _read_number(value: float, name: str) -> float:
    return float(as_array(value, name, np.float64, (), finite=False))


def _place(record: _c.gnr_camera, pose: Floats, near: float | None, far: float) -> bytes:
    record.near_plane = math.nan if near is None else _read_number(near, "near")
    record.far_plane = _read_number(far, "far")
    try:
        _c.gnp_place_camera(record, pose.ctypes.data)
    except Error as error:
        raise UsageError(str(error).replace("gnr_camera.", "").replace("_plane", "")) from None
    return bytes(record)


class Camera:
    """A pose with a lens. It never changes, and can be compared and pickled.

    `pose` is world from camera, 4 x 4 or 3 x 4. `intrinsics` is (fx, fy, cx, cy) or a 3 x 3 K, in the pixels
    of a picture of `size`, which is (width, height). Pixels count from the top left. `convention` is one of:

    - "opengl": it looks down -Z with +Y up, and the first pixel's centre is at (0.5, 0.5).
    - "opencv": it looks down +Z with +Y down, and the first pixel's centre is at (0, 0).
    - "colmap": it has OpenCV's axes, and the first pixel's centre is at (0.5, 0.5).

    `near` suits the scene unless it is given. An orthographic camera's fx and fy are pixels to the unit.
    """

    __slots__ = ("_bytes", "_convention")
    _bytes: bytes  # Of a gnr_camera, which is in OpenGL's convention.
    _convention: Convention

    def __init__(
        self,
        pose: ArrayLike,
        intrinsics: ArrayLike,
        size: Sequence[int],
        *,
        convention: Convention,
        near: float | None = None,
        far: float = math.inf,
        orthographic: bool = False,
    ) -> None:
        self._convention = check_convention(convention)
        matrix, shift = _read_pose(pose), 0.5 - _first_centre(convention)
        if convention != "opengl":
            matrix[:3, :3] *= FLIP
        record = _c.gnr_camera(orthographic=bool(orthographic))
        record.intrinsics[:] = (_read_intrinsics(intrinsics) + np.array([0, 0, shift, shift])).tolist()
        record.intrinsics_size[:] = list(check_size(size))
        self._bytes = _place(record, matrix, near, far)

    @classmethod
    def _from_bytes(cls, record: bytes, convention: Convention) -> Camera:
        camera = cls.__new__(cls)
        camera._bytes, camera._convention = record, convention
        return camera

    @classmethod
    def look_at(
        cls,
        eye: ArrayLike,
        target: ArrayLike,
        up: ArrayLike | None = None,
        fov: float = 45.0,
        *,
        size: Sequence[int] | None = None,
        convention: Convention = "opengl",
        near: float | None = None,
        far: float = math.inf,
    ) -> Camera:
        """`fov` is vertical, in degrees. With no `size`, the camera fits a picture of any shape.

        `up` is +Y by default, or north (-Z) for a camera that looks straight down.
        """
        place = as_array(eye, "eye", np.float64, (3,))
        back = place - as_array(target, "target", np.float64, (3,))
        if not back.any():
            raise UsageError("eye and target are the same point")
        if not 0 < _read_number(fov, "fov") < 180:
            raise UsageError(f"fov= is {fov}, but must be between 0 and 180 degrees")
        back /= math.hypot(*back)
        upward = np.array([0.0, 1.0, 0.0]) if up is None else as_array(up, "up", np.float64, (3,))
        right = np.cross(upward, back)
        if math.hypot(*right) <= 1e-9 * math.hypot(*upward):
            if up is not None:
                raise UsageError("up= must point away from the line between eye and target")
            right = np.array([1.0, 0.0, 0.0])
        right /= math.hypot(*right)
        pose = np.eye(4)
        pose[:3] = np.column_stack([right, np.cross(back, right), back, place])
        record = _place(_c.gnr_camera(vertical_fov=math.radians(fov)), pose, near, far)
        camera = cls._from_bytes(record, check_convention(convention))
        return camera if size is None else camera.resized(size)

    def _record(self) -> _c.gnr_camera:
        return _c.gnr_camera.from_buffer_copy(self._bytes)

    def to(self, convention: Convention) -> Camera:
        """Gives the same camera in another convention."""
        return self._from_bytes(self._bytes, check_convention(convention))

    def resized(self, size: Sequence[int]) -> Camera:
        """Gives the camera as it draws a picture of this size, with its intrinsics scaled to match."""
        record = self._record()
        _c.gnp_calibrate_cameras(record, 1, *check_size(size))
        return self._from_bytes(bytes(record), self._convention)

    @property
    def convention(self) -> Convention:
        return self._convention

    @property
    def orthographic(self) -> bool:
        return bool(self._record().orthographic)

    @property
    def near(self) -> float | None:
        near = self._record().near_plane
        return None if math.isnan(near) else near

    @property
    def far(self) -> float:
        return self._record().far_plane

    @property
    def size(self) -> tuple[int, int] | None:
        width, height = self._record().intrinsics_size
        return (width, height) if width else None

    @property
    def pose(self) -> Floats:
        """World from camera, 4 x 4. Its inverse is the extrinsic matrix."""
        pose = np.eye(4)
        pose[:3] = self._record().world_from_camera
        if self._convention != "opengl":
            pose[:3, :3] *= FLIP
        return pose + 0.0  # No zero is negative.

    @property
    def intrinsics(self) -> tuple[float, float, float, float]:
        """fx, fy, cx and cy."""
        if self.size is None:
            raise UsageError("the camera has no size; give look_at() a size=, or call resized()")
        fx, fy, cx, cy = self._record().intrinsics
        shift = 0.5 - _first_centre(self._convention)
        return fx, fy, cx - shift, cy - shift

    @property
    def K(self) -> Floats:
        """The intrinsics as a 3 x 3 matrix."""
        fx, fy, cx, cy = self.intrinsics
        return np.array([[fx, 0, cx], [0, fy, cy], [0, 0, 1]])

    def project(self, points: ArrayLike) -> Floats:
        """Gives the pixel (x, y) and the depth of each point of the world: (..., 3) from (..., 3).

        A point behind the camera has a negative depth, and in perspective NaN for its pixel.
        """
        leading = ("...",) * (np.ndim(points) - 1)
        world = as_array(points, "points", np.float64, (*leading, 3), finite=False)
        pose, intrinsics = self.to("opencv").pose, np.array(self.intrinsics)
        seen: Floats = (world - pose[:3, 3]) @ pose[:3, :3]
        if not self.orthographic:
            seen[..., :2] /= np.where(seen[..., 2:] > 0, seen[..., 2:], np.nan)
        seen[..., :2] = seen[..., :2] * intrinsics[:2] + intrinsics[2:]
        return seen

    def unproject(self, depth: ArrayLike) -> Floats:
        """Gives the point of the world at each pixel: (H, W, 3) from (H, W). It is NaN where depth is 0."""
        depths = as_array(depth, "depth", np.float64, ("H", "W"), finite=False)
        camera = self.to("opencv").resized(depths.shape[::-1])
        (fx, fy, cx, cy), pose = camera.intrinsics, camera.pose
        rows, columns = np.indices(depths.shape)
        z = np.where(depths != 0, depths, np.nan)
        spread = 1.0 if self.orthographic else z
        seen = np.stack([(columns - cx) / fx * spread, (rows - cy) / fy * spread, z], axis=-1)
        world: Floats = seen @ pose[:3, :3].T + pose[:3, 3]
        return world

    def _fields(self) -> tuple[Any, ...]:
        lens = self.intrinsics if self.size else self._record().vertical_fov
        return self._convention, *self.pose.flat, lens, self.size, self.near, self.far, self.orthographic

    def __eq__(self, other: object) -> bool:
        return self._fields() == other._fields() if isinstance(other, Camera) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._fields())

    def __reduce__(self) -> tuple[Any, ...]:
        return self._from_bytes, (self._bytes, self._convention)

    def __repr__(self) -> str:
        def spell(numbers: Any) -> str:
            return f"({', '.join(f'{number:.6g}' for number in numbers)})"

        fov = f"fov {math.degrees(self._record().vertical_fov):.6g}"
        lens = f"intrinsics {spell(self.intrinsics)}, size {self.size}" if self.size else fov
        return f"<Camera at {spell(self.pose[:3, 3])}, {lens}, {self._convention}>"
