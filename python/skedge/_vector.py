from __future__ import annotations

from collections.abc import Sequence
from typing import Any, TypeAlias

import gymnasium
import numpy as np
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from skedge import _native
from skedge._environment import Environment
from skedge._scenario import ScenarioLike
from skedge._values import as_actions, as_count

_Step: TypeAlias = tuple[
    NDArray[np.float32], NDArray[np.float64], NDArray[np.bool_], NDArray[np.bool_], dict[str, Any]
]


class DispatchVectorEnv(Environment, VectorEnv[NDArray[np.float32], ArrayLike, NDArray[Any]]):
    """Many of `skedge/Dispatch-v0`, stepped in one call.

    The step after an episode's end ignores its action and begins the next episode.
    """

    def __init__(
        self,
        num_envs: int = 1,
        scenario: ScenarioLike = "cloud",
        max_episode_steps: int | None = None,
        **options: Any,
    ) -> None:
        self.num_envs = as_count("num_envs", num_envs)
        self._open((self.num_envs, False, False), max_episode_steps, scenario, **options)
        self.metadata = {"autoreset_mode": AutoresetMode.NEXT_STEP, "render_modes": []}
        self.single_observation_space = self._box(len(self.feature_names))
        self.single_action_space = gymnasium.spaces.Discrete(len(self.scenario.candidates))
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)
        self._all = np.ones(self.num_envs, dtype=bool)

    def reset(
        self,
        *,
        seed: int | Sequence[int | None] | None = None,
        options: dict[str, Any] | None = None,
    ) -> tuple[NDArray[np.float32], dict[str, Any]]:
        """One seed s gives the environments s, s + 1, and so on."""
        if isinstance(seed, int | np.integer):
            super().reset(seed=int(seed))
            seed = range(seed, seed + self.num_envs)
        seeds = [None] * self.num_envs if seed is None else seed
        chosen = (options or {}).get("reset_mask", self._all)
        if not len(seeds) == len(chosen) == self.num_envs:
            raise ValueError(f"seeds and a reset_mask must each have {self.num_envs} items")
        for which in np.flatnonzero(chosen).tolist():
            self._begin(which, seeds[which])
        self.closed = False
        observations, *_, info = self._advance(None)
        return observations, info

    def step(self, actions: ArrayLike) -> _Step:
        return self._advance(as_actions(actions, self.num_envs, "the actions").tobytes())

    def _advance(self, actions: bytes | None) -> _Step:
        arrays, ended = _native.step_batch(self._handle, actions)
        observations, rewards, terminated, truncated, masks, tasks = arrays
        present = self._all.copy
        info = {
            "action_mask": masks,
            "task": tasks,
            "ended": ended,
            "_action_mask": present(),
            "_task": present(),
            "_ended": present(),
        }
        for which in terminated.nonzero()[0].tolist():
            info = self._add_info(info, _native.environment_results(self._handle, which), which)
        return observations, rewards, terminated, truncated, info

    def action_masks(self) -> NDArray[np.bool_]:
        """The actions that are allowed, with a row for each environment."""
        return _native.step_batch(self._handle, None)[0][4].view(np.bool_)

    def close_extras(self, **kwargs: Any) -> None:
        self._handle = None
