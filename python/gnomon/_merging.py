"""Joins a scene's keywords with those of one call, and refuses those that come too late."""

from __future__ import annotations

import os
from collections.abc import Mapping
from typing import Any

from ._keywords import FileKeywords, Keywords, LoadKeywords, StageKeywords
from ._spelling import find_flag, spell_one
from .errors import UsageError

Given = Mapping[str, Any]

LOADING = tuple(LoadKeywords.__annotations__)
STAGING = tuple(StageKeywords.__annotations__)
_LIGHTING = tuple(k for k in STAGING if k not in ("ground", "margin", "ortho"))
_REMEDIES = {
    "lamp": ", or call add_light()",
    "sun_angle": ", or set the sun's angle in scene.lights",
    "light_radius": ", or set each radius in scene.lights",
    "no_shadow": ", or set casts_shadow in scene.lights",
    "at": ", or give sun= the azimuth and elevation from gnomon.sun()",
}
WRITING = ("output", "json", *(k for k in FileKeywords.__annotations__ if k not in Keywords.__annotations__))

# A call's keyword displaces those of the scene that it cannot go with.
_DISPLACES = {
    "camera": ("view", "eye", "target", "margin", "ortho", "views", "cameras"),
    "cameras": ("camera", "view", "eye", "target", "margin", "ortho", "fov", "views", "turntable"),
    "eye": ("camera", "view", "margin", "views", "cameras"),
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


def merge(scene: Given, call: Given) -> dict[str, Any]:
    displaced = {other for keyword in call for other in _DISPLACES.get(keyword, ())}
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
