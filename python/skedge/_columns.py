"""A trace in memory, as columns of numbers or of text."""

from __future__ import annotations

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Column: TypeAlias = tuple[bytes, bytes | tuple[bytes | None, ...]]

_MISSING = {"None", "nan", "NaN", "NaT", "<NA>"}
_EXACT_INTEGERS = 2**53


def _text(value: object) -> bytes | None:
    """None for a value that stands for none; text that only spells one is kept."""
    if isinstance(value, bytes):
        return value
    text = str(value)
    is_missing = text in _MISSING and not isinstance(value, str)
    return None if is_missing else text.encode(errors="replace")


def _array(values: Any) -> NDArray[Any]:
    if np.ma.is_masked(values):
        values = values.tolist()  # with None for what is masked
    dtype = getattr(values, "dtype", None)
    array = np.asarray(values, "datetime64[ns]" if getattr(dtype, "tz", None) is not None else None)
    # NumPy spells out a NaN among text, and makes floats of integers with gaps.
    is_converted = array.dtype.kind != getattr(dtype, "kind", None)
    if is_converted and (array.dtype.kind in "SU" or _is_too_large(array)):
        return np.asarray(values, object)
    return array


def _is_too_large(array: NDArray[Any]) -> bool:
    """Whether a double may lose digits of it, as of nanoseconds since 1970."""
    if array.dtype.kind not in "iuf":
        return False
    return bool((abs(array[np.isfinite(array)].astype(float)) >= _EXACT_INTEGERS).any())


def _column(name: object, values: Any) -> Column:
    array = _array(values)
    if array.ndim != 1:
        raise ValueError(f"the column {name!r} has shape {array.shape}; it needs a value per task")
    title, kind = str(name).encode(), array.dtype.kind
    if kind == "f" or (kind in "iu" and not _is_too_large(array)):
        return title, array.astype(np.float64, copy=False).tobytes()
    if kind in "mM":
        # A time difference carries its unit, since the column's name may give another.
        texts = (
            np.char.add((array / np.timedelta64(1, "s")).astype(str), " s")
            if kind == "m"
            else array.astype(str)
        )
        array = np.where(np.isnat(array), np.array(None), texts)
    return title, tuple(map(_text, array.tolist()))


def columns_of(table: Any) -> tuple[tuple[Column, ...], int]:
    """Takes a DataFrame, a dict of arrays or a structured array. Also gives the number of rows."""
    if hasattr(table, "items"):
        named = list(table.items())
    else:
        fields = getattr(getattr(table, "dtype", None), "names", None) or ()
        named = [(name, table[name]) for name in fields]
    if not named:
        raise ValueError(
            "a trace is a path, a list of paths, a DataFrame, or a dict of arrays such as "
            "{'arrival': [0, 1], 'work': [5, 8]}"
        )
    # What a DataFrame is indexed by is a column like any other.
    index = getattr(table, "index", None)
    for level in getattr(index, "names", ()):
        if level not in (None, *(name for name, _ in named)):
            named.append((level, table.index.get_level_values(level)))
    return tuple(_column(name, values) for name, values in named), len(named[0][1])
