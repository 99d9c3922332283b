"""Writes files by running the command, which names them, spares the inputs and leaves none half written."""

from __future__ import annotations

import json
import os
import re
import subprocess
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from . import _calls
from ._library import COMMAND
from ._messages import exception, respell
from ._options import Options
from ._spelling import is_list
from .errors import Error, UsageError, decode

_WRONG_USAGE = 2


def _run_command(words: Sequence[str], stop: _calls.Stop) -> dict[str, Any]:
    pipe = subprocess.PIPE
    with subprocess.Popen([COMMAND, *words], stdin=subprocess.DEVNULL, stdout=pipe, stderr=pipe) as process:
        try:
            while True:
                stop.check()
                try:
                    printed, complaints = process.communicate(timeout=_calls.POLL_SECONDS)
                    break
                except subprocess.TimeoutExpired:
                    continue
        finally:
            process.terminate()
    if not printed:
        message = decode(complaints).strip().removeprefix("gnomon: ")
        if process.returncode == _WRONG_USAGE:
            raise UsageError(respell(message))
        raise exception(message or f"the command ended with status {process.returncode}")
    report: dict[str, Any] = json.loads(printed)
    return report


def _as_path(text: str) -> Path:
    """The report has \\xNN for the bytes of a name that is not UTF-8."""
    if "\\x" in text and not os.path.exists(text):
        name = re.sub(rb"\\x([89a-fA-F][0-9a-fA-F])", lambda byte: bytes([int(byte[1], 16)]), text.encode())
        return Path(os.fsdecode(name))
    return Path(text)


def _for_command(keywords: Mapping[str, Any]) -> dict[str, Any]:
    """A Path drops the slash that marks a new folder, and the command's linear picture is a format."""
    changed = {**keywords, "json": True}
    for keyword in "output", "poses":
        path = keywords.get(keyword)
        if isinstance(path, os.PathLike) and not os.path.exists(path):
            is_folder = not re.search(r"[.{%]", os.path.basename(name := os.fsdecode(path)))
            changed[keyword] = name + "/" * is_folder
    show: Any = keywords.get("show")
    if "linear" in (show if is_list(show) else [show]):
        raise UsageError('with output=, ask for "linear" as show="picture.exr" or "picture.npy"')
    return changed


def write_files(sources: Sequence[str], keywords: Mapping[str, Any]) -> list[Path] | dict[str, Any]:
    def work(stop: _calls.Stop) -> list[Path] | dict[str, Any]:
        report = _run_command(Options(_for_command(keywords), sources=sources).words, stop)
        if keywords.get("json"):
            return report
        files = report["files"]
        for is_warning, key in (True, "warnings"), (False, "notes"):
            for message in (line for part in (report, *files) for line in part.get(key, ())):
                _calls.tell(is_warning, message)
        failures = [part["failure"] for part in (report, *files) if part["failure"]]
        if failures:
            raise exception("\n".join(failures))
        if report["interrupted"]:
            raise Error("a signal ended the command")
        return [_as_path(output["path"]) for file in files for output in file["outputs"]]

    return _calls.run(work)
