"""A scene's life: its handle, its lock, its staging, and what it keeps on a device."""

from __future__ import annotations

import contextlib
import copy
import os
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, NoReturn, TypeVar

from . import _c, _calls, _merging
from ._calls import Stop
from ._devices import make_on
from ._info import list_variants
from ._library import Owned
from ._options import Options
from ._skies import load_sky
from ._spelling import spell_one, spell_source
from .camera import Camera
from .camera_lists import pack
from .errors import UsageError

T = TypeVar("T")


class SceneBase:
    """A thread takes the scene's lock before a device's, and never the other way round."""

    _lasts = True  # It may serve more than one call.

    def __init__(self, source: object, keywords: Mapping[str, Any], variant: int = _c.GNR_NONE) -> None:
        is_file = isinstance(source, str | os.PathLike)
        self._name = spell_source(source) if is_file else "<scene>"
        self._path = os.path.abspath(self._name) if is_file and os.path.isfile(self._name) else None
        self._keywords = _merging.given(keywords)
        self._cameras = _merging.take_cameras(None, self._keywords)
        self._lock = threading.RLock()
        self._shot: Owned | None = None
        self._staged_with: Mapping[str, Any] = {}
        self._kept: dict[str, tuple[object, Owned]] = {}
        self._id_names: dict[str, tuple[str | None, ...]] = {}
        options = Options(_merging.as_flags(self._keywords), sources=[self._name], is_partial=True)
        self._keywords = copy.deepcopy(self._keywords)
        if not is_file and (idle := [k for k in _merging.LOADING if spell_one(k, self._keywords.get(k))]):
            raise UsageError(f"{idle[0]}= is for a scene that is read from a file")

        def load(_: Stop) -> Owned:
            address = _c.gnp_load(options.address, variant, _calls.hear) if is_file else _c.gnr_create_scene()
            scene = Owned(address, _c.gnr_destroy_scene)
            # The file may be gone by the time that its names are asked for.
            self._variants = list_variants(options) if self._path and self._lasts else ()
            return scene

        self._scene: Owned | None = _calls.run(load)
        if not is_file and source is not None:
            self._add_source(source)

    def _add_source(self, source: object) -> None:
        spell_source(source)

    def close(self) -> None:
        """Frees the scene now, and not when it is collected. The arrays that it gave stay valid."""

        def free(_: Stop) -> None:
            with self._lock:
                self._kept.clear()
                self._shot = self._scene = None

        _calls.run(free)

    def __reduce__(self) -> NoReturn:
        raise TypeError("a Scene cannot be pickled or copied; send its path, and make one in each worker")

    @contextlib.contextmanager
    def _locked(self) -> Iterator[int]:
        """Gives the gnr_scene to this thread alone, for short calls."""
        with _calls.holding(self._lock):
            if not self._scene:
                raise UsageError("the scene is closed")
            yield self._scene.address

    def _run(self, work: Callable[[int, Stop], T]) -> T:
        """Does the same for a long call, which Ctrl-C can stop."""

        def locked_work(stop: Stop) -> T:
            with self._locked() as handle:
                stop.check()
                return work(handle, stop)

        return _calls.run(locked_work)

    @property
    def _is_staged(self) -> bool:
        return self._shot is not None

    def _merge(self, keywords: Mapping[str, Any]) -> dict[str, Any]:
        call = _merging.given(_merging.turn_late_sun(self._staged_with, keywords) if self._shot else keywords)
        _merging.check_loaded(self._keywords, call)
        lasting = {k: v for k, v in self._staged_with.items() if k in (*_merging.STAGING, "place", "zone")}
        return _merging.merge({**self._keywords, **lasting}, call)

    def _parse(self, keywords: Mapping[str, Any]) -> Options:
        """Parses the scene's keywords with those of a call."""
        return Options(_merging.as_flags(self._merge(keywords)), sources=[self._name])

    def _stage(self, options: Options, cameras: Sequence[Camera] = ()) -> int:
        """Stages the scene if it is not yet, and gives its gnp_shot. Any `cameras` are metered through."""
        if self._shot:
            _merging.check_staged(self._staged_with, options.keywords)
            return self._shot.address
        with self._locked() as handle:
            sky = load_sky(options)
            listed = pack(cameras)
            sky_address = sky.address if sky else None
            shot = _c.gnp_stage(
                options.address, handle, sky_address, listed, len(listed), self._lasts, _calls.hear
            )
        self._shot = Owned(shot, _c.gnp_destroy_shot)
        self._staged_with = copy.deepcopy(options.keywords)
        self._id_names.clear()
        self._follow_staging(handle)
        return shot

    def _follow_staging(self, handle: int) -> None:
        """Runs once, when the scene has been staged. It is locked."""

    def _keep(
        self, key: tuple[str, object], device: int, make: Callable[[], int], destroy: Callable[[int], None]
    ) -> int:
        """Keeps one object of each kind, such as a renderer, for as long as its key and its device hold."""
        kind, identity = key[0], (key[1], device, os.getpid())
        if kind not in self._kept or self._kept[kind][0] != identity:
            self._kept.pop(kind, None)

            def destroy_first(address: int, scene: Owned | None = self._scene) -> None:
                destroy(address)

            self._kept[kind] = identity, make_on(device, make, destroy_first)
        return self._kept[kind][1].address
