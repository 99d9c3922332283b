"""Takes colours and textures in the forms that people have them."""

from __future__ import annotations

import os
import re
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _c
from .errors import UsageError

Floats = NDArray[np.floating[Any]]


def to_linear(srgb: Floats) -> Floats:
    return np.where(srgb <= 0.04045, srgb / 12.92, ((srgb + 0.055) / 1.055) ** 2.4)


def to_srgb(linear: Floats) -> Floats:
    return np.where(linear <= 0.0031308, linear * 12.92, 1.055 * linear ** (1 / 2.4) - 0.055)


def _as_numbers(value: object, name: str) -> NDArray[Any]:
    try:
        array = np.asarray(value)
    except ValueError:
        raise UsageError(f"{name} must be an array of numbers, but its rows differ in length") from None
    if array.dtype.kind not in "biuf":
        raise TypeError(f"{name} must be numbers, not {array.dtype if array.ndim else type(value).__name__}")
    return array


def _to_shares(array: NDArray[Any], name: str) -> Floats:
    """Plain integers that are all 0 or 1, as in (1, 0, 0), are meant as shares too."""
    low, high = array.min(initial=0), array.max(initial=0)
    if array.dtype.kind == "u" and array.itemsize <= 2:
        full = 256**array.itemsize - 1
    else:
        full = 255 if array.dtype.kind in "iu" and high > 1 else 1
    # Arithmetic may leave a float a little outside.
    if not (low >= -1e-4 and high <= full + 1e-4):
        bad = high if low >= 0 else low
        raise UsageError(f"{name} holds {bad}, but must be floats from 0 to 1 or integers from 0 to 255")
    shares: Floats = np.clip(array.astype(np.float32) / np.float32(full), 0, 1)
    return shares


def take_colors(value: object, name: str, *, is_linear: bool = False) -> Floats:
    """Gives linear RGBA of shape (4,) or (N, 4)."""
    if isinstance(value, str):
        if not re.fullmatch(r"#?([0-9a-fA-F]{2}){3,4}", value):
            raise UsageError(f"{name} must be numbers or text such as '#ff8800', not {value!r}")
        value = np.frombuffer(bytes.fromhex(value.lstrip("#")), np.uint8)
    array = _as_numbers(value, name)
    if array.ndim not in (1, 2) or array.shape[-1] not in (3, 4):
        raise UsageError(
            f"{name} must be RGB or RGBA, of shape (3,), (4,), (N, 3) or (N, 4), not {array.shape}"
        )
    colors = np.ones((*array.shape[:-1], 4), np.float32)
    colors[..., : array.shape[-1]] = _to_shares(array, name)
    if not is_linear:
        colors[..., :3] = np.minimum(to_linear(colors[..., :3]), 1)
    return colors


def take_texture(value: Any, name: str, *, is_linear: bool = False) -> NDArray[np.uint8]:
    """Gives RGBA bytes of shape (H, W, 4). Linear colours are encoded as sRGB, and other bytes pass as they are."""
    if isinstance(value, str | os.PathLike):
        raise TypeError(f"{name} must be numbers, not {type(value).__name__}; PIL.Image.open() reads a file")
    # As an array, a Pillow image with a palette or in CMYK would not hold its colours.
    if isinstance(mode := getattr(value, "mode", None), str):
        value = (
            np.asarray(value, np.uint16)
            if mode[0] == "I"
            else value
            if mode == "F"
            else value.convert("RGBA")
        )
    array = _as_numbers(value, name)
    if not (array.ndim == 2 or (array.ndim == 3 and 1 <= array.shape[2] <= 4)):
        raise UsageError(
            f"{name} must be an image of shape (H, W), (H, W, 3) or (H, W, 4), not {array.shape}"
        )
    if not all(1 <= side <= _c.GNR_MAX_SIZE for side in array.shape[:2]):
        raise UsageError(
            f"{name} has the shape {array.shape}, but its sides must be from 1 to {_c.GNR_MAX_SIZE}"
        )
    array = np.atleast_3d(array)
    color_count = 3 if array.shape[2] >= 3 else 1
    if array.dtype != np.uint8 or is_linear:
        shares = _to_shares(array, name)
        if is_linear:
            shares[..., :color_count] = to_srgb(shares[..., :color_count])
        array = np.rint(shares * 255)
    texels = np.full((*array.shape[:2], 4), 255, np.uint8)
    texels[..., :3] = array[..., :color_count]
    if array.shape[2] > color_count:
        texels[..., 3] = array[..., -1]
    return texels
