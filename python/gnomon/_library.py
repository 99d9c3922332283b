"""The shared library, and what the generated bindings stand on."""

from __future__ import annotations

import ctypes
import weakref
from collections.abc import Callable
from pathlib import Path
from typing import Any

from . import errors

COMMAND = Path(__file__).parent / "bin" / "gnomon"

# The bridge links libgnomon-render, whose functions are found through it too.
library = ctypes.CDLL(str(Path(__file__).parent / "lib" / "libgnomon-python.so"))


class Functions:
    """Looks each function up when it is first called."""

    def __init__(self) -> None:
        self._signatures: dict[str, tuple[Any, ...]] = {}

    def declare(self, name: str, *signature: Any) -> None:
        self._signatures[name] = signature

    def __getattr__(self, name: str) -> Any:
        function = library[name]
        function.restype, *function.argtypes = self._signatures[name]
        setattr(self, name, function)
        return function


functions = Functions()


def call(function: Any, *arguments: object) -> Any:
    """Calls a function whose last parameter is `error`, and raises that if it fails."""
    from . import _c, _messages

    error = (ctypes.c_char * _c.GNR_ERROR_SIZE)()
    result = function(*arguments, error)
    if not result:
        raise _messages.exception(errors.decode(error.value))
    return result


class Described(ctypes.Structure):
    """A struct that starts from the library's defaults."""

    def __init__(self, **fields: Any) -> None:
        name = type(self).__name__.encode()
        call(functions.gnr_get_defaults, name, ctypes.byref(self), ctypes.sizeof(self))
        super().__init__(**fields)


class Owned:
    """Frees an object of the library's once nothing refers to this.

    `free` and all that it refers to stay alive until then, in any order of garbage collection.
    """

    def __init__(self, address: int, free: Callable[[int], None]) -> None:
        self.address = address
        # What is still alive at exit may be in use on a daemon thread.
        finaliser: Any = weakref.finalize(self, free, address)
        finaliser.atexit = False
