"""Turns the library's messages, which name the command's flags, into Python's."""

from __future__ import annotations

import functools
import re
from keyword import iskeyword
from typing import NamedTuple

from . import _c
from .errors import Error, MissingFileError, UsageError, decode

# These name a field of a descriptor, a flag that is no file, or a thing that the scene lacks.
_MISUSE = re.compile(
    r"\bgnr_\w+\.\w|^--(?!sky |cameras )[a-z-]+[ :]|(^|: )no (camera|light|animation|variant|node)\b"
)

# The library's remedies are for C and the command.
_REMEDIES = {
    r"the scene has no instance; add one with gnr_add_instance": "call add_mesh() or add_model() first",
    r"^.*instance \d+ is skinned or morphed.*": "a skinned or morphed object cannot be moved or copied; "
    "remove() it, and place it with add_model(path, pose)",
    r"'gnomon devices' lists": "gnomon.devices() lists",
    r"(is an? (?:OBJ|PLY|STL) file, not glTF); convert": r"\1; pass trimesh.load(path), or convert",
}


class Flag(NamedTuple):
    name: str
    value: str  # How the command's help shows it.
    words: tuple[str, ...]
    is_switch: bool
    repeats: bool


@functools.cache
def flags_of(command: str) -> dict[str, Flag]:
    """Gives a command's flags by their keywords."""
    flags: list[Flag] = []
    info = _c.gnp_flag()
    while _c.gnp_get_flag(command.encode(), len(flags), info):
        words = tuple(decode(info.words).split("|")) if info.words else ()
        flags.append(Flag(decode(info.name), decode(info.value), words, info.is_switch, info.repeats))
    return {f.name.replace("-", "_"): f for f in flags if f.name not in ("help", "version")}


def _respell_flag(match: re.Match[str]) -> str:
    keyword, word = match[1].replace("-", "_"), match[2]
    flag = flags_of("render").get(keyword) or flags_of("study").get(keyword)
    if not flag:
        return match[0]
    keyword += "_" * iskeyword(keyword)
    if word and (word in flag.words or word in ("all", "auto")):
        return f'{keyword}="{word.replace("-", "_")}"'
    return f"{keyword}= {word}" if word else f"{keyword}="


def respell(message: str) -> str:
    """Spells `--turn-sun` as `turn_sun=`, and `--show light` as `show="light"`."""
    for remedy, own in _REMEDIES.items():
        message = re.sub(remedy, own, message)
    return re.sub(r"(?<![^ (])--([a-z-]+)(?![\w/]|\.\w)(?: ([a-z][a-z-]*)\b)?", _respell_flag, message)


def exception(message: str) -> Error:
    if "no such file" in message.lower():
        return MissingFileError(respell(message))
    return (UsageError if _MISUSE.search(message) else Error)(respell(message))
