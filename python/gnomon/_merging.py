"""Joins a scene's keywords with those of one call, and refuses those that come too late."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from ._keywords import FileKeywords, Keywords, LoadKeywords, StageKeywords
from ._spelling import find_flag, spell_one
from .errors import UsageError

Given = Mapping[str, Any]

LOADING = tuple(LoadKeywords.__annotations__)
STAGING = tuple(StageKeywords.__annotations__)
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


def check_loaded(loaded: Given, call: Given) -> None:
    if keyword := _changed(LOADING, loaded, call):
        raise UsageError(f"{keyword}= takes effect as the scene is read, so give it to Scene()")


def check_staged(staged: Given, merged: Given) -> None:
    """`staged` are the keywords that the scene was staged with."""
    keyword = _changed(STAGING, staged, merged)
    remedy = "; turn_sun= moves the sun at any time" if keyword == "sun" else ""
    if not keyword and "at" in merged and "at" not in staged:
        keyword = "at"
    if not keyword and "view" in merged and "views" in staged:
        raise UsageError("view= cannot frame a scene that was staged for views=; pass a Camera instead")
    if not keyword and "views" in merged:
        keyword = _changed(("fov",), staged, merged) if "views" in staged else "views"
    if not keyword and not ("eye" in merged and "target" in merged):
        keyword, remedy = (
            _changed(("eye", "target"), staged, merged),
            "; eye= and target= together always work",
        )
    if keyword:
        raise UsageError(
            f"{keyword}= comes too late, since the first render has staged the scene; "
            f"give it to Scene() or to that render{remedy}"
        )
