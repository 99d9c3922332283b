"""Keywords, as the command's parser has read them."""

from __future__ import annotations

import ctypes
import datetime
import functools
import os
import zoneinfo
from collections.abc import Mapping, Sequence
from pathlib import Path

from . import _c, _calls
from ._library import Owned
from ._spelling import spell
from .errors import Error, MissingFileError, UsageError


@functools.cache
def _open_zone(name: bytes) -> zoneinfo.ZoneInfo:
    with Path(os.environ.get("TZDIR") or "/usr/share/zoneinfo", os.fsdecode(name)).open("rb") as file:
        return zoneinfo.ZoneInfo.from_file(file)


def _find_offset(name: bytes, time: float) -> int:
    """The C library would need the zone in the environment, where the whole program would get it."""
    offset = datetime.datetime.fromtimestamp(time // 1, _open_zone(name)).utcoffset()
    return int(offset.total_seconds()) if offset else 0


_zone_offset = _c.gnp_parse_zone_offset(_find_offset)


class Options(Owned):
    """A gnp_options. If `is_partial`, each value is checked, but not whether they make a whole job."""

    def __init__(
        self,
        keywords: Mapping[str, object],
        command: str = "render",
        sources: Sequence[str] = (),
        *,
        is_partial: bool = False,
    ) -> None:
        self.keywords = keywords
        # The parser leaves out the checks of a whole job when it is asked for help.
        self.words = [command, *spell(keywords, command), *["--help"] * is_partial, "--", *sources]
        for word in self.words:
            if "\0" in word:
                raise UsageError(f"{word!r} holds a null character")
        self._words = (ctypes.c_char_p * len(self.words))(*map(os.fsencode, self.words))
        _calls.run(self._parse)

    def _parse(self, _: _calls.Stop) -> None:
        try:
            address = _c.gnp_parse(self._words, len(self._words), _zone_offset)
        except MissingFileError:
            raise
        except Error as error:
            raise UsageError(*error.args) from None
        super().__init__(address, _c.gnp_destroy_options)
        self.plan = _c.gnp_plan()
        _c.gnp_get_plan(address, self.plan)
