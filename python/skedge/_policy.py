from __future__ import annotations

import os
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

from skedge import _native
from skedge._scenario import Overrides, ScenarioLike, loaded
from skedge._values import HOLDOUT, PathLike, as_count, as_time_limit


class Policy:
    """A policy that runs in C. `train`, `load` and `rule` make one."""

    def __init__(self, handle: _native.Handle, name: str | None = None) -> None:
        self._handle = handle
        self.name = name or _native.policy_name(handle)

    def __call__(self, decision: _native.Decision) -> int:
        """The index of the candidate that it picks."""
        return _native.ask_policy(self._handle, decision)

    def save(self, path: PathLike) -> None:
        """Writes a safetensors file, which every command takes as a policy."""
        _native.save_policy(self._handle, os.fsencode(path))

    def __reduce__(self) -> tuple[Callable[..., Policy], tuple[Any, ...]]:
        with tempfile.TemporaryDirectory() as folder:
            self.save(path := Path(folder, "policy"))
            return _from_bytes, (path.read_bytes(), self.name)

    def __repr__(self) -> str:
        return f"<skedge.Policy {self.name!r}>"


class Rule(Policy):
    def __reduce__(self) -> tuple[Callable[..., Policy], tuple[Any, ...]]:
        return rule, (_native.policy_name(self._handle),)


def _from_bytes(content: bytes, name: str) -> Policy:
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "policy")).write_bytes(content)
        return Policy(_native.load_policy(os.fsencode(path)), name)


def load(path: PathLike) -> Policy:
    """Reads a saved policy."""
    return Policy(_native.load_policy(os.fsencode(path)), os.fspath(path))


def rule(name: str) -> Policy:
    """A built-in rule that needs no training, to call from a policy or loop of your own."""
    return Rule(_native.find_rule(name))


def train(
    scenario: ScenarioLike,
    agent: str | None = None,
    *,
    overrides: Overrides | None = None,
    trace: Any = None,
    seed: int = 1,
    holdout: float = HOLDOUT,
    time_limit: float | None = None,
    start_from: PathLike | None = None,
    threads: int | None = None,
) -> Policy:
    """Trains an agent, by default `ranker`, as `skedge train` does."""
    handle = _native.train_policy(
        loaded(scenario, overrides, trace)._handle,
        agent,
        seed,
        holdout,
        as_time_limit(time_limit),
        None if start_from is None else os.fsencode(start_from),
        as_count("threads", threads),
    )
    return Policy(handle)
