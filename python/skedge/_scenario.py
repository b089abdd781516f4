from __future__ import annotations

import json
import os
from collections.abc import Mapping
from typing import Any, NamedTuple, TypeAlias

from skedge import _native
from skedge._columns import Column, columns_of
from skedge._values import PathLike, as_setting, as_yaml

Overrides: TypeAlias = Mapping[str, object]
_BUILT_IN_MARKS = b"./"


class Request(NamedTuple):
    """All that a scenario is loaded from."""

    name: bytes
    text: str | None = None
    overrides: tuple[bytes, ...] = ()
    traces: tuple[bytes, ...] = ()
    trace_format: str | None = None
    columns: tuple[Column, ...] = ()
    rows: int = 0
    replay: bool = False

    def from_any_folder(self) -> Request:
        """The same, for a process that may have another working folder."""
        is_path = self.text is None and any(mark in self.name for mark in _BUILT_IN_MARKS)
        return self._replace(
            name=os.path.abspath(self.name) if is_path else self.name,
            traces=tuple(map(os.path.abspath, self.traces)),
        )


def _with_trace(request: Request, trace: Any) -> Request:
    paths = [trace] if isinstance(trace, str | os.PathLike) else trace
    is_list = isinstance(paths, list | tuple)
    if is_list and paths and all(isinstance(path, str | os.PathLike) for path in paths):
        return request._replace(traces=tuple(map(os.fsencode, paths)), columns=(), rows=0)
    columns, rows = columns_of(trace)
    return request._replace(traces=(), columns=columns, rows=rows)


def request_for(
    source: ScenarioLike,
    overrides: Overrides | None = None,
    trace: Any = None,
    trace_format: str | None = None,
) -> Request:
    if isinstance(source, Scenario):
        request = source._request
    elif isinstance(source, Mapping):
        request = Request(b"scenario", as_yaml(source))
    elif isinstance(source, str | os.PathLike):
        request = Request(os.fsencode(source))
    else:
        raise ValueError(f"a scenario is a name, a path or a dict, not {source!r}")
    if not isinstance(overrides, Mapping | None):
        raise ValueError(f"overrides are a dict, such as {{'workload.load': 0.9}}: {overrides!r}")
    settings = tuple(as_setting(key, value) for key, value in (overrides or {}).items())
    request = request._replace(
        overrides=request.overrides + settings, trace_format=trace_format or request.trace_format
    )
    return request if trace is None else _with_trace(request, trace)


class Scenario:
    """A cluster and its workload, loaded once.

    `source` is a built-in name, a path, a dict or another Scenario. `overrides` maps dotted keys
    to values, as `--set` does. `trace` is a path, a list of paths, a DataFrame or a dict of arrays.
    """

    def __init__(
        self,
        source: ScenarioLike,
        overrides: Overrides | None = None,
        *,
        trace: Any = None,
        trace_format: str | None = None,
    ) -> None:
        self.__setstate__(request_for(source, overrides, trace, trace_format))

    def __getstate__(self) -> Request:
        return self._request

    def __setstate__(self, request: Request) -> None:
        self._handle = _native.load_scenario(request)
        self._request = request.from_any_folder()

    def __deepcopy__(self, memo: dict[int, object]) -> Scenario:
        return self

    def __repr__(self) -> str:
        return f"<skedge.Scenario {os.fsdecode(self._request.name)!r}>"

    @property
    def candidates(self) -> list[str]:
        """What each action stands for: the nodes, then `local` if devices can compute."""
        return _native.scenario_candidates(self._handle)

    @property
    def devices(self) -> dict[str, int]:
        """The number of lanes of each device."""
        return dict(_native.scenario_devices(self._handle))

    def to_dict(self) -> dict[str, Any]:
        """The scenario as resolved: after `extends` and the overrides."""
        resolved: dict[str, Any] = json.loads(_native.scenario_json(self._handle))
        return resolved


ScenarioLike: TypeAlias = PathLike | Mapping[str, Any] | Scenario


def loaded(
    source: ScenarioLike, overrides: Overrides | None, trace: Any, replay: bool = False
) -> Scenario:
    """The scenario, loaded again only if something about it changes."""
    request = request_for(source, overrides, trace)._replace(replay=replay)
    if isinstance(source, Scenario) and request == source._request:
        return source
    scenario = Scenario.__new__(Scenario)
    scenario.__setstate__(request)
    return scenario
