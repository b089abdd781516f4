from __future__ import annotations

import functools
import itertools
import os
import warnings
from collections.abc import Iterable, Mapping
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Executor, Future, wait
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from skedge import _native
from skedge._compare import Options, describe_call, options_for, read_csv
from skedge._entrant import Policies, entrants_of, is_named_only, replays, with_baseline
from skedge._scenario import Overrides, Request, ScenarioLike, request_for
from skedge._values import HOLDOUT, PathLike, as_count, as_varied

if TYPE_CHECKING:
    import pandas as pd

_Recipe: TypeAlias = tuple[Request, Options, tuple[bytes, ...], str]

# Enough for a large cluster, without a future in memory for each of a million cells.
_MOST_SUBMITTED = 4096


@dataclass(frozen=True)
class Sweep:
    """A finished sweep: its folder, and how many cells were run and how many were there."""

    folder: Path
    ran: int
    reused: int

    def to_pandas(self) -> pd.DataFrame:
        """Its results.csv: a row for each cell and policy."""
        return read_csv(self.folder / "results.csv")

    def report(self, path: PathLike) -> None:
        """Writes the HTML report."""
        _native.write_sweep_report(os.fsencode(self.folder), os.fsencode(path))


# A worker keeps the sweep, and with it the hashes of input files that have not changed.
_sweep_on_worker = functools.lru_cache(maxsize=1)(_native.create_sweep)


def _compute(recipe: _Recipe, cell: int, threads: int) -> bytes:
    return _native.compute_cell(_sweep_on_worker(*recipe), cell, threads)


def _run_on(
    executor: Executor, handle: _native.Handle, recipe: _Recipe, cells: int, threads: int
) -> tuple[int, int]:
    """Gives the number of cells that were run, and of those that failed."""
    missing = (cell for cell in range(cells) if not _native.has_cell(handle, cell))
    submitted: dict[Future[bytes], int] = {}
    ran = failed = 0
    try:
        while True:
            for cell in itertools.islice(missing, _MOST_SUBMITTED - len(submitted)):
                submitted[executor.submit(_compute, recipe, cell, threads)] = cell
            if not submitted:
                return ran, failed
            done = wait(submitted, return_when=FIRST_COMPLETED).done
            for future in sorted(done, key=lambda future: future.exception() is not None):
                cell, error = submitted.pop(future), future.exception()
                if isinstance(error, BrokenExecutor | KeyboardInterrupt):
                    raise error
                if error is None:
                    _native.store_cell(handle, cell, future.result())
                    ran += 1
                else:
                    warnings.warn(f"cell {cell} failed: {error}", stacklevel=3)
                    failed += 1
    finally:
        for future in submitted:
            future.cancel()


def sweep(
    scenario: ScenarioLike,
    vary: Mapping[str, str | Iterable[object]],
    out: PathLike,
    *,
    policies: Policies | None = None,
    overrides: Overrides | None = None,
    trace: PathLike | list[PathLike] | None = None,
    baseline: PathLike | None = None,
    seed: int = 1,
    seeds: int | None = None,
    train_seeds: int = 1,
    holdout: float = HOLDOUT,
    time_limit: float | None = None,
    threads: int | None = None,
    executor: Any = None,
) -> Sweep:
    """A resumable grid of comparisons, in the same folder as `skedge sweep` keeps.

    `vary` gives each key a list of values, or text as `--vary` takes it. With an `executor`, which
    is any of `concurrent.futures` or a Dask client, its workers compute the cells, each on
    `threads` (by default one), and this process stores them.
    """
    if not isinstance(vary, Mapping):
        raise ValueError(f"vary is a dict, such as {{'workload.load': [0.5, 0.9]}}: {vary!r}")
    entrants = entrants_of(policies)
    baseline = with_baseline(entrants, baseline)
    for name, entrant in entrants.items():
        if not is_named_only(entrant):
            raise ValueError(
                f"a sweep could not tell when '{name}' changes; "
                "it takes rules, agents and policy files, by their own names"
            )
    options = options_for(entrants, baseline, seed, seeds, train_seeds, holdout, time_limit)
    request = request_for(scenario, overrides, trace)._replace(replay=replays(entrants, baseline))
    values = {
        key: list(given) if isinstance(given, Iterable) and not isinstance(given, str) else given
        for key, given in vary.items()
    }
    varied = tuple(as_varied(key, given) for key, given in values.items())
    command = describe_call("sweep", request.name, options, vary=values)
    handle = _native.create_sweep(request, options, varied, command)
    thread_count = as_count("threads", threads)
    cells = _native.plan_sweep(handle, os.fsencode(out), thread_count)
    if executor is None:
        ran, failed = _native.run_sweep(handle, thread_count)
    else:
        if hasattr(executor, "get_executor"):
            executor = executor.get_executor(pure=False)
        recipe = (request.from_any_folder(), options, varied, "")
        ran, failed = _run_on(executor, handle, recipe, cells, thread_count or 1)
    _native.merge_sweep(handle)
    if failed:
        raise RuntimeError(
            f"{failed} of the {cells} cells failed; the rest are in {os.fspath(out)}, "
            "and the same call tries those again"
        )
    return Sweep(Path(out).absolute(), ran, cells - ran)
