"""What Python knows of a scene's objects and lights. None of it refers to the Scene, so that is freed at once."""

from __future__ import annotations

import contextlib
import ctypes
import itertools
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from . import _c
from ._meshes import Matrix
from .errors import Error, decode

IDENTITY = np.eye(4)


@dataclass(eq=False)
class ObjectRecord:
    number: int
    pose: Matrix | None = None  # A file's object has its first instance's, until it is moved.
    members: list[InstanceRecord] = field(default_factory=list)  # It is removed once it has none.


@dataclass(eq=False)
class InstanceRecord:
    number: int
    name: str | None
    owner: ObjectRecord
    offset: Matrix  # Takes the library's vertices to the user's.
    relative: Matrix  # Its pose within its object, once that has a pose.
    is_removed: bool = False


@dataclass(eq=False)
class LightRecord:
    number: int
    is_removed: bool = False


def matrix_of(desc: _c.gnr_instance_desc) -> Matrix:
    return np.vstack([np.frombuffer(bytes(desc.world_from_object)).reshape(3, 4), IDENTITY[3]])


def store_matrix(rows: ctypes.Array[ctypes.Array[ctypes.c_double]], matrix: Matrix) -> None:
    ctypes.memmove(rows, matrix[:3].tobytes(), ctypes.sizeof(rows))


def get_info(handle: int) -> _c.gnr_scene_info:
    info = _c.gnr_scene_info()
    _c.gnr_get_scene_info(handle, info)
    return info


class Inventory:
    """A file's own instances and lights are listed only once they are asked for."""

    def __init__(self) -> None:
        self.instances: dict[int, InstanceRecord] = {}
        self.objects: dict[int, ObjectRecord] = {}
        self._lights: dict[int, LightRecord] = {}  # By their tags.
        self._tags = itertools.count(1)
        self._is_listed = False
        self._released: set[tuple[int, int]] = set()

    def enter(
        self, handle: int, number: int, offset: Matrix = IDENTITY, relative: Matrix = IDENTITY
    ) -> InstanceRecord:
        desc = _c.gnr_instance_desc()
        _c.gnr_get_instance(handle, number, desc)
        owner = self.objects.setdefault(desc.object, ObjectRecord(desc.object))
        record = self.instances[number] = InstanceRecord(
            number, decode(desc.name) or None, owner, offset, relative
        )
        owner.members.append(record)
        return record

    def list_instances(self, handle: int) -> None:
        for number in range(0 if self._is_listed else get_info(handle).instance_count):
            # The library refuses a number that has been removed.
            if number not in self.instances:
                with contextlib.suppress(Error):
                    self.enter(handle, number)
        self._is_listed = True

    def remove(self, handle: int, records: list[InstanceRecord]) -> None:
        """They are all of one object."""
        owner, desc = records[0].owner, _c.gnr_instance_desc()
        for record in records:
            _c.gnr_get_instance(handle, record.number, desc)
            _c.gnr_remove_instance(handle, record.number)
            record.is_removed = True
            del self.instances[record.number]
            self._released.add((desc.mesh, desc.material))
        owner.members = [member for member in owner.members if not member.is_removed]
        if not owner.members:
            del self.objects[owner.number]

    def free_unused(self, handle: int) -> None:
        """This makes the renderers upload the scene again, so it waits until a new mesh does that anyway."""
        while self._released:
            for remove, number in zip(
                (_c.gnr_remove_mesh, _c.gnr_remove_material), self._released.pop(), strict=True
            ):
                # The library refuses one that is still in use.
                with contextlib.suppress(Error):
                    remove(handle, number)

    def add_light(self, handle: int, desc: _c.gnr_light_desc) -> LightRecord:
        desc.tag, number = next(self._tags), ctypes.c_uint32()
        _c.gnr_add_light(handle, desc, ctypes.byref(number))
        self._lights[desc.tag] = LightRecord(number.value)
        return self._lights[desc.tag]

    def remove_light(self, handle: int, desc: _c.gnr_light_desc) -> None:
        record = self._lights.pop(desc.tag)
        record.is_removed = True
        _c.gnr_remove_light(handle, record.number)

    def _read_lights(self, handle: int) -> Iterator[tuple[int, _c.gnr_light_desc]]:
        desc = _c.gnr_light_desc()
        for number in range(get_info(handle).light_count):
            try:
                _c.gnr_get_light(handle, number, desc)
            except Error:
                continue
            yield number, desc

    def list_lights(self, handle: int) -> list[LightRecord]:
        records = []
        for number, desc in self._read_lights(handle):
            if not desc.tag:
                desc.tag = next(self._tags)
                _c.gnr_set_light(handle, number, desc)
            records.append(self._lights.setdefault(desc.tag, LightRecord(number)))
        return records

    def follow_staging(self, handle: int) -> None:
        """Staging may add a ground, and may replace lights and renumber the rest."""
        self._is_listed = False
        numbers = {desc.tag: number for number, desc in self._read_lights(handle)} if self._lights else {}
        for tag, record in list(self._lights.items()):
            if tag in numbers:
                record.number = numbers[tag]
            else:
                self._lights.pop(tag).is_removed = True
