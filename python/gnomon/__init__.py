"""Draws glTF scenes with ray-traced shadows into NumPy arrays. docs/python.md is the manual."""

from . import _c
from ._devices import Device, devices
from ._info import SceneInfo
from ._keywords import Keywords
from ._measuring import study
from ._render import render
from ._study import Study
from ._sun import Sun, sun
from .camera import Camera
from .camera_lists import read_cameras, write_cameras
from .errors import Error, FileWarning, MissingFileError, StudyWarning, TooLargeError, UsageError
from .lights import Light
from .objects import FROM_Z_UP, Instance, Object
from .results import Picture, Views
from .scene import Scene

__version__ = _c.VERSION

__all__ = [
    "FROM_Z_UP",
    "Camera",
    "Device",
    "Error",
    "FileWarning",
    "Instance",
    "Keywords",
    "Light",
    "MissingFileError",
    "Object",
    "Picture",
    "Scene",
    "SceneInfo",
    "Study",
    "StudyWarning",
    "Sun",
    "TooLargeError",
    "UsageError",
    "Views",
    "devices",
    "read_cameras",
    "render",
    "study",
    "sun",
    "write_cameras",
]
