"""Spells keywords as the command's flags. The command's parser then judges their values."""

from __future__ import annotations

import datetime
import difflib
import numbers
import os
import re
from collections.abc import Callable, Mapping, Sequence
from collections.abc import Set as AbstractSet
from fractions import Fraction
from typing import Any

import numpy as np

from ._messages import Flag, flags_of
from .errors import UsageError


def is_list(value: object) -> bool:
    if hasattr(value, "__array__"):
        return np.asarray(value).ndim > 0
    return isinstance(value, Sequence) and not isinstance(value, str | bytes)


def _plain(value: Any) -> Any:
    """Turns another library's array, such as a tensor or pandas's times, into NumPy's, or into its one value."""
    return np.asarray(value)[()] if hasattr(value, "__array__") else value


def _is_number(value: object) -> bool:
    return isinstance(_plain(value), numbers.Real) and not isinstance(value, bool)


def _word(value: Any) -> str:
    """A float's repr reads back as the same double."""
    value = _plain(value)
    if isinstance(value, str | bytes | os.PathLike):
        return os.fsdecode(value)
    if not _is_number(value):
        raise TypeError
    return str(int(value)) if isinstance(value, numbers.Integral) else repr(float(value)).removesuffix(".0")


def _joined(value: Any, separator: str = ",") -> str:
    return separator.join(map(_word, value)) if is_list(value) else _word(value)


def _color(value: Any) -> str:
    if isinstance(value, str):
        # Without its #, a lamp's colour of digits alone would be read as its range.
        return "#" + value if re.fullmatch(r"(?:[0-9a-fA-F]{3}){1,2}", value) else value
    if not is_list(value) or not all(map(_is_number, value)):
        raise TypeError
    color = np.asarray(value)
    is_share = color.dtype != np.uint8 and bool((color <= 1).all())
    levels = np.round(255 * color) if is_share else color
    if len(color) != 3 or not all(0 <= level <= 255 and level % 1 == 0 for level in levels):
        raise UsageError(f"a colour is 3 numbers from 0 to 1, or 3 integers up to 255, not {value!r}")
    return "#" + bytes(map(int, levels)).hex()


def _one_or_several(value: Any) -> list[Any]:
    """Tells a list of things from one thing that is itself a list of numbers."""
    return list(value) if is_list(value) and not (len(value) and _is_number(value[0])) else [value]


def _lamp(value: Any) -> str:
    if not is_list(value):
        return _word(value)
    return ",".join(_word(part) if _is_number(part) else _color(part) for part in value)


def _time(value: Any) -> str:
    if isinstance(value, np.datetime64):
        return str(value.astype("datetime64[us]"))
    return value.isoformat() if isinstance(value, datetime.date) else _word(value)


def _date(value: Any) -> str:
    return str(value) if isinstance(value, datetime.date | np.datetime64) else _word(value)


def _zone(value: Any) -> str:
    if not isinstance(value, datetime.tzinfo):
        return _word(value)
    # A zone with no rules has one offset. zoneinfo and pytz each name the others in their own way.
    offset = datetime.time(tzinfo=value).strftime("%z")
    return offset or _word(getattr(value, "key", None) or getattr(value, "zone", None))


def _frames(value: Any) -> str:
    if isinstance(value, range):
        if value.step != 1 or not value:
            raise UsageError(f"frames= takes a range that is not empty and has a step of 1, not {value}")
        value = value[0], value[-1]
    return _joined(value, "-")


def _views(value: Any) -> str:
    views = _one_or_several(value)
    if any(is_list(view) and len(view) != 2 for view in views):
        raise UsageError(f"view= takes a side, (azimuth, elevation) or a list of those, not {value!r}")
    return ",".join(map(_joined, views))


# Each gives the value for each time that the flag is given.
_SPELLERS: dict[str, Callable[[Any], list[str]]] = {
    "at": lambda value: [",".join(map(_time, value if is_list(value) else [value]))],
    "background": lambda value: [_color(value)],
    "fps": lambda value: [str(value) if isinstance(value, Fraction) else _word(value)],
    "frames": lambda value: [_frames(value)],
    "from": lambda value: [_date(value)],
    "lamp": lambda value: [_lamp(lamp) for lamp in _one_or_several(value)],
    "size": lambda value: [_joined(value, "x")],
    "to": lambda value: [_date(value)],
    "view": lambda value: [_views(value)],
    "zone": lambda value: [_zone(value)],
}


def _values(keyword: str, flag: Flag, value: Any) -> list[str]:
    if isinstance(value, bool | np.bool_) and "on" in flag.words:
        return ["on" if value else "off"]
    if keyword in _SPELLERS:
        return _SPELLERS[keyword](value)
    if flag.repeats:
        return [
            _word(item) for item in (value if is_list(value) or isinstance(value, AbstractSet) else [value])
        ]
    if flag.words:
        return [_joined(value).replace("_", "-")]
    if not flag.value:
        raise TypeError
    return [_joined(value) if "," in flag.value else _word(value)]


def find_flag(keyword: str, command: str = "render") -> Flag:
    flags = flags_of(command)
    if keyword in flags:
        return flags[keyword]
    near = (
        ["size"]
        if keyword in ("width", "height", "resolution")
        else difflib.get_close_matches(keyword, flags)
    )
    raise TypeError(f"unknown keyword '{keyword}'" + (f"; did you mean '{near[0]}'?" if near else ""))


def spell_one(keyword: str, value: object, command: str = "render") -> list[str]:
    flag = find_flag(keyword, command)
    if value is None:
        return []
    value = _plain(value)
    if flag.is_switch and isinstance(value, bool | np.bool_):
        return [f"--{flag.name}"] if value else []
    try:
        return [f"--{flag.name}={text}" for text in _values(keyword, flag, value)]
    except TypeError:
        raise TypeError(f"{keyword}= takes {flag.value or 'True or False'}, not {value!r:.200}") from None


def spell(keywords: Mapping[str, object], command: str = "render") -> list[str]:
    return [word for keyword, value in keywords.items() for word in spell_one(keyword, value, command)]


def spell_source(source: object) -> str:
    """A string may name a reference scene, but a Path is always a file."""
    if not isinstance(source, str | os.PathLike):
        raise TypeError(f"source must be a path or a reference scene's name, not {type(source).__name__}")
    name = os.fsdecode(source)
    return name if isinstance(source, str) or re.search(r"[./]", name) else f"./{name}"
