"""What a scene holds."""

from __future__ import annotations

import contextlib
import ctypes
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from . import _c
from ._options import Options
from .errors import Error, decode


@dataclass(frozen=True, eq=False)
class SceneInfo:
    """Once the scene is staged, this includes the ground, the sun and the camera that staging added."""

    triangle_count: int  # Of all the instances.
    mesh_count: int
    material_count: int
    instance_count: int
    light_count: int
    bounds: NDArray[np.float64] | None  # The lowest and the highest corner at rest, or None if it is empty.
    cameras: tuple[str | None, ...]  # The names, by number, for `camera=`.
    animations: tuple[tuple[str | None, float], ...]  # The names and the seconds, for `animation=`.
    variants: tuple[str | None, ...]  # For `variant=`.
    generator: str | None  # The program that wrote the file.


def list_variants(options: Options) -> tuple[str | None, ...]:
    """Reads the names from the file's JSON."""
    names: list[str | None] = []

    def take(_: int, kind: int, index: int, name: bytes | None) -> bool:
        if kind == _c.GNR_NAME_VARIANT:
            names.append(decode(name) or None)
        return True

    source = _c.gnr_load_desc()
    _c.gnp_get_source(options.address, source)
    _c.gnr_list_names(source, _c.gnr_list_names_take(take), None)
    return tuple(names)


def name_ids(handle: int, output: str) -> tuple[str | None, ...]:
    """Gives the name of each id of an output, from 0. The library refuses a number that has been removed."""
    info, instance, material = _c.gnr_scene_info(), _c.gnr_instance_desc(), ctypes.c_char_p()
    _c.gnr_get_scene_info(handle, info)
    count = {"ids": info.object_count, "instance_ids": info.instance_count}.get(output, info.material_count)
    names: list[bytes | None] = [None] * count
    # An object has the name of its first instance.
    for index in reversed(range(count if output == "material_ids" else info.instance_count)):
        with contextlib.suppress(Error):
            if output == "material_ids":
                _c.gnr_get_material_name(handle, index, ctypes.byref(material))
                names[index] = material.value
            else:
                _c.gnr_get_instance(handle, index, instance)
                names[instance.object if output == "ids" else index] = instance.name
    return (None, *(decode(name) or None for name in names))


def describe(handle: int, variants: tuple[str | None, ...]) -> SceneInfo:
    info, camera, animation = _c.gnr_scene_info(), _c.gnr_camera(), _c.gnr_animation_info()
    _c.gnr_get_scene_info(handle, info)
    bounds = np.empty((2, 3))
    _c.gnr_measure_bounds(handle, bounds[0].ctypes.data, bounds[1].ctypes.data)
    cameras, animations = [], []
    for index in range(info.camera_count):
        _c.gnr_get_camera(handle, index, camera)
        cameras.append(decode(camera.name) or None)
    for index in range(info.animation_count):
        _c.gnr_get_animation(handle, index, animation)
        animations.append((decode(animation.name) or None, animation.seconds))
    return SceneInfo(
        triangle_count=info.triangle_count,
        mesh_count=info.mesh_count - info.removed_mesh_count,
        material_count=info.material_count - info.removed_material_count,
        instance_count=info.instance_count - info.removed_instance_count,
        light_count=info.light_count - info.removed_light_count,
        bounds=bounds if (bounds[0] <= bounds[1]).all() else None,
        cameras=tuple(cameras),
        animations=tuple(animations),
        variants=variants,
        generator=decode(info.generator) or None,
    )
