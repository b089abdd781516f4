"""Python values as the extension module takes them."""

from __future__ import annotations

import json
import operator
import os
import re
from collections.abc import Iterable, Mapping
from numbers import Real
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

if TYPE_CHECKING:
    from skedge._native import Features

PathLike: TypeAlias = str | os.PathLike[str]
FeaturesLike: TypeAlias = Iterable[str] | Mapping[str, float]

HOLDOUT = 0.4

# Words, paths and quantities, but not what YAML or --vary reads as nothing or as a range.
_BARE = re.compile(r"(?!(?i:null)$|.*\.\.)[\w./][\w./-]*( [\w./-]+)*", re.ASCII)


def _plain(value: object) -> Any:
    if hasattr(value, "tolist"):
        return value.tolist()
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, range):
        return list(value)
    raise ValueError(f"a scenario holds numbers, text, lists and dicts, not {value!r}")


def as_yaml(value: object) -> str:
    """JSON, which is YAML too."""
    return json.dumps(value, default=_plain, ensure_ascii=False, indent=0)


def as_setting(key: str, value: object) -> bytes:
    """KEY=VALUE as on the command line, where text is read as YAML."""
    return os.fsencode(f"{key}={value if isinstance(value, str) else as_yaml(value)}")


def _as_item(value: object) -> str:
    """Text that needs no quotes gets none, since results.csv would show them."""
    text = os.fspath(value) if isinstance(value, os.PathLike) else value
    return text if isinstance(text, str) and _BARE.fullmatch(text) else as_yaml(value)


def as_varied(key: str, values: object) -> bytes:
    """KEY=VALUES as --vary takes it."""
    return as_setting(
        key, f"[{','.join(map(_as_item, values))}]" if isinstance(values, list) else values
    )


def as_count(name: str, value: int | None) -> int:
    """A whole number from 1, or 0 for None."""
    if value is None:
        return 0
    if not hasattr(value, "__index__") or not 1 <= operator.index(value) < 2**31:
        raise ValueError(f"{name} must be a whole number from 1, not {value!r}")
    return operator.index(value)


def as_time_limit(seconds: float | None) -> float:
    if seconds is not None and not (isinstance(seconds, Real) and float(seconds) > 0):
        raise ValueError(f"time_limit must be a positive number of seconds, not {seconds!r}")
    return seconds or 0.0


def as_features(features: FeaturesLike | None) -> Features:
    if isinstance(features, Mapping):
        return tuple(features.items())
    names = [features] if isinstance(features, str) else () if features is None else features
    return tuple((name, 0.0) for name in names)


def as_actions(actions: ArrayLike, count: int, whose: str) -> NDArray[np.int64]:
    array = np.asarray(actions)
    if array.dtype.kind not in "iu" or array.ndim > 1 or array.size != count:
        raise ValueError(
            f"{whose} must be integers of shape ({count},), "
            f"not {array.dtype} of shape {array.shape}"
        )
    return array.astype(np.int64, copy=False)
