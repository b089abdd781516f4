"""The PettingZoo environment."""

from __future__ import annotations

from collections.abc import Mapping
from itertools import accumulate
from typing import Any, TypeAlias

import numpy as np
from gymnasium.spaces import Box, MultiDiscrete
from numpy.typing import ArrayLike, NDArray
from pettingzoo import ParallelEnv

from skedge import _native
from skedge._devices import Devices, Infos, Observations
from skedge._environment import Environment
from skedge._scenario import ScenarioLike

_Step: TypeAlias = tuple[Observations, dict[str, float], dict[str, bool], dict[str, bool], Infos]


class DevicesEnv(Environment, ParallelEnv[str, NDArray[np.float32], ArrayLike]):
    """One agent for each device. It sees a row, and gives an action, for each of its lanes.

    `state_parts` says where each named part of `state()` lies.
    """

    def __init__(
        self, scenario: ScenarioLike = "edge", max_cycles: int | None = None, **options: Any
    ) -> None:
        self._open((1, True, True), max_cycles, scenario, **options)
        self.metadata = {"name": "skedge_devices_v0", "render_modes": []}
        self.feature_names.insert(0, "has_task")
        self._devices = Devices(self.scenario)
        self.possible_agents = list(self._devices.lanes)
        self.agents: list[str] = []
        width, candidates = len(self.feature_names), len(self.scenario.candidates)
        devices = self.scenario.devices.items()
        self.observation_spaces = {name: self._box(lanes, width) for name, lanes in devices}
        self.action_spaces = {name: MultiDiscrete([candidates] * lanes) for name, lanes in devices}
        edges = [0, *accumulate(self._state_parts.values())]
        self.state_parts = dict(zip(self._state_parts, map(slice, edges, edges[1:]), strict=True))
        self.state_space = Box(0, self._cap, (edges[-1],), np.float32)

    def observation_space(self, agent: str) -> Any:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    def reset(
        self, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observations, Infos]:
        self._begin(0, seed)
        self.agents = list(self.possible_agents)
        observations, *_, infos = self._advance(None)
        return observations, infos

    def step(self, actions: Mapping[str, ArrayLike]) -> _Step:
        return self._advance(self._devices.gather(actions))

    def _advance(self, actions: bytes | None) -> _Step:
        arrays, rewards, terminated, truncated, ended = _native.step_devices(self._handle, actions)
        observations, infos = self._devices.show(arrays)
        agents = self.possible_agents
        results = _native.environment_results(self._handle, 0) if terminated else {}
        for info in infos.values():
            info.update(results, ended=[])
        for task in ended:
            infos[agents[task.source]]["ended"].append(task)
        if terminated or truncated:
            self.agents = []
        return (
            observations,
            dict(zip(agents, rewards.tolist(), strict=True)),
            dict.fromkeys(agents, terminated),
            dict.fromkeys(agents, truncated),
            infos,
        )

    def state(self) -> NDArray[np.float32]:
        """The whole system, for a centralised critic."""
        return _native.environment_state(self._handle)

    def render(self) -> None:
        """There is nothing to draw."""

    def close(self) -> None:
        self._handle = None
