"""Joins a scene's keywords with those of one call, and refuses those that come too late."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from ._keywords import FileKeywords, Keywords, LoadKeywords, StageKeywords
from ._spelling import find_flag, is_list, spell_one
from .camera import Camera
from .camera_lists import CameraList
from .errors import UsageError

Given = Mapping[str, Any]

LOADING = tuple(LoadKeywords.__annotations__)
STAGING = tuple(StageKeywords.__annotations__)
_LIGHTING = tuple(k for k in STAGING if k != "ground")
_REMEDIES = {
    "lamp": ", or call add_light()",
    "sun_angle": ", or set the sun's angle in scene.lights",
    "light_radius": ", or set each radius in scene.lights",
    "no_shadow": ", or set casts_shadow in scene.lights",
    "at": ", or give sun= the azimuth and elevation from gnomon.sun()",
}
WRITING = ("output", "json", *(k for k in FileKeywords.__annotations__ if k not in Keywords.__annotations__))

_PLACING = ("camera", "cameras", "view", "views", "eye", "target", "fov", "margin", "ortho")

# A call's keyword displaces those of the scene that it cannot go with.
_DISPLACES = {
    "at": ("turn_sun",),
    "camera": ("view", "eye", "target", "margin", "ortho", "views", "cameras"),
    "cameras": ("camera", "view", "eye", "target", "margin", "ortho", "fov", "views", "turntable"),
    "eye": ("camera", "view", "margin", "views", "cameras"),
    "fov": ("ortho", "cameras"),
    "margin": ("camera", "cameras"),
    "ortho": ("camera", "fov", "cameras"),
    "target": ("camera", "cameras"),
    "turntable": ("views", "cameras"),
    "view": ("camera", "eye", "views", "cameras"),
    "views": ("camera", "view", "eye", "cameras", "turntable"),
}


def given(keywords: Given) -> dict[str, Any]:
    """Leaves out the keywords that are None, and refuses those that are unknown or are about files."""
    for keyword, value in keywords.items():
        find_flag(keyword)
        if keyword in WRITING and value is not None and value is not False:
            raise UsageError(f"{keyword}= is for writing files, with gnomon.render(source, output=...)")
    return {k: value for k, value in keywords.items() if value is not None and k not in WRITING}


def as_flags(keywords: Given) -> Given:
    """The command has no word for `linear`, which is its picture in another format."""
    show = keywords.get("show", "picture")
    words = show if is_list(show) else [show]
    return {**keywords, "show": ["picture" if word == "linear" else word for word in words]}


def placing_keyword(keywords: Given) -> str | None:
    """Gives a keyword that places the camera, if there is one."""
    placing = (*_PLACING, *(() if keywords.get("turn_model") else ("turntable",)))
    return next((k for k in placing if spell_one(k, keywords.get(k))), None)


def take_cameras(value: object, keywords: dict[str, Any]) -> Camera | Sequence[Camera] | None:
    """Gives the Cameras that come first or as a keyword, which is then removed. A list is copied."""
    given_as_objects = [k for k in ("camera", "cameras") if _holds_cameras(keywords.get(k))]
    if value is None and given_as_objects:
        value = keywords.pop(given_as_objects.pop(0))
    if value is None:
        return None
    if keyword := given_as_objects[0] if given_as_objects else placing_keyword(keywords):
        raise UsageError(f"{keyword}= cannot go with a Camera")
    if isinstance(value, Camera | CameraList):
        return value
    if not isinstance(value, Iterable) or isinstance(value, str | bytes):
        raise TypeError(f"expected a Camera or a list of them, not {value!r:.200}")
    cameras = list(value)
    for item in cameras:
        if not isinstance(item, Camera):
            raise TypeError(
                f"expected a Camera or a list of them, but the list holds {type(item).__name__}; "
                "gnomon.Camera(pose, intrinsics, size, convention=...) makes one from a matrix"
            )
    return cameras


def _holds_cameras(value: object) -> bool:
    return isinstance(value, Camera) or is_list(value)


def merge(scene: Given, call: Given) -> dict[str, Any]:
    displaced = {other for k, value in call.items() if value is not False for other in _DISPLACES.get(k, ())}
    if "at" not in scene and "at" not in call:
        displaced |= {"place", "zone"}
    if "turntable" in displaced:
        displaced.add("turn_model")
    if "turn_sun" in call:
        displaced |= {"at", "place", "zone"}
    return {**{k: value for k, value in scene.items() if k not in displaced}, **call}


def _changed(keywords: tuple[str, ...], before: Given, now: Given) -> str | None:
    return next(
        (k for k in keywords if k in now and spell_one(k, now[k]) != spell_one(k, before.get(k))), None
    )


def check_up(keywords: Given) -> None:
    if keywords.get("up") is not None and not isinstance(keywords.get("cameras"), str | os.PathLike):
        raise UsageError(
            "up= goes with a file for cameras=; a scene has +Y up, so give a model with +Z up to "
            "add_model() or add_mesh() with pose=gnomon.FROM_Z_UP"
        )


def check_loaded(loaded: Given, call: Given) -> None:
    if keyword := _changed(LOADING, loaded, call):
        raise UsageError(f"{keyword}= takes effect as the scene is read, so give it to Scene()")


def check_staged(staged: Given, merged: Given) -> None:
    """`staged` are the keywords that the scene was staged with."""
    keyword = _changed(_LIGHTING, staged, merged)
    if not keyword and "at" in merged and "at" not in staged:
        keyword = "at"
    if keyword:
        raise UsageError(
            f"{keyword}= comes too late, since the first render has staged the scene; "
            f"give it to Scene() or to that render{_REMEDIES.get(keyword, '')}"
        )


def turn_late_sun(staged: Given, call: Given) -> Given:
    """A staged scene keeps its sun, so a later `sun` turns that one."""
    if call.get("sun") is None or not _changed(("sun",), staged, call):
        return call
    for other in "turn_sun", "at":
        if call.get(other) is not None:
            raise UsageError(f"sun= cannot go with {other}= after the first render, since both turn the sun")
    return {**call, "sun": None, "turn_sun": call["sun"]}
