"""Draws the pictures that one call asks for, straight into NumPy's arrays."""

from __future__ import annotations

import ctypes
import difflib
import math
import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from . import _c, _merging, camera_lists
from ._arrays import check_fits
from ._base import SceneBase
from ._calls import Stop
from ._devices import use_device
from ._info import name_ids
from ._messages import flags_of
from ._options import Options
from ._spelling import is_list
from .camera import FLIP, Camera
from .errors import UsageError
from .results import Picture, Views

_POSES_AT_ONCE = 256  # Ctrl-C is heard between these.
_PLACING = ("camera", "cameras", "view", "views", "eye", "target", "fov", "margin", "ortho")


class Output(NamedTuple):
    word: str  # The command's.
    format: int
    channels: tuple[int, ...]
    dtype: np.dtype[Any]


def _find_output(word: object) -> Output:
    words = ["linear", *(own.replace("-", "_") for own in flags_of("render")["show"].words)]
    if not isinstance(word, str):
        raise TypeError(f"show= takes an output's word or a list of them, not {word!r}")
    if word not in words:
        hint = "".join(f"; did you mean '{near}'?" for near in difflib.get_close_matches(word, words, 1))
        raise UsageError(f"show= takes one of {', '.join(words)}, or a list of them, not '{word}'{hint}")
    if word == "picture":
        return Output(word, _c.GNR_FORMAT_SRGB8, (4,), np.dtype(np.uint8))
    channels = (4,) if word == "linear" else (3,) if word.endswith(("normals", "albedo")) else ()
    dtype = np.dtype(np.int32 if word.endswith("ids") else np.float32)
    return Output(
        "picture" if word == "linear" else word.replace("_", "-"), _c.GNR_FORMAT_VALUES, channels, dtype
    )


def take_cameras(value: object, keywords: dict[str, Any]) -> Camera | Sequence[Camera] | None:
    """Gives a call's own cameras, whether they come first or as a keyword, which is then removed."""
    for keyword in "camera", "cameras":
        found = keywords.get(keyword)
        if value is None and (isinstance(found, Camera) or is_list(found)):
            value = keywords.pop(keyword)
    if value is None:
        return None
    for keyword in (*_PLACING, *(() if keywords.get("turn_model") else ("turntable",))):
        if keywords.get(keyword) is not None:
            raise UsageError(f"{keyword}= cannot go with a Camera")
    if isinstance(value, Camera):
        return value
    if not isinstance(value, Iterable) or isinstance(value, str | bytes):
        raise TypeError(f"expected a Camera or a list of them, not {value!r:.200}")
    cameras = value if isinstance(value, Sequence) else list(value)
    for item in cameras if isinstance(cameras, list | tuple) else cameras[:1]:
        if not isinstance(item, Camera):
            raise TypeError(f"expected a Camera or a list of them, but the list holds {type(item).__name__}")
    return cameras


def _lists_pictures(keywords: Mapping[str, Any]) -> bool:
    """A list of one still gives a leading axis, so that a program's shapes do not depend on its data."""
    view: Any = keywords.get("view")
    return is_list(keywords.get("at")) or (is_list(view) and (isinstance(view[0], str) or is_list(view[0])))


class Job:
    """The pictures of one scene that a call asks for. They are in the order of views, and then of frames."""

    def __init__(
        self, name: str, keywords: dict[str, Any], cameras: Camera | Sequence[Camera] | None
    ) -> None:
        show = keywords.get("show", "picture")
        self.gives_mapping = is_list(show)
        self.outputs = {word: _find_output(word) for word in (show if self.gives_mapping else [show])}
        if not self.outputs:
            raise UsageError("show= lists no output")
        self.cameras = [cameras] if isinstance(cameras, Camera) else cameras
        self.options = Options({**keywords, "show": [o.word for o in self.outputs.values()]}, sources=[name])
        plan = self.options.plan
        self.size = plan.renderer.width, plan.renderer.height
        self.count = plan.view_count * plan.frame_count
        if self.cameras is not None and not isinstance(cameras, Camera):
            if plan.is_sequence and len(self.cameras) != self.count:
                raise UsageError(f"there are {self.count} frames, but {len(self.cameras)} cameras")
            self.count = len(self.cameras)
        self.has_axis = (
            plan.is_sequence or plan.view_count > 1 or _lists_pictures(keywords) or is_list(cameras)
        )
        if "poses" in keywords:
            _spare_inputs(keywords["poses"], name, keywords.get("cameras"))

    def write_poses(self, shot: int) -> None:
        path = self.options.keywords["poses"]
        assert isinstance(path, str | os.PathLike)
        if self.cameras is None:
            _c.gnp_write_poses(shot, self.options.address, os.fsencode(path))
        else:
            listed = [camera.resized(self.size) for camera in self.cameras]
            camera_lists.write_cameras(path, listed * self.count if len(listed) == 1 else listed)


def _spare_inputs(poses: str, *inputs: str | None) -> None:
    for path in filter(None, inputs):
        if os.path.exists(poses) and os.path.exists(path) and os.path.samefile(poses, path):
            raise UsageError(f"cannot write {poses}: it would replace {path}")


def plan_job(scene: SceneBase, cameras: object, keywords: Mapping[str, Any]) -> Job:
    call = dict(keywords)
    own = take_cameras(cameras, call)
    merged = scene._merge(call)
    return Job(scene._name, fit_to_cameras(merged, call, own), own)


def fit_to_cameras(
    merged: dict[str, Any], call: Mapping[str, Any], cameras: Camera | Sequence[Camera] | None
) -> dict[str, Any]:
    """A call's cameras give the size, unless it has one, and displace the scene's lists of views."""
    if cameras is None:
        return merged
    merged = {
        k: v for k, v in merged.items() if k in call or k not in ("view", "views", "cameras", "turntable")
    }
    if call.get("size") is None:
        merged["size"] = camera_lists.size_of(
            [cameras] if isinstance(cameras, Camera) else cameras
        ) or merged.get("size")
    return _merging.given(merged)


class Canvas:
    """Fresh arrays for `count` of a job's pictures, and the cameras that they are drawn with."""

    def __init__(self, job: Job, count: int, has_axis: bool) -> None:
        self.job = job
        width, height = job.size
        pixel_bytes = sum(math.prod(o.channels) * o.dtype.itemsize for o in job.outputs.values())
        check_fits(
            count * (width * height * pixel_bytes + ctypes.sizeof(_c.gnr_camera)),
            f"{count:,} views of {width} x {height}",
            "Scene.render_batches() draws them a few at a time",
        )
        shape = (count, height, width) if has_axis else (height, width)
        self.arrays: dict[str, NDArray[Any]] = {
            word: (Picture if word == "picture" else np.ndarray)((*shape, *o.channels), o.dtype)
            for word, o in job.outputs.items()
        }
        self.cameras = (_c.gnr_camera * count)()
        self.names: dict[str, tuple[str | None, ...]] = {}
        self.conventions = np.zeros(count, np.uint8)
        self.filled = 0

    def _camera_address(self, index: int) -> int:
        return ctypes.addressof(self.cameras) + index * ctypes.sizeof(_c.gnr_camera)

    def _pose(self, shot: int, first: int, count: int, stop: Stop) -> _c.gnr_frame_desc:
        """Poses the scene for a run of one view's frames, and notes their cameras."""
        options, frame = self.job.options, _c.gnr_frame_desc()
        view, number = divmod(first, options.plan.frame_count)
        for done in range(0, count, _POSES_AT_ONCE):
            stop.check()
            run = min(_POSES_AT_ONCE, count - done)
            start = _c.gnr_camera.from_address(self._camera_address(self.filled + done))
            _c.gnp_pose(
                shot, options.address, view, options.plan.first_frame + number + done, run, start, frame
            )
        return frame

    def _draw_run(self, renderer: int, frame: _c.gnr_frame_desc, count: int, stop: Stop) -> None:
        targets = (_c.gnr_target * len(self.arrays))()
        for target, output, array in zip(
            targets, self.job.outputs.values(), self.arrays.values(), strict=True
        ):
            view_bytes = array.nbytes // len(self.cameras)
            target.output, target.format = _c.gnp_find_output(output.word.encode()), output.format
            target.pixels, target.bytes = array.ctypes.data + self.filled * view_bytes, count * view_bytes
        views = _c.gnr_views_desc(camera_count=count, cameras=self._camera_address(self.filled))
        views.target_count, views.targets = len(targets), ctypes.addressof(targets)
        stop.watch(frame)
        _c.gnr_draw_views(renderer, views, frame)
        self.filled += count

    def _draw_runs(self, handle: int, shot: int, renderer: int, pictures: range, stop: Stop) -> None:
        plan, own = self.job.options.plan, self.job.cameras
        first = pictures.start
        while first < pictures.stop:
            if own is not None and not plan.is_sequence:
                count, frame = len(pictures), self._pose(shot, 0, 1, stop)
            else:
                left = min(pictures.stop - first, plan.frame_count - first % plan.frame_count)
                count = left if plan.moves_only_camera else 1
                frame = self._pose(shot, first, count, stop)
            if own is not None:
                part = own if len(own) == 1 else own[first : first + count]
                records = camera_lists.pack(part)
                ctypes.memmove(self._camera_address(self.filled), records, ctypes.sizeof(records))
                self.conventions[self.filled : self.filled + count] = camera_lists.conventions_of(part)
            self._draw_run(renderer, frame, count, stop)
            first += count

    def draw(self, scene: SceneBase, handle: int, pictures: range, stop: Stop) -> None:
        """Fills the next places with some of the job's pictures. The scene is locked."""
        options = self.job.options
        shot = scene._stage(options, self.job.cameras or ())
        stop.check()
        with use_device(options) as device:
            stop.check()
            self._draw_runs(handle, shot, _find_renderer(scene, handle, device, options), pictures, stop)
        if "poses" in options.keywords and pictures.stop == self.job.count:
            self.job.write_poses(shot)
        for word in self.arrays:
            if word.endswith("ids") and self.job.gives_mapping:
                if word not in scene._id_names:
                    scene._id_names[word] = name_ids(handle, word)
                self.names[word] = scene._id_names[word]

    def result(self) -> Any:
        if (normals := self.arrays.get("camera_normals")) is not None:
            for view in np.flatnonzero(self.conventions):
                normals.reshape(len(self.cameras), -1, 3)[view] *= FLIP.astype(np.float32)
        if not self.job.gives_mapping:
            return next(iter(self.arrays.values()))
        for record in self.cameras:
            record.name = None  # It points into the scene.
        return Views(
            self.arrays, camera_lists.unpack(self.cameras, self.job.size, self.conventions), self.names
        )


def _find_renderer(scene: SceneBase, handle: int, device: int, options: Options) -> int:
    """Keeps the scene on the device from call to call, whatever their sizes."""
    wanted, current = options.plan.renderer, _c.gnr_renderer_desc()
    key = [getattr(wanted, field[0]) for field in wanted._fields_ if field[0] not in ("width", "height")]
    renderer = scene._keep(
        ("renderer", key),
        device,
        lambda: _c.gnr_create_renderer(device, handle, wanted),
        _c.gnr_destroy_renderer,
    )
    _c.gnr_get_renderer_desc(renderer, current)
    if (current.width, current.height) != (wanted.width, wanted.height):
        _c.gnr_resize_renderer(renderer, wanted.width, wanted.height)
    return renderer
