"""Checks a mesh's arrays and its material, and gives them to the library."""

from __future__ import annotations

import ctypes
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _c
from ._arrays import as_array
from ._colors import Floats
from .errors import UsageError

Matrix = NDArray[np.float64]

_SAMPLED_CORNERS = 4096
_FAR = 16  # A mesh that is this many times its own size from the origin gets an origin of its own.


@dataclass(eq=False)
class Material:
    """The fields are glTF's. With no `alpha_mode`, the alphas choose it."""

    base_color: Floats | None = None
    metallic: float = 0
    roughness: float = 0.6
    emissive: tuple[float, ...] = (0, 0, 0)
    textures: dict[int, NDArray[np.uint8]] = field(default_factory=dict)  # By gnr_slot.
    alpha_mode: int | None = None
    alpha_cutoff: float = 0.5
    double_sided: bool = True
    unlit: bool = False
    name: str | None = None


@dataclass(eq=False)
class Mesh:
    """Its positions count from `origin`, so that 32 bits hold them well at any place."""

    origin: NDArray[np.float64]
    positions: Floats
    indices: NDArray[np.uint32] | None
    normals: Floats | None
    colors: Floats | None
    uvs: Floats | None


def encode_name(name: object) -> bytes | None:
    if name is not None and not isinstance(name, str):
        raise TypeError(f"name must be a string or None, not {type(name).__name__}")
    if name and "\0" in name:
        raise UsageError("name cannot hold a null character")
    return name.encode(errors="backslashreplace") if name else None


def _take_faces(faces: object, vertex_count: int) -> NDArray[np.uint32]:
    if faces is None:
        if vertex_count % 3:
            raise UsageError(f"without faces, there must be 3 vertices for each triangle, not {vertex_count}")
        faces = np.arange(vertex_count).reshape(-1, 3)
    numbers = as_array(faces, "faces", np.float64, ("F", 3))
    if not len(numbers):
        raise UsageError("faces is empty, but a mesh needs a triangle")
    is_wrong = (numbers < 0) | (numbers >= vertex_count) | (numbers != np.floor(numbers))
    if is_wrong.any():
        row = int(np.argmax(is_wrong.any(axis=1)))
        found = ", ".join(f"{number:.12g}" for number in numbers[row])
        raise UsageError(f"faces[{row}] is ({found}), but must be whole numbers from 0 to {vertex_count - 1}")
    return numbers.astype(np.uint32)


def _choose_origin(points: NDArray[np.float64], faces: NDArray[np.uint32]) -> NDArray[np.float64]:
    """Medians keep a stray vertex from drawing the origin away from the rest."""
    corners = points[faces[:: len(faces) // _SAMPLED_CORNERS + 1].ravel()]
    middle: NDArray[np.float64] = np.median(corners, axis=0)
    size = np.quantile(np.abs(corners - middle).max(axis=1), 0.6)
    return middle if np.abs(middle).max() > _FAR * size else np.zeros(3)


def _area_vectors(positions: Floats, faces: NDArray[np.uint32]) -> NDArray[np.float64]:
    a, b, c = (positions[faces[:, corner]].astype(np.float64) for corner in range(3))
    return np.cross(b - a, c - a)


def _take_normals(normals: object, positions: Floats, faces: NDArray[np.uint32]) -> Floats:
    """A back face's normals are reversed, so this also turns each face that is wound against them."""
    areas = _area_vectors(positions, faces)
    if not isinstance(normals, str):
        vectors = as_array(normals, "normals", np.float64, (len(positions), 3))
    elif normals == "smooth":
        corners = faces.ravel().astype(np.intp)
        vectors = np.stack([np.bincount(corners, axis.repeat(3), len(positions)) for axis in areas.T], axis=1)
    else:
        raise UsageError(f"normals must be an array, 'smooth' or None, not {normals!r}")
    vectors = vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), np.finfo(float).tiny)
    is_reversed = np.einsum("ij,ij->i", areas, vectors[faces].sum(axis=1)) < 0
    faces[is_reversed] = faces[is_reversed, ::-1]
    return vectors.astype(np.float32)


def _take_uvs(uvs: Any, vertex_count: int, face_count: int, runs_up: bool) -> Floats:
    is_per_corner = np.asarray(uvs, object if isinstance(uvs, list | tuple) else None).ndim == 3
    pairs = as_array(uvs, "uvs", np.float64, (face_count, 3, 2) if is_per_corner else (vertex_count, 2))
    return (pairs * (1, -1) + (0, 1) if runs_up else pairs).astype(np.float32)


def take_mesh(
    vertices: object,
    faces: object,
    *,
    normals: object = None,
    vertex_colors: Floats | None = None,
    face_colors: Floats | None = None,
    uvs: object = None,
    v_runs_up: bool = True,
) -> Mesh:
    """The colours are linear RGBA already."""
    points = as_array(vertices, "vertices", np.float64, ("V", 3))
    if (farthest := np.abs(points).max(initial=0)) > _c.GNR_MAX_COORDINATE:
        raise UsageError(f"vertices reach {farthest:g}, but must be within {_c.GNR_MAX_COORDINATE:g} of 0")
    corners = _take_faces(faces, len(points))
    if vertex_colors is not None and len(vertex_colors) != len(points):
        hint = "; face_colors= takes one for each face" * (len(vertex_colors) == len(corners))
        raise UsageError(f"there are {len(vertex_colors)} colors, but {len(points)} vertices{hint}")
    if face_colors is not None and face_colors.shape != (len(corners), 4):
        raise UsageError(f"face_colors must have a row for each of the {len(corners)} faces")
    origin = _choose_origin(points, corners)
    positions, wound = (points - origin).astype(np.float32), corners.copy()
    unit_normals = None if normals is None else _take_normals(normals, positions, wound)
    pairs = None if uvs is None else _take_uvs(uvs, len(points), len(corners), v_runs_up)
    if face_colors is None and (pairs is None or pairs.ndim == 2):
        return Mesh(origin, positions, wound, unit_normals, vertex_colors, pairs)

    # What belongs to a face or to a corner needs vertices that no other face shares.
    def spread(values: Floats | None) -> Floats | None:
        return None if values is None else values[wound.ravel()]

    if pairs is not None and pairs.ndim == 3:
        pairs = np.where((wound == corners).all(axis=1)[:, None, None], pairs, pairs[:, ::-1]).reshape(-1, 2)
    else:
        pairs = spread(pairs)
    colors = spread(vertex_colors) if face_colors is None else face_colors.repeat(3, axis=0)
    return Mesh(origin, positions[wound.ravel()], None, spread(unit_normals), colors, pairs)


def choose_alpha_mode(material: Material, mesh: Mesh) -> int:
    """A texture that is only clear or solid is a cut-out, which has depth and ids like any other surface."""
    if material.alpha_mode is not None:
        return material.alpha_mode
    if any(
        colors is not None and (colors[..., 3] < 1).any() for colors in (material.base_color, mesh.colors)
    ):
        return _c.GNR_ALPHA_BLEND
    texture = material.textures.get(_c.GNR_SLOT_BASE_COLOR)
    if texture is None or texture[..., 3].min() == 255:
        return _c.GNR_ALPHA_OPAQUE
    return _c.GNR_ALPHA_BLEND if (texture[..., 3] % 255).any() else _c.GNR_ALPHA_MASK


def add_mesh(handle: int, mesh: Mesh, material: Material) -> int:
    arrays = {
        name: np.ascontiguousarray(array)
        for name in ("positions", "indices", "normals", "colors", "uvs")
        if (array := getattr(mesh, name)) is not None
    }
    desc, index = (
        _c.gnr_mesh_desc(**{name: array.ctypes.data for name, array in arrays.items()}),
        ctypes.c_uint32(),
    )
    desc.vertex_count = len(mesh.positions)
    desc.triangle_count = len(mesh.positions) // 3 if mesh.indices is None else len(mesh.indices)
    desc.makes_tangents = _c.GNR_SLOT_NORMAL in material.textures and mesh.normals is not None
    _c.gnr_add_mesh(handle, desc, ctypes.byref(index))
    return index.value


def add_material(handle: int, material: Material, alpha_mode: int, is_colored: bool) -> int:
    """With no colour of any kind, it has the library's light grey."""
    desc, index = (
        _c.gnr_material_desc(alpha_mode=alpha_mode, name=encode_name(material.name)),
        ctypes.c_uint32(),
    )
    for name in "metallic", "roughness", "alpha_cutoff", "double_sided", "unlit":
        setattr(desc, name, getattr(material, name))
    desc.emissive[:] = list(material.emissive)
    if material.base_color is not None:
        desc.base_color[:] = material.base_color.tolist()
    elif is_colored or _c.GNR_SLOT_BASE_COLOR in material.textures:
        desc.base_color[:] = [1, 1, 1, 1]
    _c.gnr_add_material(handle, desc, ctypes.byref(index))
    for slot, texels in material.textures.items():
        height, width = texels.shape[:2]
        texture = _c.gnr_texture_desc(slot=slot, texels=texels.ctypes.data, width=width, height=height)
        _c.gnr_set_texture(handle, index.value, texture)
    return index.value
