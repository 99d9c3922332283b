"""A scene's rays and studies."""

from __future__ import annotations

import contextlib
import difflib
import math
import warnings
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _c, _calls, _merging
from ._arrays import check_fits
from ._base import SceneBase
from ._calls import Stop
from ._devices import use_device
from ._keywords import FilePath
from ._options import Options
from ._spelling import spell_source
from ._study import Study, StudyJob, StudyKeywords, TraceKeywords, count_of, is_path
from ._vectors import as_directions, as_normals, as_vectors
from .errors import StudyWarning, UsageError

if TYPE_CHECKING:
    from typing_extensions import Unpack

Site: TypeAlias = "FilePath | Measurable"
Share = TypeVar("Share", np.bool_, np.float32)


def _given(keywords: Mapping[str, Any], known: Mapping[str, Any]) -> dict[str, Any]:
    for keyword in keywords:
        if keyword not in known:
            near = difflib.get_close_matches(keyword, known)
            raise TypeError(f"unknown keyword '{keyword}'" + (f"; did you mean '{near[0]}'?" if near else ""))
    return {k: value for k, value in keywords.items() if value is not None}


class Measurable(SceneBase):
    def visible(
        self,
        points: ArrayLike,
        directions: ArrayLike,
        normals: ArrayLike | None = None,
        **options: Unpack[TraceKeywords],
    ) -> NDArray[np.bool_]:
        """Tells whether any light gets through from each point, along each direction.

        Both have the shape (..., 3), and the result has `points.shape[:-1] + directions.shape[:-1]`. A point
        may be in the air or lie on a surface. With `normals`, it sees only the directions that it faces.
        """
        return self._trace(points, directions, normals, options, np.bool_)

    def transmittance(
        self,
        points: ArrayLike,
        directions: ArrayLike,
        normals: ArrayLike | None = None,
        **options: Unpack[TraceKeywords],
    ) -> NDArray[np.float32]:
        """Does the same, but gives the share of the light that gets through, from 0 to 1."""
        return self._trace(points, directions, normals, options, np.float32)

    def study(
        self,
        points: ArrayLike | FilePath | None = None,
        normals: ArrayLike | None = None,
        *,
        context: Site | Sequence[Site] | None = None,
        against: Site | None = None,
        **options: Unpack[StudyKeywords],
    ) -> Study:
        """Measures sun and sky as `gnomon study` does, at points with normals, a file's points or a `grid`."""
        return run_study(self, points, normals, context, against, options)

    def _inherit(self, keywords: Mapping[str, Any], known: Mapping[str, Any]) -> dict[str, Any]:
        call = _given(keywords, known)
        _merging.check_loaded(self._keywords, call)
        return {**{k: value for k, value in self._keywords.items() if k in known}, **call}

    def _pose_for_rays(self, handle: int, time: float | None) -> None:
        """Undoes the pose of the last render. Only a staged scene can be animated."""
        time = self._keywords.get("time") if time is None else time
        pose = _c.gnr_pose_desc(rests=time is None and "animation" not in self._keywords)
        if not pose.rests:
            self._stage(self._parse({"time": time}))
            pose.time = float(time or 0)
        if self._is_staged:
            _c.gnr_pose_scene(handle, pose)

    def _trace(
        self,
        points: ArrayLike,
        directions: ArrayLike,
        normals: ArrayLike | None,
        given: Mapping[str, Any],
        dtype: type[Share],
    ) -> NDArray[Share]:
        keywords = self._inherit(given, TraceKeywords.__annotations__)
        time = keywords.pop("time", None)
        options = Options(keywords, "study", [self._name])
        positions, toward = as_vectors(points, "points"), as_vectors(directions, "directions")
        shape = positions.shape[:-1] + toward.shape[:-1]
        size = math.prod(shape) * np.dtype(dtype).itemsize
        check_fits(size, f"an array of shape {shape}", "give fewer points at a time")
        rays = as_directions(toward, "directions")
        facing = None if normals is None else as_normals(normals, positions)
        desc = _c.gnr_visibility_desc(
            point_count=count_of(positions, "points", _c.GNR_MAX_SENSORS),
            direction_count=count_of(rays, "directions", _c.GNR_MAX_DIRECTIONS),
            were_floats=np.asarray(points).dtype == np.float32,
        )

        # After Ctrl-C the work goes on for a moment, so it must hold the arrays itself.
        def work(handle: int, stop: Stop) -> NDArray[Share]:
            result = np.empty(shape, dtype)
            desc.positions, desc.directions = positions.ctypes.data, rays.ctypes.data
            desc.normals = None if facing is None else facing.ctypes.data
            setattr(desc, "is_visible" if result.dtype.kind == "b" else "shares", result.ctypes.data)
            stop.watch(desc)
            self._pose_for_rays(handle, time)
            setup = _c.gnr_study_desc(measures=_c.GNR_MEASURE_VISIBILITY, tracer=options.plan.renderer.tracer)
            with use_device(options) as device:
                study = self._keep(
                    ("study", setup.tracer),
                    device,
                    lambda: _c.gnr_create_study(device, handle, setup),
                    _c.gnr_destroy_study,
                )
                _c.gnr_find_visibility(study, desc)
            return result

        return self._run(work)


def run_study(
    source: Site,
    points: ArrayLike | FilePath | None,
    normals: ArrayLike | None,
    context: Site | Sequence[Site] | None,
    against: Site | None,
    given: Mapping[str, Any],
) -> Study:
    known = StudyKeywords.__annotations__
    keywords = source._inherit(given, known) if isinstance(source, Measurable) else _given(given, known)
    contexts = list(context) if isinstance(context, list | tuple) else [] if context is None else [context]
    sites = [source, *([] if against is None else [against]), *contexts]
    for site in sites:
        if not (is_path(site) or isinstance(site, Measurable)):
            raise TypeError(f"context= and against= take paths or Scenes, not {type(site).__name__}")
    if "time" in keywords and is_path(source):
        raise UsageError("time= is for a Scene's study, since a file is studied at rest")
    names = [s._path or s._name if isinstance(s, Measurable) else spell_source(s) for s in sites]

    def work(stop: Stop) -> tuple[Study, str]:
        job = StudyJob(names, against is not None, points, normals, keywords)
        files = {}
        for number, site in enumerate(sites):
            stop.check()
            if is_path(site):
                files[number] = job.load(site)
        with contextlib.ExitStack() as locks:
            # Every thread takes the scenes' locks in one order.
            scenes = sorted({site for site in sites if isinstance(site, Measurable)}, key=id)
            handles: dict[object, int] = {scene: locks.enter_context(scene._locked()) for scene in scenes}
            for scene in scenes:
                scene._pose_for_rays(handles[scene], keywords.get("time") if scene is source else None)
            addresses = [files[i].address if i in files else handles[s] for i, s in enumerate(sites)]
            return job.run(addresses, stop), job.doubt

    result, doubt = _calls.run(work)
    if doubt:
        warnings.warn(doubt, StudyWarning, stacklevel=3)
    return result


def study(
    source: object,
    points: ArrayLike | FilePath | None = None,
    normals: ArrayLike | None = None,
    *,
    context: Site | Sequence[Site] | None = None,
    against: Site | None = None,
    **options: Unpack[StudyKeywords],
) -> Study:
    """Does what `Scene.study` does, for a Scene or for anything that makes one."""
    from .scene import Scene

    site: Any = source if is_path(source) or isinstance(source, Measurable) else Scene(source)
    return run_study(site, points, normals, context, against, options)
