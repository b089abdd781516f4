from collections.abc import Callable
from typing import Any, NamedTuple, TypeAlias, final

import numpy as np
from numpy.typing import NDArray

VERSION: str
HOLD: int

@final
class Decision:
    """One task, and what is known of its candidates. Valid until it is answered."""

    task: int
    arrival: float
    work: float
    cpu_share: float
    data: float
    deadline: float
    hint: float
    cores: int
    class_index: int
    source: int
    lane: int
    home: int
    now: float
    count: int
    node_count: int
    may_hold: bool
    allowed: NDArray[np.bool_]
    predicted_finish: NDArray[np.float64]
    predicted_wait: NDArray[np.float64]
    predicted_run: NDArray[np.float64]
    predicted_transfer: NDArray[np.float64]
    predicted_cost: NDArray[np.float64]
    predicted_energy: NDArray[np.float64]
    speed: NDArray[np.float64]
    backlog: NDArray[np.float64]
    held: NDArray[np.int64]
    free_cores: NDArray[np.int64]
    observation: NDArray[np.float32]
    def random(self) -> float: ...

class Ended(NamedTuple):
    """What became of a task."""

    task: int
    source: int
    candidate: int
    response: float | None
    reward: float
    dropped: bool
    outcome: str

class Handle: ...

Features: TypeAlias = tuple[tuple[str, float], ...]
UserPolicy: TypeAlias = tuple[str, bool, Callable[[int], object], Callable[..., object], Features]
Members: TypeAlias = bytes | tuple[Handle | UserPolicy, ...]
History: TypeAlias = tuple[int, int, int, bytes]
Round: TypeAlias = tuple[NDArray[np.float32], NDArray[np.int8], NDArray[np.int64]]
_Step: TypeAlias = tuple[NDArray[np.float32], float, bool, bool, dict[str, Any]]
_Batch: TypeAlias = tuple[
    NDArray[np.float32],
    NDArray[np.float64],
    NDArray[np.bool_],
    NDArray[np.bool_],
    NDArray[np.int8],
    NDArray[np.int64],
]

def load_scenario(request: tuple[Any, ...], /) -> Handle: ...
def scenario_candidates(scenario: Handle, /) -> list[str]: ...
def scenario_devices(scenario: Handle, /) -> list[tuple[str, int]]: ...
def scenario_json(scenario: Handle, /) -> str: ...
def train_policy(
    scenario: Handle,
    agent: str | None,
    seed: int,
    holdout: float,
    time_limit: float,
    start_from: bytes | None,
    threads: int,
    /,
) -> Handle: ...
def load_policy(path: bytes, /) -> Handle: ...
def find_rule(name: str, /) -> Handle: ...
def save_policy(policy: Handle, path: bytes, /) -> None: ...
def policy_name(policy: Handle, /) -> str: ...
def ask_policy(policy: Handle, decision: Decision, /) -> int: ...
def compare_policies(
    scenario: Handle,
    options: tuple[Any, ...],
    members: tuple[Members, ...],
    threads: int,
    single_run: bool,
    logs_tasks: bool,
    /,
) -> tuple[Handle, bytes | None]: ...
def comparison_text(comparison: Handle, format: str, /) -> str: ...
def write_comparison_report(comparison: Handle, command: str, path: bytes, /) -> None: ...
def create_sweep(
    request: tuple[Any, ...], options: tuple[Any, ...], varied: tuple[bytes, ...], command: str, /
) -> Handle: ...
def plan_sweep(sweep: Handle, folder: bytes, threads: int, /) -> int: ...
def has_cell(sweep: Handle, cell: int, /) -> bool: ...
def compute_cell(sweep: Handle, cell: int, threads: int, /) -> bytes: ...
def store_cell(sweep: Handle, cell: int, text: bytes, /) -> None: ...
def run_sweep(sweep: Handle, threads: int, /) -> tuple[int, int]: ...
def merge_sweep(sweep: Handle, /) -> None: ...
def write_sweep_report(folder: bytes, path: bytes, /) -> None: ...
def create_environments(
    scenario: Handle,
    count: int,
    by_device: bool,
    keeps_use: bool,
    split: str,
    holdout: float,
    episode_tasks: int,
    max_steps: int,
    reward_scale: float,
    features: Features,
    /,
) -> Handle: ...
def describe_environments(
    environments: Handle | None, /
) -> tuple[dict[str, tuple[float, bool]], dict[str, int], float, str, float, float]: ...
def reset_environment(environments: Handle | None, which: int, seed: int | None, /) -> None: ...
def environment_history(environments: Handle, which: int, /) -> History | None: ...
def replay_environment(environments: Handle | None, which: int, history: History, /) -> None: ...
def environment_decision(environments: Handle | None, /) -> Decision | None: ...
def environment_state(environments: Handle | None, /) -> NDArray[np.float32]: ...
def environment_results(environments: Handle | None, which: int, /) -> dict[str, Any]: ...
def step_one(environments: Handle | None, action: object, /) -> _Step: ...
def show_one(environments: Handle | None, /) -> _Step: ...
def step_batch(
    environments: Handle | None, actions: bytes | None, /
) -> tuple[_Batch, NDArray[np.void]]: ...
def step_devices(
    environments: Handle | None, actions: bytes | None, /
) -> tuple[Round, NDArray[np.float64], bool, bool, list[Ended]]: ...
