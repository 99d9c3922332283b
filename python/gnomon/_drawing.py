"""Draws a job's pictures straight into NumPy's arrays."""

from __future__ import annotations

import ctypes
import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _c, camera_lists
from ._arrays import check_fits
from ._base import SceneBase
from ._calls import Stop
from ._devices import use_device
from ._info import name_ids
from ._jobs import Job
from ._options import Options
from .camera import FLIP
from .results import Picture, Views

_POSES_AT_ONCE = 256  # Ctrl-C is heard between these.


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
            at = options.plan.first_frame + number + done
            _c.gnp_pose(shot, options.address, self.job.cameras is not None, view, at, run, start, frame)
        return frame

    def _draw_run(self, renderer: int, frame: _c.gnr_frame_desc, count: int, stop: Stop) -> None:
        targets = (_c.gnr_target * len(self.arrays))(*(_c.gnr_target() for _ in self.arrays))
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
            if frame.turn_model:
                # The camera is reported as the model at rest sees it, where depth and normals put its points.
                _c.gnr_orbit_camera(handle, frame.turn_model, self.cameras[self.filled - 1])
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
