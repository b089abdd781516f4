from __future__ import annotations

import io
import json
import math
import os
from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

from skedge import _native
from skedge._entrant import Entrant, Policies, entrants_of, members_of, replays, with_baseline
from skedge._scenario import Overrides, ScenarioLike, loaded
from skedge._values import HOLDOUT, PathLike, as_count, as_time_limit

if TYPE_CHECKING:
    import pandas as pd

_FORMATS = ("table", "json", "csv", "markdown", "latex")


class Estimate(NamedTuple):
    """A mean and its 95% interval. What cannot be had is NaN."""

    mean: float
    low: float
    high: float


def _estimate(figure: Mapping[str, Any] | None, key: str = "mean") -> Estimate:
    values = [figure[key], *(figure["ci95"] or [None, None])] if figure else [None] * 3
    return Estimate(*(math.nan if value is None else value for value in values))


def read_csv(source: io.BytesIO | PathLike) -> pd.DataFrame:
    import pandas as pd

    return pd.read_csv(source, float_precision="round_trip", keep_default_na=False, na_values=[""])


class Comparison(Mapping[str, dict[str, Estimate]]):
    """The figures of each policy, best first: `result["random"]["mean_response"].mean`.

    Beside the metrics, "objective" is what they are ranked by, and "change" is its paired,
    relative change against the best rule or the baseline.
    """

    def __init__(self, handle: _native.Handle, command: str, tasks: bytes | None) -> None:
        self._handle: _native.Handle | None = handle
        self._command, self._tasks = command, tasks
        self._texts: dict[str, str] = {}
        self._figures = {
            result["policy"]: {
                "objective": _estimate(result["objective"]),
                "change": _estimate(result["vs_best_rule"], "change"),
                **{name: _estimate(figure) for name, figure in result["metrics"].items()},
            }
            for result in self.to_dict()["results"]
        }

    def __getitem__(self, policy: str) -> dict[str, Estimate]:
        return self._figures[policy]

    def __iter__(self) -> Iterator[str]:
        return iter(self._figures)

    def __len__(self) -> int:
        return len(self._figures)

    def __repr__(self) -> str:
        return self.to_text().rstrip()

    def __getstate__(self) -> dict[str, Any]:
        texts = {format: self.to_text(format) for format in _FORMATS}
        return {**vars(self), "_handle": None, "_texts": texts}

    def __copy__(self) -> Comparison:
        return self

    def __deepcopy__(self, memo: dict[int, object]) -> Comparison:
        return self

    def to_text(self, format: str = "table") -> str:
        """What the command prints with `--format` table, json, csv, markdown or latex."""
        if self._handle is not None:
            return _native.comparison_text(self._handle, format)
        if format.lower() not in self._texts:
            raise ValueError(f"there is no format called {format!r}; use one of {_FORMATS}")
        return self._texts[format.lower()]

    def to_dict(self) -> dict[str, Any]:
        """The command's JSON."""
        parsed: dict[str, Any] = json.loads(self.to_text("json"))
        return parsed

    def to_pandas(self) -> pd.DataFrame:
        """A row for each policy, with the columns of the command's CSV."""
        return read_csv(io.BytesIO(self.to_text("csv").encode())).assign(policy=list(self))

    def tasks(self) -> pd.DataFrame:
        """Every task of `run(..., tasks=True)` with its outcome, as `--tasks` writes them."""
        if self._tasks is None:
            raise ValueError("tasks are kept only by skedge.run(..., tasks=True)")
        return read_csv(io.BytesIO(self._tasks))

    def report(self, path: PathLike) -> None:
        """Writes the HTML report."""
        if self._handle is None:
            raise RuntimeError("a pickle keeps no figures; write the report where it was compared")
        _native.write_comparison_report(self._handle, self._command, os.fsencode(path))


class Options(NamedTuple):
    """A comparison's options, as the extension module takes them."""

    names: tuple[bytes, ...]
    baseline: bytes | None
    seed: int
    seeds: int
    train_seeds: int
    holdout: float
    time_limit: float


def options_for(
    names: Iterable[str],
    baseline: str | None,
    seed: int,
    seeds: int | None,
    train_seeds: int,
    holdout: float,
    time_limit: float | None,
) -> Options:
    return Options(
        tuple(map(os.fsencode, names)),
        None if baseline is None else os.fsencode(baseline),
        seed,
        as_count("seeds", seeds),
        as_count("train_seeds", train_seeds),
        holdout,
        as_time_limit(time_limit),
    )


def describe_call(function: str, scenario: bytes, options: Options, **more: object) -> str:
    """For a report or a manifest, which gives the resolved scenario beside it."""
    shown = {
        **more,
        "policies": list(map(os.fsdecode, options.names)),
        "baseline": options.baseline and os.fsdecode(options.baseline),
        **{name: getattr(options, name) for name in Options._fields[2:]},
    }
    given = "".join(
        f", {name}={value!r}" for name, value in shown.items() if value or name == "seed"
    )
    return f"skedge.{function}({os.fsdecode(os.path.basename(scenario))!r}{given})"


def _carry_out(
    source: tuple[ScenarioLike, Overrides | None, Any],
    entrants: Mapping[str, Entrant],
    options: Options,
    threads: int | None,
    single_run: bool = False,
    tasks: bool = False,
) -> Comparison:
    baseline = None if options.baseline is None else os.fsdecode(options.baseline)
    scenario = loaded(*source, replay=replays(entrants, baseline))
    members = tuple(members_of(entrant, scenario) for entrant in entrants.values())
    handle, log = _native.compare_policies(
        scenario._handle, options, members, as_count("threads", threads), single_run, tasks
    )
    function = "run" if single_run else "compare"
    return Comparison(handle, describe_call(function, scenario._request.name, options), log)


def compare(
    scenario: ScenarioLike,
    policies: Policies | None = None,
    *,
    overrides: Overrides | None = None,
    trace: Any = None,
    baseline: Any = None,
    seed: int = 1,
    seeds: int | None = None,
    train_seeds: int = 1,
    holdout: float = HOLDOUT,
    time_limit: float | None = None,
    threads: int | None = None,
) -> Comparison:
    """Scores policies on the same tasks, as `skedge compare` does.

    `policies` is a list, or a dict by the names to show. Each is the name of a rule or an agent, a
    policy file, a Policy, a function of a Decision, a model with `predict`, a multi-agent policy
    with `act`, a list of such training seeds, or an Entrant. `baseline` is one too, or its name.
    """
    entrants = entrants_of(policies)
    baseline = with_baseline(entrants, baseline)
    options = options_for(entrants, baseline, seed, seeds, train_seeds, holdout, time_limit)
    return _carry_out((scenario, overrides, trace), entrants, options, threads)


def run(
    scenario: ScenarioLike,
    policy: Any,
    *,
    overrides: Overrides | None = None,
    trace: Any = None,
    seed: int = 1,
    tasks: bool = False,
    time_limit: float | None = None,
    threads: int | None = None,
) -> Comparison:
    """One run of one policy, over the whole of a trace, as `skedge run` makes."""
    entrants = entrants_of([policy])
    options = options_for(entrants, None, seed, None, 1, HOLDOUT, time_limit)
    return _carry_out((scenario, overrides, trace), entrants, options, threads, True, tasks)
