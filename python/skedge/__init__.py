"""Which machine should run this task? Compare rules, train policies, or bring your own."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import gymnasium

from skedge._compare import Comparison, Estimate, compare, run
from skedge._dispatch import DispatchEnv
from skedge._entrant import Entrant
from skedge._native import HOLD, VERSION, Decision, Ended
from skedge._policy import Policy, load, rule, train
from skedge._scenario import Scenario, ScenarioLike
from skedge._sweep import Sweep, sweep
from skedge._vector import DispatchVectorEnv

if TYPE_CHECKING:
    from skedge.parallel import DevicesEnv

__all__ = [
    "HOLD",
    "Comparison",
    "Decision",
    "DispatchEnv",
    "DispatchVectorEnv",
    "Ended",
    "Entrant",
    "Estimate",
    "Policy",
    "Scenario",
    "Sweep",
    "compare",
    "load",
    "parallel_env",
    "rule",
    "run",
    "sweep",
    "train",
]
__version__ = VERSION


def parallel_env(scenario: ScenarioLike = "edge", **options: Any) -> DevicesEnv:
    """A PettingZoo environment with one agent for each device. Needs `skedge[pettingzoo]`."""
    from skedge.parallel import DevicesEnv

    return DevicesEnv(scenario, **options)


# The environment refuses calls out of order itself, so it needs no wrapper to slow it down.
gymnasium.register(
    "skedge/Dispatch-v0",
    entry_point="skedge:DispatchEnv",
    vector_entry_point="skedge:DispatchVectorEnv",
    order_enforce=False,
    disable_env_checker=True,
)
