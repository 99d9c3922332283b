"""What a render gives: a picture, or several outputs of the same views."""

from __future__ import annotations

import math
import os
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _c, _calls
from .camera import Camera
from .errors import UsageError

_SHEET_PICTURES = 64
_SHEET_WIDTH = 2048


def _contact_sheet(batch: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """Lays out pictures from all through a batch, each shrunk by a whole factor."""
    count = min(len(batch), _SHEET_PICTURES)
    columns = math.ceil(math.sqrt(count))
    step = math.ceil(columns * max(batch.shape[1:3]) / _SHEET_WIDTH)
    height, width = batch[0, ::step, ::step].shape[:2]
    sheet = np.zeros((math.ceil(count / columns) * height, columns * width, batch.shape[3]), np.uint8)
    for i in range(count):
        top, left = i // columns * height, i % columns * width
        sheet[top : top + height, left : left + width] = batch[i * len(batch) // count, ::step, ::step]
    return sheet


def _keeps_channels(index: Any, ndim: int) -> bool:
    """Whether an index leaves rows, columns and RGB or RGBA as the last three axes."""
    parts = list(index) if isinstance(index, tuple) else [index]
    if any(part is None or np.ndim(part) > 1 for part in parts):
        return False
    gap = next((i for i, part in enumerate(parts) if part is Ellipsis), len(parts))
    parts[gap : gap + 1] = [slice(None)] * (ndim - sum(part is not Ellipsis for part in parts))
    return all(isinstance(part, slice) for part in parts[-3:])


class Picture(np.ndarray[Any, np.dtype[np.uint8]]):
    """An array of sRGB with straight alpha, (H, W, 4) or (N, H, W, 4), that shows itself in a notebook.

    Arithmetic, and a slice that is no picture, give plain arrays.
    """

    def _is_picture(self) -> bool:
        return self.dtype == np.uint8 and self.ndim in (3, 4) and self.shape[-1] in (3, 4) and self.size > 0

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes one picture as .png, .jpg or .webp. The file appears whole or not at all."""
        if not self._is_picture() or self.ndim != 3:
            raise UsageError(f"save() takes one picture of shape (H, W, 4), not {self.shape}")
        name, (height, width, channels) = os.fsencode(path), self.shape
        if b"\0" in name:
            raise UsageError(f"{path!r} holds a null character")
        pixels = np.full((height, width, 4), 255, np.uint8)
        pixels[..., :channels] = self
        file = _c.gnr_file_info()
        _c.gnr_check_image(name, width, height, file)
        if file.format != _c.GNR_FORMAT_SRGB8:
            raise UsageError(f"{path}: save() writes .png, .jpg or .webp; output= writes the other kinds")
        if not file.has_alpha and pixels[..., 3].min() < 255:
            raise UsageError(f"{path}: the file cannot hold the picture's transparency; use .png or .webp")
        _calls.run(lambda _: _c.gnr_write_image(name, width, height, file.format, pixels.ctypes.data))

    def _repr_png_(self) -> bytes | None:
        if not self._is_picture():
            return None
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "picture.png")
            (self if self.ndim == 3 else _contact_sheet(np.asarray(self)).view(Picture)).save(path)
            return path.read_bytes()

    def __getitem__(self, index: Any) -> Any:
        part = np.asarray(self)[index]
        if isinstance(part, np.ndarray) and part.ndim >= 3 and _keeps_channels(index, self.ndim):
            picture = part.view(Picture)
            return picture if picture._is_picture() else part
        return part

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        if array is self:
            return self
        return np.asarray(array) if array.ndim else array[()]

    def astype(self, *arguments: Any, **keywords: Any) -> Any:
        return np.asarray(self).astype(*arguments, **keywords)


class Views(Mapping[str, NDArray[Any]]):
    """The arrays of the outputs that `show` listed, by their words.

    `cameras` has the camera of each view. `names` has, for each output of ids, the name of each id from 0.
    """

    def __init__(
        self,
        arrays: Mapping[str, NDArray[Any]],
        cameras: Sequence[Camera],
        names: Mapping[str, tuple[str | None, ...]],
    ) -> None:
        self._arrays = dict(arrays)
        self.cameras = cameras
        self.names = dict(names)

    def __getitem__(self, output: str) -> NDArray[Any]:
        if output not in self._arrays:
            raise KeyError(f"{output!r} is not one of the outputs that show= listed: {', '.join(self)}")
        return self._arrays[output]

    def __iter__(self) -> Iterator[str]:
        return iter(self._arrays)

    def __len__(self) -> int:
        return len(self._arrays)

    def __repr__(self) -> str:
        return f"<Views {', '.join(f'{word}: {a.dtype} {a.shape}' for word, a in self.items())}>"

    def _repr_png_(self) -> bytes | None:
        picture = self.get("picture")
        return picture._repr_png_() if isinstance(picture, Picture) else None
