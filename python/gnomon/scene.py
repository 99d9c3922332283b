"""A scene that stays loaded from render to render."""

from __future__ import annotations

import functools
import itertools
import operator
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any, Literal, TypeAlias, overload

from numpy.typing import NDArray

from ._calls import Stop
from ._drawing import Canvas
from ._editing import Editable
from ._info import SceneInfo, describe
from ._jobs import Job, plan_job
from ._keywords import Keywords
from ._measuring import Measurable
from ._merging import check_up
from .camera import Camera
from .errors import UsageError
from .lights import Light
from .results import Picture, Views

if TYPE_CHECKING:
    from typing_extensions import Self, Unpack

Cameras: TypeAlias = Camera | Iterable[Camera] | None
Outputs: TypeAlias = list[str] | tuple[str, ...]


class Scene(Editable, Measurable):
    """A scene that is read or built once, and drawn many times.

    `source` is a .gltf or .glb file, a reference scene's name, a trimesh object, or None for an empty scene.
    The keywords are those of `gnomon.render`, and are the defaults of each render. The first render stages
    the scene: it adds the light and the ground that it lacks, and these stay. +Y is up.
    """

    def __init__(self, source: object = None, **options: Unpack[Keywords]) -> None:
        if isinstance(variant := options.get("variant"), str) and variant == "all":
            raise UsageError('a Scene holds one variant; only gnomon.render() takes variant="all"')
        check_up(options)
        super().__init__(source, options)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<gnomon.Scene {self._name!r}{'' if self._scene else ', closed'}>"

    @property
    def info(self) -> SceneInfo:
        """Counts, bounds, and the names of cameras, animations and variants."""
        return self._run(lambda handle, _: describe(handle, self._variants))

    @overload
    def render(
        self, cameras: Cameras = None, /, *, show: Literal["picture"] = "picture", **options: Unpack[Keywords]
    ) -> Picture: ...

    @overload
    def render(
        self, cameras: Cameras = None, /, *, show: str, **options: Unpack[Keywords]
    ) -> NDArray[Any]: ...

    @overload
    def render(self, cameras: Cameras = None, /, *, show: Outputs, **options: Unpack[Keywords]) -> Views: ...

    def render(self, cameras: Cameras = None, /, **options: Any) -> Any:
        """Draws the scene as it is now, from a Camera, from a list of them, or as the keywords say.

        One word for `show` gives an array, and a list gives a Views. Several pictures have a leading axis.
        After the first render, `sun` turns the sun, and a keyword that would light it anew is refused.
        """

        def work(handle: int, stop: Stop) -> Any:
            job = self._plan(cameras, options)
            return self._draw(job, range(job.count), job.has_axis, handle, stop)

        cameras = list(cameras) if isinstance(cameras, Iterator) else cameras
        return self._run(work)

    @overload
    def render_batches(
        self,
        cameras: Iterable[Camera] | None = None,
        /,
        *,
        batch_size: int = 64,
        show: str = "picture",
        **options: Unpack[Keywords],
    ) -> Iterator[NDArray[Any]]: ...

    @overload
    def render_batches(
        self,
        cameras: Iterable[Camera] | None = None,
        /,
        *,
        batch_size: int = 64,
        show: Outputs,
        **options: Unpack[Keywords],
    ) -> Iterator[Views]: ...

    def render_batches(
        self, cameras: Iterable[Camera] | None = None, /, *, batch_size: int = 64, **options: Any
    ) -> Iterator[Any]:
        """Gives what `render` would, up to `batch_size` views at a time, so that memory stays flat.

        Each batch is drawn when it is asked for. `cameras` may be a generator, even an endless one.
        """
        if operator.index(batch_size) < 1:
            raise UsageError(f"batch_size= is {batch_size}, but must be 1 or more")
        if isinstance(cameras, Iterator):
            if options.get("poses", self._keywords.get("poses")) is not None:
                raise UsageError("poses= cannot go with a generator of cameras; use write_cameras()")
            batches = iter(lambda: list(itertools.islice(cameras, batch_size)), [])
            return (self.render(batch, **options) for batch in batches)
        job = self._run(lambda handle, stop: self._plan(cameras, options))
        parts = (range(job.count)[first : first + batch_size] for first in range(0, job.count, batch_size))
        return (self._run(functools.partial(self._draw, job, part, True)) for part in parts)

    def _plan(self, cameras: Cameras, options: dict[str, Any]) -> Job:
        if not isinstance(light := options.get("show_light"), Light):
            return plan_job(self, cameras, options)
        if light not in self.lights:
            raise UsageError("show_light= is a light of another scene, or has been removed")
        if not self._is_staged:
            # Staging may give the light another number.
            job = plan_job(self, cameras, {**options, "show_light": None})
            self._stage(job.options, job.cameras or ())
        return plan_job(self, cameras, {**options, "show_light": light.number})

    def _draw(self, job: Job, pictures: range, has_axis: bool, handle: int, stop: Stop) -> Any:
        canvas = Canvas(job, len(pictures), has_axis)
        canvas.draw(self, handle, pictures, stop)
        return canvas.result()
