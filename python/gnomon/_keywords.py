"""The keywords, for editors and type checkers. Each is a flag of `gnomon render`, as docs/cli.md has them."""

from __future__ import annotations

import datetime
import os
from collections.abc import Sequence
from collections.abc import Set as AbstractSet
from fractions import Fraction
from typing import TYPE_CHECKING, Any, Literal, TypeAlias, TypedDict

import numpy as np
from numpy.typing import NDArray

from .camera import Camera

if TYPE_CHECKING:
    from .lights import Light

FilePath: TypeAlias = str | os.PathLike[str]
Numbers: TypeAlias = Sequence[float] | NDArray[Any] | str
Color: TypeAlias = Numbers  # A name or hexadecimal, or sRGB from 0 to 1 or from 0 to 255.
Lamps: TypeAlias = Sequence[float | Color | Sequence[float | Color]] | NDArray[Any] | str  # One, or a list.
Choice: TypeAlias = int | str  # A number or a name.
Switch: TypeAlias = bool | Literal["on", "off"]
Time: TypeAlias = datetime.datetime | np.datetime64 | str
Names: TypeAlias = str | Sequence[str] | AbstractSet[str] | NDArray[Any]


class LoadKeywords(TypedDict, total=False):
    """These take effect as a scene is read."""

    variant: Choice | None
    hide: Names | None
    glass: Names | None
    strict: bool | None
    asset_root: FilePath | None
    models: FilePath | None
    town_scale: Literal[1, 10] | None


class StageKeywords(TypedDict, total=False):
    """These take effect as a scene is staged, and then stay."""

    studio: bool | None
    sun: Numbers | None
    lamp: Lamps | None
    sky: FilePath | None
    turn_sky: float | None
    ground: Switch | None
    no_shadow: Choice | Sequence[Choice] | None
    sun_angle: float | None
    light_radius: float | None
    north: float | None
    animation: Choice | None
    shift: Numbers | None


class Keywords(LoadKeywords, StageKeywords, total=False):
    """All that decides the pictures, but for `show`. None leaves a keyword out."""

    size: Sequence[int] | NDArray[Any] | str | None
    samples: int | None
    exposure: float | None
    brighten: float | None
    key: float | None
    tonemap: Literal["neutral", "none"] | None
    background: Color | None
    show_light: Choice | Light | None
    count_glass: bool | None

    camera: Choice | Camera | None
    cameras: FilePath | Sequence[Camera] | None
    view: Sequence[float | Numbers] | NDArray[Any] | str | None
    views: int | None
    up: Literal["y", "z"] | None
    poses: FilePath | None
    eye: Numbers | None
    target: Numbers | None
    fov: float | None
    margin: float | str | None
    ortho: bool | float | None

    turn_sun: Numbers | None
    ambient: float | None
    shadows: Switch | Literal["cascades"] | None
    penumbra_rays: int | None
    sky_rays: int | None

    place: Numbers | None
    at: Time | Sequence[Time] | NDArray[Any] | None
    zone: str | datetime.tzinfo | None

    time: float | None
    frames: range | tuple[int, int] | str | None
    fps: float | Fraction | str | None
    turntable: int | None
    turn_model: bool | None

    device: Choice | None
    tracer: Literal["auto", "beam", "query", "pipeline", "embree"] | None
    visibility: Literal["auto", "traced", "raster"] | None
    light_lists: Switch | None
    culling: Switch | None
    memory: int | None
    threads: int | None


class FileKeywords(Keywords, total=False):
    """These go with `output`."""

    skip_existing: bool | None
    depth_scale: float | None
