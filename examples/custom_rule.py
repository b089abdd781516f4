"""A rule written in Python, compared with built-in ones on the same tasks.

python custom_rule.py
"""

import skedge


def avoid_long_runs(decision: skedge.Decision) -> int:
    """Earliest finish, plus the square of the run time: long tasks then wait for a fast node."""
    return int((decision.predicted_finish + decision.predicted_run**2).argmin())


result = skedge.compare(
    "pool",
    policies=["shortest-queue", "earliest-finish", avoid_long_runs],
    baseline="earliest-finish",
    overrides={"workload.tasks": 20_000},
)
print(result)
