"""The exceptions and the warning that gnomon raises."""

from __future__ import annotations


class Error(Exception):
    """A call failed. The message names the file or the keyword at fault."""


class UsageError(Error, ValueError):
    """An argument has a wrong value, or cannot go with another."""


class MissingFileError(Error, FileNotFoundError):
    """A file or a folder does not exist."""


class TooLargeError(Error, MemoryError):
    """The results would not fit in memory."""


class FileWarning(UserWarning):
    """A part of a file is broken or unsupported, and was left out. `strict=True` makes it an Error."""


class StudyWarning(UserWarning):
    """A study ran, but has likely been set up wrongly, as with sensors in other units than the model."""


def decode(text: bytes | None) -> str:
    """Names come as their files have them, which may not be UTF-8."""
    return (text or b"").decode(errors="backslashreplace")
