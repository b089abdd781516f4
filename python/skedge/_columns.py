"""A trace in memory, as columns of numbers or of text."""

from __future__ import annotations

from typing import Any, TypeAlias

import numpy as np

Column: TypeAlias = tuple[bytes, bytes | tuple[bytes | None, ...]]

_MISSING = {"None", "nan", "NaT", "<NA>"}


def _column(name: object, values: Any) -> Column:
    if np.ma.is_masked(values):
        values = values.tolist()  # with None for what is masked
    has_zone = getattr(getattr(values, "dtype", None), "tz", None) is not None
    array = np.asarray(values, "datetime64[ns]" if has_zone else None)
    if array.ndim != 1:
        raise ValueError(f"the column {name!r} has shape {array.shape}; it needs a value per task")
    title = str(name).encode()
    if array.dtype.kind == "m":
        array = array / np.timedelta64(1, "s")
    if array.dtype.kind in "iuf":
        return title, array.astype(np.float64, copy=False).tobytes()
    texts = array.astype(str).tolist() if array.dtype.kind in "MS" else map(str, array.tolist())
    return title, tuple(None if text in _MISSING else text.encode() for text in texts)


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
    # Times that a DataFrame is indexed by are a column like any other.
    index = getattr(table, "index", None)
    if getattr(index, "name", None) not in (None, *(name for name, _ in named)):
        named.append((table.index.name, index))
    return tuple(_column(name, values) for name, values in named), len(named[0][1])
