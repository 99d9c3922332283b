"""The handles by which a scene's objects and instances are moved, copied and removed."""

from __future__ import annotations

import contextlib
import ctypes
from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _c
from ._arrays import as_array
from ._inventory import IDENTITY, InstanceRecord, ObjectRecord, matrix_of, store_matrix
from ._meshes import Matrix, encode_name
from .errors import UsageError

if TYPE_CHECKING:
    from ._editing import Editable


def take_pose(value: Any) -> Matrix:
    has_three_rows = np.asarray(value, object).shape == (3, 4)
    rows = as_array(value, "pose", np.float64, (3 if has_three_rows else 4, 4))
    if len(rows) == 4 and not np.allclose(rows[3], IDENTITY[3], rtol=0, atol=1e-6):
        raise UsageError(
            f"pose has the last row {rows[3].tolist()}, but it must be 0, 0, 0, 1; is it transposed?"
        )
    if np.abs(rows).max() > _c.GNR_MAX_COORDINATE:
        raise UsageError(
            f"pose holds {np.abs(rows).max():g}, but must be within {_c.GNR_MAX_COORDINATE:g} of 0"
        )
    return np.vstack([rows[:3], IDENTITY[3]])


class _Frozen(np.ndarray[Any, np.dtype[np.float64]]):
    """A read-only array for which `+=` and the like make a new one, as for a tuple."""

    def __array_ufunc__(self, ufunc: Any, method: str, *inputs: Any, **keywords: Any) -> Any:
        def plain(value: Any) -> Any:
            return np.asarray(value) if isinstance(value, _Frozen) else value

        out = keywords.pop("out", ())
        if out and not (out[0] is inputs[0] is self and not self.flags.writeable):
            keywords["out"] = tuple(map(plain, out))
        return getattr(ufunc, method)(*map(plain, inputs), **keywords)

    def __repr__(self) -> str:
        return repr(np.asarray(self))


def frozen(array: ArrayLike) -> NDArray[np.float64]:
    """Changing an element of a copy would seem to work, and do nothing."""
    result = np.array(array, np.float64).view(_Frozen)
    result.flags.writeable = False
    return result


FROM_Z_UP = frozen([[1, 0, 0, 0], [0, 0, 1, 0], [0, -1, 0, 0], [0, 0, 0, 1]])
"""The pose that stands data with +Z up in a scene, which has +Y up. Its +Y becomes north."""


def _describe(handle: int, record: InstanceRecord) -> _c.gnr_instance_desc:
    desc = _c.gnr_instance_desc()
    _c.gnr_get_instance(handle, record.number, desc)
    return desc


def _pose_of(handle: int, record: InstanceRecord) -> Matrix:
    """An offset only translates, so this is how it is undone."""
    pose: Matrix = matrix_of(_describe(handle, record)) @ (2 * IDENTITY - record.offset)
    return pose


def _within(frame: Matrix, pose: Matrix) -> Matrix:
    if np.array_equal(frame, pose):
        return IDENTITY
    relative = IDENTITY.copy()
    relative[:3] = np.linalg.pinv(frame[:3, :3]) @ (pose[:3] - np.outer(frame[:3, 3], IDENTITY[3]))
    return relative


class _Placed(ABC):
    """Two handles are equal if they stand for the same thing."""

    __slots__ = ("_scene",)
    _scene: Editable
    _record: Any

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Placed) and self._record is other._record

    def __hash__(self) -> int:
        return id(self._record)

    def __repr__(self) -> str:
        state = f"{self.id} {self.name!r}" if self._members() else "removed"
        return f"<gnomon.{type(self).__name__} {state}>"

    @abstractmethod
    def _members(self) -> list[InstanceRecord]:
        """Gives none once it is removed."""

    @abstractmethod
    def _frame(self, handle: int) -> tuple[Matrix, list[Matrix]]:
        """Gives its pose, and those of its members within it."""

    @abstractmethod
    def _note_move(self, handle: int, pose: Matrix, relatives: list[Matrix]) -> None: ...

    @contextlib.contextmanager
    def _locked(self) -> Iterator[int]:
        with self._scene._locked() as handle:
            if not self._members():
                raise UsageError(f"the {type(self).__name__.lower()} has been removed")
            yield handle

    @property
    def id(self) -> int:
        """Its value in the output `ids`, or `instance_ids` for an Instance."""
        with self._locked():
            return int(self._record.number) + 1

    @property
    def name(self) -> str | None:
        with self._locked():
            return self._members()[0].name

    @property
    def pose(self) -> NDArray[np.float64]:
        """The 4 x 4 matrix that takes its vertices, as columns, into the world. Once set, no animation moves it."""
        with self._locked() as handle:
            return frozen(self._frame(handle)[0])

    @pose.setter
    def pose(self, value: ArrayLike) -> None:
        pose = take_pose(value)
        with self._locked() as handle:
            relatives = self._frame(handle)[1]
            # A skinned member refuses to move, and the others then go back.
            with contextlib.ExitStack() as undo:
                for member, relative in zip(self._members(), relatives, strict=True):
                    desc = _describe(handle, member)
                    before = _c.gnr_instance_desc.from_buffer_copy(desc)
                    store_matrix(desc.world_from_object, pose @ relative @ member.offset)
                    _c.gnr_set_instance(handle, member.number, desc)
                    undo.callback(_c.gnr_set_instance, handle, member.number, before)
                undo.pop_all()
            self._note_move(handle, pose, relatives)

    @property
    def position(self) -> NDArray[np.float64]:
        """The translation of its pose."""
        return self.pose[:3, 3]

    @position.setter
    def position(self, value: ArrayLike) -> None:
        with self._locked():
            pose = self.pose.copy()
            pose[:3, 3] = as_array(value, "position", np.float64, (3,))
            self.pose = pose

    @property
    def casts_shadow(self) -> bool:
        with self._locked() as handle:
            return any(_describe(handle, member).casts_shadow for member in self._members())

    @casts_shadow.setter
    def casts_shadow(self, value: bool) -> None:
        with self._locked() as handle:
            for member in self._members():
                desc = _describe(handle, member)
                desc.casts_shadow = bool(value)
                _c.gnr_set_instance(handle, member.number, desc)

    def copy(self, pose: ArrayLike | None = None, *, name: str | None = None) -> Object:
        """Adds a new object that shares its meshes and materials. By default it has the same pose and name."""
        label, inventory, number = encode_name(name), self._scene._inventory, ctypes.c_uint32()
        with self._locked() as handle:
            own_pose, relatives = self._frame(handle)
            placed = own_pose if pose is None else take_pose(pose)
            copies: list[InstanceRecord] = []
            self._scene._id_names.clear()
            try:
                for member, relative in zip(self._members(), relatives, strict=True):
                    desc = _describe(handle, member)
                    desc.name, desc.object = (
                        label or desc.name,
                        copies[0].owner.number if copies else _c.GNR_NONE,
                    )
                    store_matrix(desc.world_from_object, placed @ relative @ member.offset)
                    _c.gnr_copy_instance(handle, member.number, desc, ctypes.byref(number))
                    copies.append(inventory.enter(handle, number.value, member.offset, relative))
            except BaseException:
                if copies:
                    inventory.remove(handle, copies)
                raise
            copies[0].owner.pose = placed
            return Object(self._scene, copies[0].owner)

    def remove(self) -> None:
        """Takes it out of the scene. The others keep their ids, and a later one may be given this one's."""
        with self._locked() as handle:
            self._scene._id_names.clear()
            self._scene._inventory.remove(handle, self._members())


class Object(_Placed):
    """One thing in the output `ids`: a node of a file, or what one call has added. The Scene gives these out."""

    __slots__ = ("_record",)
    _record: ObjectRecord

    def __init__(self, scene: Editable, record: ObjectRecord) -> None:
        self._scene, self._record = scene, record

    @property
    def instances(self) -> list[Instance]:
        with self._locked():
            return [Instance(self._scene, member) for member in self._members()]

    def _members(self) -> list[InstanceRecord]:
        return self._record.members

    def _frame(self, handle: int) -> tuple[Matrix, list[Matrix]]:
        if self._record.pose is not None:
            return self._record.pose, [member.relative for member in self._members()]
        poses = [_pose_of(handle, member) for member in self._members()]
        return poses[0], [_within(poses[0], pose) for pose in poses]

    def _note_move(self, handle: int, pose: Matrix, relatives: list[Matrix]) -> None:
        self._record.pose = pose
        for member, relative in zip(self._members(), relatives, strict=True):
            member.relative = relative


class Instance(_Placed):
    """One mesh with one material, within an object. It is one thing in the output `instance_ids`."""

    __slots__ = ("_record",)
    _record: InstanceRecord

    def __init__(self, scene: Editable, record: InstanceRecord) -> None:
        self._scene, self._record = scene, record

    @property
    def object(self) -> Object:
        with self._locked():
            return Object(self._scene, self._record.owner)

    @property
    def material_id(self) -> int:
        """Its value in the output `material_ids`."""
        with self._locked() as handle:
            return _describe(handle, self._record).material + 1

    def _members(self) -> list[InstanceRecord]:
        return [] if self._record.is_removed else [self._record]

    def _frame(self, handle: int) -> tuple[Matrix, list[Matrix]]:
        return _pose_of(handle, self._record), [IDENTITY]

    def _note_move(self, handle: int, pose: Matrix, relatives: list[Matrix]) -> None:
        if (frame := self._record.owner.pose) is not None:
            self._record.relative = _within(frame, pose)
