"""Checks the points, normals and directions that are measured. Each is an array of any shape (..., 3)."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._arrays import as_array
from .errors import UsageError


def as_vectors(value: ArrayLike, name: str) -> NDArray[np.float64]:
    expected = f"{name} must be numbers of shape (..., 3)"
    try:
        array: NDArray[Any] = np.asarray(value)
    except ValueError:
        raise UsageError(f"{expected}, but its rows differ in length") from None
    if array.size and array.dtype.kind not in "iuf":
        raise TypeError(f"{expected}, not {array.dtype if array.ndim else type(value).__name__}")
    if array.shape == (0,):
        array = array.reshape(0, 3)
    if array.shape[-1:] != (3,):
        raise UsageError(f"{expected}, not {array.shape}")
    return as_array(array, name, np.float64, array.shape)


def as_directions(value: ArrayLike, name: str) -> NDArray[np.float32]:
    """Gives them unit length first, so that any length fits a float."""
    vectors = as_vectors(value, name)
    largest = np.abs(vectors).max(axis=-1, keepdims=True)
    if not largest.all():
        place = np.argwhere(largest == 0)[0, :-1].tolist()
        raise UsageError(f"{name}{place or ''} is (0, 0, 0), which is no direction")
    scaled = vectors / largest
    return np.ascontiguousarray(scaled / np.linalg.norm(scaled, axis=-1, keepdims=True), np.float32)


def as_normals(value: ArrayLike, points: NDArray[np.float64]) -> NDArray[np.float32]:
    normals = as_directions(value, "normals")
    try:
        return np.array(np.broadcast_to(normals, points.shape), order="C")
    except ValueError:
        raise UsageError(
            f"normals must have the shape of points, {points.shape}, or (3,), not {normals.shape}"
        ) from None
