"""Works out which pictures one call asks for: their outputs, their cameras and their number."""

from __future__ import annotations

import contextlib
import difflib
import os
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from . import _c, _merging, camera_lists
from ._base import SceneBase
from ._messages import flags_of
from ._options import Options
from ._spelling import is_list
from .camera import Camera
from .errors import UsageError

_SYNONYMS = {
    **dict.fromkeys(("color", "colour", "rgb", "rgba", "image"), "picture"),
    **dict.fromkeys(("mask", "segmentation", "object_ids"), "ids"),
    "base_color": "albedo",
}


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
        meant = [_SYNONYMS[word]] if word in _SYNONYMS else difflib.get_close_matches(word, words, 1)
        guesses: Sequence[object] = [word.split(",")] if "," in word else meant
        hint = "".join(f"; did you mean {near!r}?" for near in guesses)
        raise UsageError(f"show= takes one of {', '.join(words)}, or a list of them, not '{word}'{hint}")
    if word == "picture":
        return Output(word, _c.GNR_FORMAT_SRGB8, (4,), np.dtype(np.uint8))
    channels = (4,) if word == "linear" else (3,) if word.endswith(("normals", "albedo")) else ()
    dtype = np.dtype(np.int32 if word.endswith("ids") else np.float32)
    return Output(
        "picture" if word == "linear" else word.replace("_", "-"), _c.GNR_FORMAT_VALUES, channels, dtype
    )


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
        self.options = Options(_merging.as_flags({**keywords, "show": list(self.outputs)}), sources=[name])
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
        path: Any = self.options.keywords["poses"]
        with contextlib.suppress(OSError):  # Writing the file then says what is wrong.
            os.makedirs(os.path.dirname(path), exist_ok=True)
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
    own = _merging.take_cameras(cameras, call)
    merged = scene._merge(call)
    if own is None and scene._cameras is not None and not _merging.placing_keyword(call):
        own = scene._cameras
        call["size"] = merged.get("size")
    return Job(scene._name, fit_to_cameras(merged, call, own), own)


def fit_to_cameras(
    merged: dict[str, Any], call: Mapping[str, Any], cameras: Camera | Sequence[Camera] | None
) -> dict[str, Any]:
    """A call's cameras give the size, unless it has one, and displace the scene's lists of views."""
    if cameras is None:
        return merged
    displaced = ("view", "views", "cameras", "up", *(() if merged.get("turn_model") else ("turntable",)))
    merged = {k: v for k, v in merged.items() if k in call or k not in displaced}
    if call.get("size") is None:
        listed = [cameras] if isinstance(cameras, Camera) else cameras
        merged["size"] = camera_lists.size_of(listed) or merged.get("size")
    return _merging.given(merged)
