"""The handle by which a scene's light is changed and removed."""

from __future__ import annotations

import contextlib
import math
from collections.abc import Callable, Iterator, Mapping
from typing import TYPE_CHECKING, Any, Generic, Literal, TypeVar, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _c
from ._arrays import as_array
from ._colors import take_colors, to_srgb
from ._inventory import LightRecord
from ._meshes import encode_name
from .errors import UsageError, decode
from .objects import frozen

if TYPE_CHECKING:
    from ._editing import Editable

T = TypeVar("T")
Kind = Literal["sun", "point", "spot"]

KINDS: dict[Kind, int] = {"sun": _c.GNR_LIGHT_SUN, "point": _c.GNR_LIGHT_POINT, "spot": _c.GNR_LIGHT_SPOT}
_WORDS = {number: word for word, number in KINDS.items()}
_ONLY_FOR = {
    "position": ("point", "spot"),
    "range": ("point", "spot"),
    "radius": ("point", "spot"),
    "direction": ("sun", "spot"),
    "angle": ("sun",),
    "cone": ("spot",),
}


def _write_angles(desc: _c.gnr_light_desc, name: str, value: object) -> None:
    angles = as_array(value, name, np.float64, (2,) if name == "cone" else ())
    if name == "angle":
        if not 0 <= angles < 180:
            raise UsageError(f"angle is {angles}, but must be at least 0 and below 180 degrees")
        desc.radius = math.radians(angles) / 2
    elif 0 <= angles[0] <= angles[1] <= 90:
        desc.inner_cone, desc.outer_cone = np.radians(angles)
    else:
        raise UsageError(
            f"cone is {angles.tolist()}, but must be an inner and an outer angle, rising from 0 to 90"
        )


def write_fields(desc: _c.gnr_light_desc, fields: Mapping[str, Any]) -> None:
    kind = _WORDS[desc.kind]
    for name, value in fields.items():
        if not isinstance(getattr(Light, name, None), _Field):
            raise TypeError(f"a light has no field '{name}'")
        if kind not in _ONLY_FOR.get(name, KINDS):
            raise UsageError(f"{name} is for a {' or a '.join(_ONLY_FOR[name])} light, not a {kind} light")
        if name in ("position", "direction"):
            getattr(desc, name)[:] = as_array(value, name, np.float64, (3,)).tolist()
        elif name == "color":
            if (color := take_colors(value, name)).ndim != 1:
                raise UsageError(f"color must be one colour, not {len(color)}")
            desc.color[:] = color[:3].tolist()
        elif name in ("angle", "cone"):
            _write_angles(desc, name, value)
        elif name == "casts_shadow":
            desc.casts_shadow = bool(value)
        else:
            setattr(desc, name, float(as_array(value, name, np.float64, (), finite=name != "range")))


class _Field(Generic[T]):
    def __init__(self, read: Callable[[_c.gnr_light_desc], T]) -> None:
        self._read = read

    def __set_name__(self, owner: type[Light], name: str) -> None:
        self._name = name

    @overload
    def __get__(self, light: None, owner: type[Light]) -> _Field[T]: ...

    @overload
    def __get__(self, light: Light, owner: type[Light]) -> T: ...

    def __get__(self, light: Light | None, owner: type[Light]) -> T | _Field[T]:
        if light is None:
            return self
        with light._described() as (_, desc):
            return self._read(desc)

    def __set__(self, light: Light, value: ArrayLike) -> None:
        with light._described() as (handle, desc):
            write_fields(desc, {self._name: value})
            _c.gnr_set_light(handle, light._record.number, desc)


class Light:
    """A sun, or a point or spot light. The Scene gives these out, and Scene.add_light describes their fields."""

    __slots__ = ("_record", "_scene")

    position: _Field[NDArray[np.float64]] = _Field(lambda desc: frozen(np.array(desc.position)))
    direction: _Field[NDArray[np.float64]] = _Field(lambda desc: frozen(np.array(desc.direction)))
    color: _Field[NDArray[np.float64]] = _Field(
        lambda desc: frozen(to_srgb(np.array(desc.color, float)).round(7))
    )
    intensity: _Field[float] = _Field(lambda desc: desc.intensity)
    range: _Field[float] = _Field(lambda desc: desc.range)
    radius: _Field[float] = _Field(lambda desc: desc.radius * (desc.kind != _c.GNR_LIGHT_SUN))
    angle: _Field[float] = _Field(
        lambda desc: 2 * math.degrees(desc.radius) * (desc.kind == _c.GNR_LIGHT_SUN)
    )
    cone: _Field[NDArray[np.float64]] = _Field(
        lambda desc: frozen(np.degrees([desc.inner_cone, desc.outer_cone]).round(5))
    )
    casts_shadow: _Field[bool] = _Field(lambda desc: desc.casts_shadow)

    def __init__(self, scene: Editable, record: LightRecord) -> None:
        self._scene, self._record = scene, record

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Light) and self._record is other._record

    def __hash__(self) -> int:
        return id(self._record)

    def __repr__(self) -> str:
        return f"<gnomon.Light {'removed' if self._record.is_removed else f'{self.kind} {self.name!r}'}>"

    @contextlib.contextmanager
    def _described(self) -> Iterator[tuple[int, _c.gnr_light_desc]]:
        with self._scene._locked() as handle:
            if self._record.is_removed:
                raise UsageError("the light has been removed, or replaced by sun=, sky= or studio=")
            desc = _c.gnr_light_desc()
            _c.gnr_get_light(handle, self._record.number, desc)
            yield handle, desc

    @property
    def kind(self) -> Kind:
        with self._described() as (_, desc):
            return _WORDS[desc.kind]

    @property
    def name(self) -> str | None:
        with self._described() as (_, desc):
            return decode(desc.name) or None

    @property
    def number(self) -> int:
        """Its place among the lights, as the command counts them. The first render may change it."""
        with self._described():
            return self._record.number

    def copy(self, *, name: str | None = None, **fields: ArrayLike) -> Light:
        """Adds a light that differs from this one only in these fields."""
        with self._described() as (handle, desc):
            desc.name = encode_name(name) or desc.name
            write_fields(desc, fields)
            return Light(self._scene, self._scene._inventory.add_light(handle, desc))

    def remove(self) -> None:
        with self._described() as (handle, desc):
            self._scene._inventory.remove_light(handle, desc)
