"""Draws a scene in one call, as `gnomon render` does."""

from __future__ import annotations

import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, overload

from numpy.typing import NDArray

from . import _c, _calls, _merging
from ._base import SceneBase
from ._drawing import Canvas
from ._files import write_files
from ._info import list_variants
from ._jobs import Job, fit_to_cameras
from ._keywords import FileKeywords, FilePath, Keywords
from ._spelling import is_list, spell_source
from .results import Picture, Views
from .scene import Outputs, Scene

if TYPE_CHECKING:
    from typing_extensions import Unpack


@overload
def render(
    source: object, *, show: Literal["picture"] = "picture", **options: Unpack[Keywords]
) -> Picture: ...


@overload
def render(source: object, *, show: str, **options: Unpack[Keywords]) -> NDArray[Any]: ...


@overload
def render(source: object, *, show: Outputs, **options: Unpack[Keywords]) -> Views: ...


@overload
def render(
    source: FilePath | Sequence[FilePath],
    *,
    output: FilePath,
    show: str | Outputs = "picture",
    json: Literal[False] = False,
    **options: Unpack[FileKeywords],
) -> list[Path]: ...


@overload
def render(
    source: FilePath | Sequence[FilePath],
    *,
    output: FilePath,
    show: str | Outputs = "picture",
    json: Literal[True],
    **options: Unpack[FileKeywords],
) -> dict[str, Any]: ...


def render(source: Any, **options: Any) -> Any:
    """Draws a .gltf or .glb file, a reference scene or a trimesh object, framed and lit.

    Each flag of `gnomon render` is a keyword, and the picture is the command's: (height, width, 4) uint8.
    `show` picks another output, or a list of them, which gives a Views. Several pictures have a leading axis.

    With `output`, the command writes files instead, of one source or a list, and their paths are returned.
    `json=True` then returns its report, which holds any failure.
    """
    if options.get("output") is not None:
        return write_files([spell_source(one) for one in (source if is_list(source) else [source])], options)
    if isinstance(source, Scene):
        return source.render(**options)
    _merging.check_up(options)
    if isinstance(source, str | os.PathLike):
        return _calls.run(lambda stop: _render_file(source, options, stop))
    for_scene: dict[str, Any] = {k: v for k, v in options.items() if k in _merging.LOADING}
    with Scene(source, **for_scene) as scene:
        return scene.render(**options)


class _PassingScene(SceneBase):
    _lasts = False


def _render_file(source: FilePath, options: dict[str, Any], stop: _calls.Stop) -> Any:
    """Wrong keywords, and results that cannot fit, are refused before the file is loaded."""
    cameras = _merging.take_cameras(None, options)
    keywords = _merging.given(options)
    job = Job(spell_source(source), fit_to_cameras(keywords, keywords, cameras), cameras)
    takes_all = keywords.get("variant") == "all"
    variants = range(len(list_variants(job.options)) if takes_all else 0) or [_c.GNR_NONE]
    canvas = Canvas(job, len(variants) * job.count, job.has_axis or takes_all)
    loading = {k: v for k, v in keywords.items() if k in (*_merging.LOADING, "threads")}
    for variant in variants:
        scene = _PassingScene(source, loading, variant)
        try:
            with scene._locked() as handle:
                stop.check()
                canvas.draw(scene, handle, range(job.count), stop)
        finally:
            scene.close()
    return canvas.result()
