"""What the three environments share: their options, their description, and pickling."""

from __future__ import annotations

import secrets
from typing import Any

import numpy as np
from gymnasium.spaces import Box, Space

from skedge import _native
from skedge._scenario import Overrides, ScenarioLike, loaded
from skedge._values import HOLDOUT, FeaturesLike, as_count, as_features


class Environment:
    """Attributes:

    scenario: the Scenario, whose `candidates` name the actions.
    features: each feature's unit; a value x is shown as log(1 + x / unit).
    feature_names: a name for each value of an observation.
    objective: what an episode's rewards add up to, but for its sign.
    episode_tasks: the number of tasks to expect in an episode.
    drop_charge: taken from the reward for each drop that the objective does not count.
    """

    def _open(
        self,
        shape: tuple[int, bool, bool],
        max_steps: int | None,
        scenario: ScenarioLike,
        *,
        overrides: Overrides | None = None,
        trace: Any = None,
        split: str = "train",
        holdout: float = HOLDOUT,
        episode_tasks: int | None = None,
        features: FeaturesLike | None = None,
        reward_scale: float = 1.0,
        render_mode: None = None,
    ) -> None:
        """`shape` is how many there are, whether by device, and whether they track use."""
        if render_mode is not None:
            raise TypeError("skedge's environments have no render_mode")
        self.render_mode: str | None = None
        self.scenario = loaded(scenario, overrides, trace)
        self._options = (
            *shape,
            split,
            holdout,
            as_count("episode_tasks", episode_tasks),
            as_count("the limit on steps", max_steps),
            reward_scale,
            as_features(features),
        )
        self._handle: _native.Handle | None = self._create()
        self._seeded = [False] * shape[0]
        shown, self._state_parts, self._cap, self.objective, tasks, charge = (
            _native.describe_environments(self._handle)
        )
        self.episode_tasks = round(tasks)
        self.drop_charge = charge * reward_scale
        self.features = {name: unit for name, (unit, _) in shown.items()}
        suffixes = [f"[{candidate}]" for candidate in self.scenario.candidates]
        self.feature_names = [
            name + suffix
            for name, (_, per_candidate) in shown.items()
            for suffix in (suffixes if per_candidate else [""])
        ]

    def _create(self) -> _native.Handle:
        return _native.create_environments(self.scenario._handle, *self._options)

    def _box(self, *shape: int) -> Space[Any]:
        space = Box(0, self._cap, shape, np.float32)
        # A model that saves its observation space is later scored on the same features and units.
        vars(space)["features"] = self.features
        return space

    def _begin(self, which: int, seed: int | None) -> None:
        # Stable-Baselines3's checker, among others, resets an environment that it has closed.
        if self._handle is None:
            self._handle, self._seeded = self._create(), [False] * len(self._seeded)
        if seed is None and not self._seeded[which]:
            seed = secrets.randbits(48)
        _native.reset_environment(self._handle, which, seed)
        self._seeded[which] = True

    def __getstate__(self) -> dict[str, Any]:
        """Has, in place of the handle, the seeds and actions to play the episodes again."""
        handle, count = self._handle, len(self._seeded)
        histories = handle and [_native.environment_history(handle, i) for i in range(count)]
        return {**vars(self), "_handle": histories, "_seeded": list(self._seeded)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._handle = state["_handle"] and self._create()
        for which, history in enumerate(state["_handle"] or ()):
            if history is not None:
                _native.replay_environment(self._handle, which, history)
