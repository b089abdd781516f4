"""Writes the made-up logs that ranker-general learns uneven arrivals from, into this folder.

A log is a chain of spells, each with its own load, sizes and habits, so that a policy must read
them from what it sees. Tasks come in sessions, whose tasks are alike. Time is in mean run times on
ten cores.
"""

import math
import random
from dataclasses import dataclass
from pathlib import Path

TASKS = 400_000
CORES = 10


@dataclass
class Kind:
    """Each pair is a range, from which a spell draws."""

    load: tuple[float, float]
    sigma: tuple[float, float]  # of the logarithm of sizes
    alike: tuple[float, float]  # the share of that variance that a session has in common
    session: tuple[float, float]  # tasks, on average
    swing: tuple[float, float]  # the sigma of the logarithm of the rate
    drift: float  # the sigma of the logarithm of the spells' mean sizes
    together: float  # the share of spells in which a session's tasks arrive at one instant
    ticks: bool = False  # arrivals are stamped with a coarse clock


KINDS = {
    "calm": Kind((0.4, 1.0), (0.3, 1.8), (0.01, 0.5), (1, 3), (0.02, 0.5), 0.4, 0.3),
    "ticks": Kind((0.5, 1.0), (0.4, 1.6), (0.01, 0.3), (1, 2), (0.02, 0.4), 0.2, 0, ticks=True),
    "surges": Kind((0.5, 1.2), (0.4, 1.3), (0.01, 0.3), (1, 4), (0.8, 2), 0.2, 0.1),
    "jobs": Kind((0.4, 1.2), (1.4, 2.4), (0.1, 0.7), (1, 8), (0.4, 1.3), 0.6, 0.4),
    "arrays": Kind((0.2, 1.2), (0.6, 2.2), (0.6, 0.99), (3, 40), (0.1, 1), 1, 0.5),
}


def spell(kind, draw):
    """Yields (time, size) from time 0, and not in order."""

    def between(low, high):
        return low * (high / low) ** draw.random()

    def factor(sigma):
        return math.exp(sigma * min(draw.gauss(0, 1), 3.5) - sigma * sigma / 2)

    load, sigma, alike = between(*kind.load), between(*kind.sigma), between(*kind.alike)
    session, swing, mean = between(*kind.session), between(*kind.swing), factor(kind.drift)
    spacing = 0 if draw.random() < kind.together else mean * between(0.003, 1)
    tick = mean * between(0.2, 4) if kind.ticks else 0
    steady_for = mean * between(3, 100)
    sessions_a_unit = load * CORES / (mean * session)
    start, left = 0, between(1500, 5000)
    while left > 0:
        now, end = start, start + draw.expovariate(1 / steady_for)
        rate = sessions_a_unit * factor(swing)
        while left > 0 and (now := now + draw.expovariate(rate)) < end:
            centre, time = mean * factor(sigma * math.sqrt(alike)), now
            for _ in range(1 + int((session - 1) * factor(1) + draw.random())):
                size = centre * factor(sigma * math.sqrt(1 - alike))
                yield (tick * math.floor(time / tick) if tick else time), size
                time += spacing * draw.expovariate(1)
                left -= 1
        start = end


def write_log(name, kind):
    draw, rows, start = random.Random(name), [], 0
    while len(rows) < TASKS:
        rows += sorted(
            ((start + time, size) for time, size in spell(kind, draw)), key=lambda r: r[0]
        )
        start = rows[-1][0]
    lines = (
        f"{time:.5f},{size:.5g},{size * draw.lognormvariate(0, 0.4):.4g}\n" for time, size in rows
    )
    Path(__file__).with_name(f"{name}.csv").write_text("arrival,work,hint\n" + "".join(lines))


for name, kind in KINDS.items():
    write_log(name, kind)
