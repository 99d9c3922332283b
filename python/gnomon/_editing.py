"""The methods of a Scene that add things to it and find them."""

from __future__ import annotations

import ctypes
import functools
import math
import os
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from . import _c, _calls, _meshes, _trimesh
from ._arrays import as_array
from ._base import SceneBase
from ._calls import Stop
from ._colors import take_colors, take_texture
from ._inventory import IDENTITY, InstanceRecord, Inventory, get_info, matrix_of, store_matrix
from ._keywords import LoadKeywords
from ._meshes import Material, Matrix, Mesh, encode_name, take_mesh
from ._options import Options
from ._spelling import spell_source
from ._trimesh import Node
from .errors import Error, UsageError
from .lights import KINDS, Kind, Light, write_fields
from .objects import Instance, Object, take_pose

if TYPE_CHECKING:
    from typing_extensions import Unpack


def _take_share(value: object, name: str) -> float:
    if not 0 <= (share := float(as_array(value, name, np.float64, ()))) <= 1:
        raise UsageError(f"{name} is {share:g}, but must be from 0 to 1")
    return share


class _Builder:
    """Adds nodes to a scene, and each of their meshes and materials once."""

    def __init__(self, handle: int, inventory: Inventory) -> None:
        self._handle, self._inventory = handle, inventory
        self._meshes: dict[Mesh, int] = {}
        self._materials: dict[tuple[Material, int, bool], int] = {}
        self._choose_alpha_mode = functools.cache(_meshes.choose_alpha_mode)
        inventory.free_unused(handle)

    def _describe(self, mesh: Mesh, material: Material) -> _c.gnr_instance_desc:
        if mesh not in self._meshes:
            self._meshes[mesh] = _meshes.add_mesh(self._handle, mesh, material)
        key = material, self._choose_alpha_mode(material, mesh), mesh.colors is not None
        if key not in self._materials:
            self._materials[key] = _meshes.add_material(self._handle, *key)
        return _c.gnr_instance_desc(mesh=self._meshes[mesh], material=self._materials[key])

    def add_object(self, nodes: list[Node], pose: Matrix, name: bytes | None) -> InstanceRecord:
        records: list[InstanceRecord] = []
        for node in nodes:
            for mesh, material in node.parts:
                desc, number, offset = self._describe(mesh, material), ctypes.c_uint32(), IDENTITY.copy()
                offset[:3, 3] = mesh.origin
                desc.name = name or encode_name(node.name)
                desc.object = records[0].owner.number if records else _c.GNR_NONE
                store_matrix(desc.world_from_object, pose @ node.pose @ offset)
                _c.gnr_add_instance(self._handle, desc, ctypes.byref(number))
                records.append(self._inventory.enter(self._handle, number.value, offset, node.pose))
        records[0].owner.pose = pose
        return records[0]


class Editable(SceneBase):
    @functools.cached_property
    def _inventory(self) -> Inventory:
        return Inventory()

    def _add_source(self, source: object) -> None:
        nodes = _trimesh.read(source)

        def work(handle: int, stop: Stop) -> None:
            builder = _Builder(handle, self._inventory)
            for node in nodes:
                stop.check()
                builder.add_object([node._replace(pose=IDENTITY)], node.pose, None)

        self._run(work)

    def _follow_staging(self, handle: int) -> None:
        self._inventory.follow_staging(handle)

    def _add_nodes(self, nodes: list[Node], pose: ArrayLike | None, name: str | None) -> Object:
        placed, label = IDENTITY if pose is None else take_pose(pose), encode_name(name)

        def work(handle: int, _: Stop) -> Object:
            self._id_names.clear()
            return Object(self, _Builder(handle, self._inventory).add_object(nodes, placed, label).owner)

        return self._run(work)

    def add_mesh(
        self,
        vertices: ArrayLike,
        faces: ArrayLike | None = None,
        *,
        colors: ArrayLike | None = None,
        face_colors: ArrayLike | None = None,
        normals: ArrayLike | Literal["smooth"] | None = None,
        uvs: ArrayLike | None = None,
        texture: object = None,
        uv_origin: Literal["bottom", "top"] = "bottom",
        color_space: Literal["srgb", "linear"] = "srgb",
        metallic: float = 0,
        roughness: float = 0.6,
        double_sided: bool = True,
        unlit: bool = False,
        pose: ArrayLike | None = None,
        name: str | None = None,
    ) -> Object:
        """Adds triangles as a new object. The arrays are copied, and may have any numeric type and layout.

        `vertices` is (V, 3) and `faces` is (F, 3). Without faces, the vertices are taken three at a time.
        `colors` is one RGB or RGBA colour, or one for each vertex, and `face_colors` has one for each face.
        Colours and texels are sRGB, as floats from 0 to 1 or integers from 0 to 255, and multiply each other.
        `normals` is (V, 3) or "smooth", and without it the faces are flat.
        `uvs` is (V, 2) or (F, 3, 2). v runs up from the texture's bottom row, as in trimesh, OBJ and OpenGL.
        """
        if (
            hasattr(vertices, "faces")
            or hasattr(vertices, "geometry")
            or isinstance(vertices, str | os.PathLike)
        ):
            raise TypeError("vertices must be numbers; add_model() takes a file or a trimesh object")
        if uv_origin not in ("bottom", "top"):
            raise UsageError(f"uv_origin must be 'bottom' or 'top', not {uv_origin!r}")
        if color_space not in ("srgb", "linear"):
            raise UsageError(f"color_space must be 'srgb' or 'linear', not {color_space!r}")
        if texture is not None and uvs is None:
            raise UsageError("texture needs uvs")
        if colors is not None and face_colors is not None:
            raise UsageError("colors cannot go with face_colors")
        is_linear = color_space == "linear"
        material = Material(double_sided=bool(double_sided), unlit=bool(unlit), name=name)
        material.metallic, material.roughness = (
            _take_share(metallic, "metallic"),
            _take_share(roughness, "roughness"),
        )
        if texture is not None:
            material.textures[_c.GNR_SLOT_BASE_COLOR] = take_texture(texture, "texture", is_linear=is_linear)
        of_vertices = None if colors is None else take_colors(colors, "colors", is_linear=is_linear)
        if of_vertices is not None and of_vertices.ndim == 1:
            material.base_color, of_vertices = of_vertices, None
        of_faces = (
            None if face_colors is None else take_colors(face_colors, "face_colors", is_linear=is_linear)
        )
        mesh = take_mesh(
            vertices,
            faces,
            normals=normals,
            vertex_colors=of_vertices,
            face_colors=of_faces,
            uvs=uvs,
            v_runs_up=uv_origin == "bottom",
        )
        return self._add_nodes([Node(None, IDENTITY, [(mesh, material)])], pose, name)

    def add_model(
        self,
        source: object,
        pose: ArrayLike | None = None,
        *,
        name: str | None = None,
        **options: Unpack[LoadKeywords],
    ) -> Object:
        """Adds a file or a trimesh object as one new object, at rest and without its lights and cameras.

        The keywords, such as `variant` and `hide`, are for a file.
        """
        is_file = isinstance(source, str | os.PathLike)
        for keyword in options:
            if not is_file or keyword not in LoadKeywords.__annotations__:
                raise TypeError(
                    f"add_model() takes no {keyword}={'' if is_file else ' for a trimesh object'}"
                )
        if not is_file:
            return self._add_nodes(_trimesh.read(source), pose, name)
        parsed = Options(options, sources=[spell_source(source)], is_partial=True)
        placed, desc = (
            IDENTITY if pose is None else take_pose(pose),
            _c.gnr_model_desc(name=encode_name(name)),
        )

        def work(handle: int, _: Stop) -> Object:
            return self._add_file(handle, parsed, desc, placed, spell_source(source))

        return self._run(work)

    def _add_file(
        self, handle: int, options: Options, desc: _c.gnr_model_desc, pose: Matrix, path: str
    ) -> Object:
        self._inventory.free_unused(handle)
        self._id_names.clear()
        other, instance, relatives = (
            _c.gnp_load(options.address, _c.GNR_NONE, _calls.hear),
            _c.gnr_instance_desc(),
            [],
        )
        for number in range(get_info(other).instance_count):
            _c.gnr_get_instance(other, number, instance)
            relatives.append(matrix_of(instance))
        numbers = (ctypes.c_uint32 * len(relatives))()
        store_matrix(desc.world_from_model, pose)
        _c.gnr_add_model(handle, other, desc, numbers)
        records = [
            self._inventory.enter(handle, number, IDENTITY, relative)
            for number, relative in zip(numbers, relatives, strict=True)
            if number != _c.GNR_NONE
        ]
        if not records:
            raise Error(f"{path}: nothing to add: it shows no mesh")
        records[0].owner.pose = pose
        return Object(self, records[0].owner)

    def _suit_intensity(self, handle: int, desc: _c.gnr_light_desc) -> float:
        """Gives the intensity that shows a white surface in the middle of the model as white."""
        key, box = _c.gnr_light_desc().intensity, np.empty((2, 3))
        if self._is_staged:
            staged = _c.gnr_stage_info()
            _c.gnr_get_stage_info(handle, staged)
            key, box[:] = math.pi * 1.2 * 2**staged.exposure, [list(staged.low), list(staged.high)]
        elif desc.kind != _c.GNR_LIGHT_SUN:
            _c.gnr_measure_bounds(handle, box[0].ctypes.data, box[1].ctypes.data)
        if desc.kind == _c.GNR_LIGHT_SUN or not (box[0] <= box[1]).all():
            return key
        return key * max(math.dist(desc.position, box.mean(axis=0)), math.dist(*box) / 4) ** 2

    def add_light(
        self,
        kind: Kind,
        *,
        position: ArrayLike | None = None,
        direction: ArrayLike | None = None,
        color: ArrayLike | None = None,
        intensity: float | None = None,
        range: float | None = None,
        radius: float | None = None,
        angle: float | None = None,
        cone: tuple[float, float] | None = None,
        casts_shadow: bool = True,
        name: str | None = None,
    ) -> Light:
        """Adds a "sun", "point" or "spot" light. A scene that has a light at its first render gets no sun.

        `direction` is the way that it shines, by default down. `color` is sRGB, and `intensity` is in lux for a
        sun and otherwise in candela. By default it lights the model about as much as the scene is exposed for.
        A lamp's `radius` and a sun's `angle`, its diameter in degrees, soften its shadows. `cone` holds the angles
        from a spot light's axis, in degrees, at which it starts to fade and at which it ends.
        """
        if not isinstance(kind, str) or kind not in KINDS:
            raise UsageError(f"kind must be 'sun', 'point' or 'spot', not {kind!r}")
        if kind != "sun" and position is None:
            raise UsageError(f"a {kind} light needs a position")
        fields: dict[str, Any] = {
            "position": position,
            "direction": direction,
            "color": color,
            "intensity": intensity,
        }
        fields.update(range=range, radius=radius, angle=angle, cone=cone, casts_shadow=casts_shadow)
        desc = _c.gnr_light_desc(kind=KINDS[kind], name=encode_name(name))
        write_fields(desc, {field: value for field, value in fields.items() if value is not None})
        with self._locked() as handle:
            if intensity is None:
                desc.intensity = self._suit_intensity(handle, desc)
            return Light(self, self._inventory.add_light(handle, desc))

    def meter(self) -> None:
        """Chooses the exposure again, as the first render did, for the lights and objects that are there now."""
        self._run(lambda handle, _: _c.gnr_meter_scene(handle) if self._is_staged else None)

    @property
    def objects(self) -> list[Object]:
        """In the order of their ids. Once the first render has added a ground, it is one of them."""
        with self._locked() as handle:
            self._inventory.list_instances(handle)
            return [Object(self, record) for _, record in sorted(self._inventory.objects.items())]

    @property
    def instances(self) -> list[Instance]:
        with self._locked() as handle:
            self._inventory.list_instances(handle)
            return [Instance(self, record) for _, record in sorted(self._inventory.instances.items())]

    @property
    def lights(self) -> list[Light]:
        """Once the first render has added a sun, it is one of them."""
        with self._locked() as handle:
            return [Light(self, record) for record in self._inventory.list_lights(handle)]

    def find_instances(self, name: str) -> list[Instance]:
        """Gives those that `hide=` would: of a node and all below it, of a mesh, or of a material.

        If none has the name exactly, letter case is ignored and * stands for any run of characters.
        """
        with self._locked() as handle:
            self._inventory.list_instances(handle)
            marks = np.zeros(get_info(handle).instance_count + 1, bool)
            _c.gnr_find_instances(handle, encode_name(name) or b"", marks.ctypes.data)
            return [
                Instance(self, self._inventory.instances[int(number)]) for number in np.flatnonzero(marks)
            ]

    def find_objects(self, name: str) -> list[Object]:
        """Gives the objects of `find_instances`."""
        with self._locked():
            return sorted(
                {instance.object for instance in self.find_instances(name)}, key=lambda each: each.id
            )

    def find_object(self, name: str) -> Object:
        """Does the same for a name that stands for one object. An object's own name comes before any other."""
        with self._locked():
            found = self.find_objects(name)
            found = [each for each in found if each.name == name] or found
        if len(found) > 1:
            raise UsageError(f"'{name}' stands for {len(found)} objects; find_objects() gives them all")
        return found[0]

    def find_light(self, name: str) -> Light:
        with self._locked():
            named = [(light.name, light) for light in self.lights]
        if len(found := [light for own, light in named if own == name]) != 1:
            known = ", ".join(repr(own) for own in dict.fromkeys(own for own, _ in named) if own) or "none"
            raise UsageError(f"{len(found) or 'no'} lights are named {name!r}; the names are {known:.300}")
        return found[0]
