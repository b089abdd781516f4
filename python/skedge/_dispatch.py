from __future__ import annotations

from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray

from skedge import _native
from skedge._environment import Environment
from skedge._native import step_one
from skedge._scenario import ScenarioLike


class DispatchEnv(Environment, gymnasium.Env[NDArray[np.float32], np.int64]):
    """`skedge/Dispatch-v0`: each step shows one task, and the action is where to send it."""

    def __init__(self, scenario: ScenarioLike = "cloud", **options: Any) -> None:
        self._open((1, False, True), None, scenario, **options)
        self.observation_space = self._box(len(self.feature_names))
        self.action_space = gymnasium.spaces.Discrete(len(self.scenario.candidates))

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[NDArray[np.float32], dict[str, Any]]:
        self._begin(0, seed)
        super().reset(seed=None if seed is None else int(seed))
        observation, *_, info = _native.show_one(self._handle)
        return observation, info

    def step(
        self, action: int | np.integer[Any]
    ) -> tuple[NDArray[np.float32], float, bool, bool, dict[str, Any]]:
        return step_one(self._handle, action)

    @property
    def decision(self) -> _native.Decision | None:
        """The task that is shown, unscaled; None once there are no more."""
        return _native.environment_decision(self._handle)

    def action_masks(self) -> NDArray[np.bool_]:
        """The actions that are allowed, as sb3-contrib's MaskablePPO asks for them."""
        mask: NDArray[np.int8] = _native.show_one(self._handle)[-1]["action_mask"]
        return mask.view(np.bool_)

    def close(self) -> None:
        self._handle = None
