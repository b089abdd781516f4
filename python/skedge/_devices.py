"""A round's arrays, which have a row for each lane, as dicts by device; and the way back."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from skedge._scenario import Scenario
from skedge._values import as_actions

if TYPE_CHECKING:
    from skedge._native import Round

Observations: TypeAlias = dict[str, NDArray[np.float32]]
Infos: TypeAlias = dict[str, dict[str, Any]]


class Devices:
    def __init__(self, scenario: Scenario) -> None:
        self.lanes: dict[str, slice] = {}
        end = 0
        for name, count in scenario.devices.items():
            self.lanes[name] = slice(end, end := end + count)
        self._busy = np.zeros(end, dtype=bool)

    def show(self, arrays: Round) -> tuple[Observations, Infos]:
        observations, masks, tasks = arrays
        self._busy = tasks >= 0
        mask_of_lane = tuple(masks)
        return {name: observations[lanes] for name, lanes in self.lanes.items()}, {
            name: {"action_mask": mask_of_lane[lanes], "task": tasks[lanes]}
            for name, lanes in self.lanes.items()
        }

    def gather(self, actions: Mapping[str, ArrayLike]) -> bytes:
        if not isinstance(actions, Mapping):
            raise ValueError(f"the actions must be a dict by device, not {type(actions).__name__}")
        flat = np.zeros(len(self._busy), dtype=np.int64)
        for name, action in actions.items():
            if (lanes := self.lanes.get(name)) is None:
                raise ValueError(f"there is no device called {name!r}")
            flat[lanes] = as_actions(action, lanes.stop - lanes.start, f"the actions of {name}")
        for name in self.lanes.keys() - actions.keys():
            if self._busy[self.lanes[name]].any():
                raise ValueError(f"{name} has a task, and was given no action")
        return flat.tobytes()
