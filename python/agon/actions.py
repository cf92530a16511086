"""Brings what a trainer answers into the few forms that the native batch reads."""

import json
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

Batched = NDArray[Any] | list[NDArray[Any] | str | Exception]


def batched(value: object, *, is_tensor: bool) -> Batched:
    """One array, or an entry for each row. Where a value is at fault, the batch names its seat.

    Without `is_tensor`, the manifest declares JSON, and so numbers are spelt out too.
    """
    if hasattr(value, "__array__"):
        array = np.asarray(value, order="C")
        if is_tensor and array.ndim > 0 and array.dtype.kind not in "OU":
            return array
        value = array.tolist()
    if isinstance(value, str | bytes) or not isinstance(value, Sequence):
        return []
    return [_entry(row, is_tensor) for row in value]


def _entry(row: object, is_tensor: bool) -> NDArray[Any] | str | Exception:
    if isinstance(row, Exception):
        return row
    try:
        if is_tensor and hasattr(row, "__array__"):
            array = np.asarray(row, order="C")
            if array.ndim > 0 and array.dtype.kind not in "OU":
                return array
        return json.dumps(row, separators=(",", ":"), allow_nan=False, default=_plain)
    except (TypeError, ValueError, RecursionError) as error:
        return error


def _plain(value: object) -> Any:
    if hasattr(value, "__array__"):
        return np.asarray(value).tolist()
    raise TypeError(f"JSON cannot express a {type(value).__name__}; use lists, dicts and arrays")


def orders(value: object) -> Batched:
    """As `batched`, where a row may also be a list of the numbers of moves."""
    if isinstance(value, list | tuple):
        value = [np.array(row) if _is_numbers(row) else row for row in value]
    return batched(value, is_tensor=True)


def _is_numbers(row: object) -> bool:
    if not isinstance(row, list | tuple) or not row:
        return False
    return all(type(move) is int or isinstance(move, np.integer) for move in row)
