"""Keeps the last sky, which takes longer to filter than most models take to draw."""

from __future__ import annotations

import os

from . import _c
from ._library import Owned
from ._options import Options

_last: dict[object, Owned] = {}


def _identify(path: bytes) -> object:
    status = os.stat(path)
    return status.st_dev, status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


def load_sky(options: Options) -> Owned | None:
    """Gives the gnr_sky that the options name, if they name one."""
    desc = options.plan.sky
    if not desc.path and not desc.built_in:
        return None
    key = _identify(desc.path) if desc.path and os.path.exists(desc.path) else desc.built_in
    sky = _last.get(key)
    if not sky:
        _last.clear()
        sky = _last[key] = Owned(_c.gnp_load_sky(options.address), _c.gnr_destroy_sky)
    return sky
