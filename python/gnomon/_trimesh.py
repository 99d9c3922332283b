"""Reads trimesh's meshes and scenes by their attributes, without importing it.

Its own export to glTF would round the vertices to 32 bits and blur the colours of faces.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from . import _c
from ._colors import take_colors, take_texture
from ._meshes import Material, Matrix, Mesh, take_mesh
from .errors import UsageError

_SLOTS = {
    "baseColorTexture": _c.GNR_SLOT_BASE_COLOR,
    "metallicRoughnessTexture": _c.GNR_SLOT_METALLIC_ROUGHNESS,
    "normalTexture": _c.GNR_SLOT_NORMAL,
    "occlusionTexture": _c.GNR_SLOT_OCCLUSION,
    "emissiveTexture": _c.GNR_SLOT_EMISSIVE,
}
_ALPHA_MODES = {"MASK": _c.GNR_ALPHA_MASK, "BLEND": _c.GNR_ALPHA_BLEND}


class Node(NamedTuple):
    """Nodes that show the same geometry share their meshes and materials."""

    name: str | None
    pose: Matrix
    parts: list[tuple[Mesh, Material]]


def _pbr_material(source: Any, has_uvs: bool) -> Material:
    """It means what it would in glTF, so its factors are linear and what it leaves out has glTF's default."""

    def get(name: str, default: Any) -> Any:
        return default if (value := getattr(source, name, None)) is None else value

    images = {name: get(name, None) for name in _SLOTS if has_uvs}
    return Material(
        base_color=take_colors(get("baseColorFactor", (1, 1, 1)), "baseColorFactor", is_linear=True),
        metallic=float(np.clip(get("metallicFactor", 1), 0, 1)),
        roughness=float(np.clip(get("roughnessFactor", 1), 0, 1)),
        emissive=tuple(np.maximum(get("emissiveFactor", (0, 0, 0)), 0)),
        textures={
            _SLOTS[name]: take_texture(image, name) for name, image in images.items() if image is not None
        },
        alpha_mode=_ALPHA_MODES.get(get("alphaMode", ""), _c.GNR_ALPHA_OPAQUE),
        alpha_cutoff=get("alphaCutoff", 0.5),
    )


def _simple_material(source: Any, has_uvs: bool) -> Material:
    """An image replaces the diffuse colour, as in trimesh's viewer, since that is dark grey unless it was set."""
    material = Material(roughness=(2 / (max(source.glossiness, 0) + 2)) ** 0.25)
    if has_uvs and source.image is not None:
        material.textures[_c.GNR_SLOT_BASE_COLOR] = take_texture(source.image, "material.image")
    else:
        material.base_color = take_colors(source.diffuse, "material.diffuse")
    return material


def _colors(value: Any, name: str, is_linear: bool = False) -> Any:
    """Some programs save an alpha of 0 to mean none."""
    colors = take_colors(value, name, is_linear=is_linear)
    if not colors[..., 3].any():
        colors[..., 3] = 1
    return colors


class _Reader:
    def __init__(self) -> None:
        self._materials: dict[tuple[int, bool, bool], Material] = {}

    def _material(self, source: Any, has_uvs: bool, is_from_gltf: bool) -> Material:
        key = id(source), has_uvs, is_from_gltf
        if key not in self._materials:
            read = _pbr_material if hasattr(source, "baseColorFactor") else _simple_material
            material = self._materials[key] = Material() if source is None else read(source, has_uvs)
            # A file may count on hidden back faces, as a toon outline does. Elsewhere False is only the default.
            material.double_sided = not is_from_gltf or getattr(source, "doubleSided", True) is True
            material.name = _text(getattr(source, "name", None))
        return self._materials[key]

    def _faces_by_material(self, geometry: Any) -> Iterator[tuple[Any, Any]]:
        visual = getattr(geometry, "visual", None)
        material, choices = getattr(visual, "material", None), getattr(visual, "face_materials", None)
        if material is None or not hasattr(material, "materials"):
            yield geometry.faces, material
        elif choices is None:
            yield geometry.faces, next(iter(material), None)
        else:
            for choice in np.unique(choices):
                yield np.asarray(geometry.faces)[np.asarray(choices) == choice], material.get(int(choice))

    def parts(self, geometry: Any) -> list[tuple[Mesh, Material]]:
        if not hasattr(geometry, "faces"):
            raise TypeError(
                f"a {type(geometry).__name__} has no faces; to draw points or lines, export them as .glb and load that"
            )
        if not len(geometry.faces):
            return []
        visual = getattr(geometry, "visual", None)
        kind, uvs = getattr(visual, "kind", None), getattr(visual, "uv", None)
        attributes: dict[str, Any] = {}
        if kind in ("vertex", "face"):
            attributes[f"{kind}_colors"] = _colors(getattr(visual, f"{kind}_colors"), f"visual.{kind}_colors")
        elif "color" in (extras := getattr(visual, "vertex_attributes", {})):
            attributes["vertex_colors"] = _colors(extras["color"], "visual.vertex_attributes", is_linear=True)
        if uvs is not None and len(uvs):
            attributes["uvs"] = np.asarray(uvs)[:, :2]
        # Asking for normals makes them, and would round a box's edges.
        if "vertex_normals" in getattr(geometry, "_cache", ()):
            attributes["normals"] = np.nan_to_num(geometry.vertex_normals)
        is_from_gltf = "from_gltf_primitive" in getattr(geometry, "metadata", {})
        return [
            (
                take_mesh(geometry.vertices, faces, **attributes),
                self._material(material, "uvs" in attributes, is_from_gltf),
            )
            for faces, material in self._faces_by_material(geometry)
        ]


def _text(name: object) -> str | None:
    return None if name is None else str(name)


def read(source: Any) -> list[Node]:
    reader = _Reader()
    if hasattr(source, "graph") and hasattr(source, "geometry"):
        placed = [(node, *source.graph[node]) for node in source.graph.nodes_geometry]
        # trimesh may list a graph's nodes in another order in each process.
        placed.sort(key=lambda each: str(each[0]))
        order = {key: index for index, key in enumerate(source.geometry)}
        placed = sorted((each for each in placed if each[2] in order), key=lambda each: order[each[2]])
        parts = {key: reader.parts(source.geometry[key]) for key in dict.fromkeys(each[2] for each in placed)}
        nodes = [Node(_text(node), np.array(pose, np.float64), parts[key]) for node, pose, key in placed]
    elif hasattr(source, "vertices"):
        nodes = [Node(_text(getattr(source, "metadata", {}).get("name")), np.eye(4), reader.parts(source))]
    else:
        remedy = "; a Scene's add_model() takes each of several, and its add_mesh() takes arrays"
        raise TypeError(
            "source must be a path, a reference scene's name, or a Trimesh or Scene of trimesh, "
            f"not {type(source).__name__}{remedy * isinstance(source, list | tuple | np.ndarray)}"
        )
    if not (nodes := [node for node in nodes if node.parts]):
        raise UsageError(f"the {type(source).__name__} has no triangles")
    return nodes
