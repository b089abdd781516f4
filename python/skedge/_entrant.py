"""The policies of a comparison, in every form that users give them."""

from __future__ import annotations

import inspect
import os
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, TypeAlias

from skedge import _native
from skedge._devices import Devices
from skedge._policy import Policy, Rule, load, rule
from skedge._scenario import Scenario
from skedge._values import FeaturesLike, as_features

if TYPE_CHECKING:
    from skedge._native import Handle, Members, UserPolicy


@dataclass(frozen=True)
class Entrant:
    """A policy, or a list of them that stand as its training seeds, with what is not evident.

    `kind` is "rule", "agent" or "late-binding", which alone may answer `skedge.HOLD`. `features`
    are those of the environment that it was trained in, as `env.features` gives them.
    """

    policy: Any
    name: str | None = None
    kind: str | None = None
    features: FeaturesLike | None = None


Policies: TypeAlias = Iterable[Any] | Mapping[str, Any]


def _takes(function: Callable[..., object], parameter: str) -> bool:
    return parameter in inspect.signature(function).parameters


def _starter(policy: object) -> Callable[[int], object]:
    reset = getattr(policy, "reset", None)
    if reset is None:
        return lambda seed: None
    return (lambda seed: reset(seed=seed)) if _takes(reset, "seed") else (lambda seed: reset())


class _Predictor:
    """A Stable-Baselines3 model, or anything with its `predict`, as a function of a decision."""

    def __init__(self, model: Any) -> None:
        self._model = model
        self._masked = _takes(model.predict, "action_masks")
        self._normalizer = getattr(model, "get_vec_normalize_env", lambda: None)()
        self._start_model = _starter(model)
        self._state = None

    def start(self, seed: int) -> None:
        self._state = None
        self._start_model(seed)

    def __call__(self, decision: _native.Decision) -> object:
        observation = decision.observation
        if self._normalizer is not None:
            observation = self._normalizer.normalize_obs(observation)
        masks = {"action_masks": decision.allowed} if self._masked else {}
        action, self._state = self._model.predict(
            observation, state=self._state, deterministic=True, **masks
        )
        return action


def _ready_made(name: str) -> Policy:
    """A rule, a shipped policy or a file."""
    if {".", "/"} & {*name} or os.path.isfile(name):
        return load(name)
    try:
        return rule(name)
    except ValueError as no_rule:
        with suppress(ValueError):
            return load(name)
        raise ValueError(
            f"{no_rule}. To list an agent as a training seed, pass what skedge.train gives"
        ) from None


def _member(policy: Any, entrant: Entrant, scenario: Scenario) -> Handle | UserPolicy:
    if isinstance(policy, str | os.PathLike):
        policy = _ready_made(name_of(policy))
    if isinstance(policy, Policy):
        return policy._handle
    # An environment leaves its features on its observation space, which a model saves.
    trained_on = getattr(getattr(policy, "observation_space", None), "features", None)
    features = as_features(trained_on if entrant.features is None else entrant.features)
    if hasattr(policy, "act"):
        devices = Devices(scenario)

        def act(*arrays: Any) -> bytes:
            return devices.gather(policy.act(*devices.show(arrays)))

        return entrant.kind or "agent", True, _starter(policy), act, features
    if hasattr(policy, "predict"):
        predictor = _Predictor(policy)
        return entrant.kind or "agent", False, predictor.start, predictor, features
    if callable(policy):
        return entrant.kind or "rule", False, _starter(policy), policy, features
    raise ValueError(
        f"{policy!r} is no policy: give a name, a path, a function of a decision, "
        "or an object with `predict` or `act`"
    )


def _seeds_of(entrant: Entrant) -> list[Any]:
    policies = entrant.policy if isinstance(entrant.policy, list | tuple) else [entrant.policy]
    if not policies:
        raise ValueError("a list of training seeds needs at least one policy")
    return list(policies)


def name_of(policy: Any) -> str:
    if isinstance(policy, str | os.PathLike):
        return str(os.fspath(policy))
    name = getattr(policy, "name", None) or getattr(policy, "__name__", None)
    return name if isinstance(name, str) else type(policy).__name__


def is_named_only(entrant: Entrant) -> bool:
    """Whether the library finds it by its name: a rule, an agent to train now, or a file."""
    return isinstance(entrant.policy, str | os.PathLike) and entrant.name == name_of(entrant.policy)


def entrants_of(policies: Policies | None) -> dict[str, Entrant]:
    """Each by its name. Objects that would have the same one are numbered."""
    if policies is None:
        return {}
    if isinstance(policies, Mapping):
        pairs = list(policies.items())
    elif isinstance(policies, str):
        pairs = [(None, name.strip()) for name in policies.split(",")]
    else:
        pairs = [
            (None, item) for item in (policies if isinstance(policies, Iterable) else [policies])
        ]
    if not pairs:
        raise ValueError("name at least one policy, or pass None for the scenario's own")
    named: dict[str, Entrant] = {}
    for label, item in pairs:
        entrant = item if isinstance(item, Entrant) else Entrant(item)
        given = entrant.name if label is None else str(label)
        name = first = given or name_of(_seeds_of(entrant)[0])
        if name in named and (entrant.name or isinstance(item, str | os.PathLike)):
            raise ValueError(f"the policy '{name}' is named twice")
        number = 1
        while name in named:
            name = f"{first} {(number := number + 1)}"
        named[name] = replace(entrant, name=name)
    return named


def with_baseline(entrants: dict[str, Entrant], baseline: Any) -> str | None:
    """The baseline's name. One that is an object, and not among the entrants, joins them."""
    if baseline is None or isinstance(baseline, str | os.PathLike):
        return None if baseline is None else name_of(baseline)
    policy = baseline.policy if isinstance(baseline, Entrant) else baseline
    for name, entrant in entrants.items():
        if entrant.policy is policy:
            return name
    if not entrants:
        raise ValueError("a baseline that is not a name needs `policies` beside it")
    *_, (name, entrant) = entrants_of([*entrants.values(), baseline]).items()
    entrants[name] = entrant
    return name


def replays(entrants: Mapping[str, Entrant], baseline: str | None) -> bool:
    """Whether the rule `recorded` takes part, under whatever name."""
    policies = [policy for entrant in entrants.values() for policy in _seeds_of(entrant)]
    return any(
        isinstance(policy, str | Rule) and name_of(policy).lower() == "recorded"
        for policy in (*policies, None if baseline in entrants else baseline)
    )


def members_of(entrant: Entrant, scenario: Scenario) -> Members:
    if is_named_only(entrant):
        return ()
    if isinstance(entrant.policy, str | os.PathLike):
        return os.fsencode(entrant.policy)
    return tuple(_member(policy, entrant, scenario) for policy in _seeds_of(entrant))
