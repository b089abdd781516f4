"""features.py BUILD [PATTERN]: times every policy, discipline and report through each interface.

The lists come from the command, so that a new one is timed without an edit here. PATTERN chooses
rows by name.
"""

import json
import re
import sys
import tempfile
import warnings
from contextlib import suppress
from pathlib import Path

from interfaces import Command, Library, Python, Server, side_by_side
from measure import Refused

INPUTS = sorted((Path(__file__).parent / "inputs").resolve().glob("*.yaml"), key=lambda p: p.stem)
RUN_SECONDS = 0.04
# A short training, in whichever measure the agent takes.
BUDGETS = {"effort": 20_000, "generations": 2}, {"decisions": 1000, "validations": 1}


def is_large(source):
    return source.stem.endswith("-large")


class Bench:
    def __init__(self, build, folder, pattern):
        self.command, self.server = Command(build), Server(build)
        self.library = Library(build)
        self.interfaces = self.command, self.library, Python()
        self.folder, self.pattern = folder, pattern

    def chosen(self, names):
        return [name for name in names if re.search(self.pattern, name)]

    def scenario(self, source, **changes):
        path = self.folder / "scenario.yaml"
        path.write_text(json.dumps({"extends": str(source), **changes}))
        return path

    def heading(self, title):
        names = (each.name for each in (*self.interfaces, self.server))
        print(f"\n{title:44}" + "".join(f"{name:>10}" for name in names))

    def row(self, name, source, seconds, scale):
        cells = (seconds.get(each.name) for each in (*self.interfaces, self.server))
        figures = "".join(" " * 10 if cell is None else f"{cell * scale:10.2f}" for cell in cells)
        print(f"{name:28}{source.stem:16}{figures}".rstrip(), flush=True)

    def replay_of(self, source, tasks):
        log = self.folder / "tasks.csv"
        self.command.log_tasks(self.scenario(source, workload={"tasks": tasks}), log)
        return self.scenario(source, workload={"trace": str(log), "load": None})

    def per_task(self, source, policy, **changes):
        """On as many tasks as take RUN_SECONDS."""

        def with_tasks(count):
            if policy == "recorded":
                return self.replay_of(source, count)
            return self.scenario(source, workload={"tasks": count}, **changes)

        tasks = 100
        while (took := self.library.run(with_tasks(tasks), policy)) < RUN_SECONDS / 2:
            tasks = int(tasks * min(RUN_SECONDS / took, 30))
        scenario = with_tasks(tasks)
        seconds = side_by_side(self.interfaces, "run", scenario, policy)
        seconds = {name: each / tasks for name, each in seconds.items()}
        with suppress(Refused):
            seconds[self.server.name] = self.server.seconds_per_task(scenario, policy)
        return seconds

    def train(self, source, agent):
        """The file that it trained, or None if it needs no training or refuses this input."""
        output = self.folder / f"{agent}-{source.stem}.safetensors"
        # The others add nothing to a long call, and would treble this one.
        interfaces = [self.command] if is_large(source) else self.interfaces
        for budget in BUDGETS:
            with suppress(Refused):
                scenario = self.scenario(source, workload={"tasks": 4000}, agents={agent: budget})
                seconds = side_by_side(interfaces, "train", scenario, agent, output, turns=1)
                self.row(agent, source, seconds, 1e3)
                return output
        return None

    def policies(self):
        names = self.chosen(self.command.listed("policies"))
        self.heading("A short training, ms")
        files = {(name, source): self.train(source, name) for name in names for source in INPUTS}
        self.heading("Policies, µs a task")
        for name in names:
            trained = {source: files[name, source] for source in INPUTS if files[name, source]}
            timed = False
            for source, policy in (trained or dict.fromkeys(INPUTS, name)).items():
                with suppress(Refused):
                    self.row(name, source, self.per_task(source, policy), 1e6)
                    timed = True
            if not timed:
                sys.exit(f"no input of bench/inputs suits {name}")

    def disciplines(self):
        self.heading("Disciplines under earliest-finish, µs a task")
        for name in self.chosen(self.command.choices("--set=nodes.server.discipline=")):
            for source in INPUTS:
                nodes = {"node": {"discipline": name}}
                self.row(name, source, self.per_task(source, "earliest-finish", nodes=nodes), 1e6)

    def reports(self):
        """The runs are short, so that what is made of them takes the time."""
        self.heading("Reports, ms with their runs")
        rules = ["random", "round-robin", "shortest-queue", "least-wait", "earliest-finish"]
        output = self.folder / "report.html"
        for source in INPUTS:
            large = is_large(source)
            entrants, tasks = (rules, 20 if large else 3), 100_000 if large else 1000
            short = {"workload": {"tasks": 100}, "policies": rules[:1]}
            jobs = {
                f"--format {form}": ("compare", *entrants, form)
                for form in self.command.choices("--format=")
            }
            jobs["--report"] = "report", *entrants, output
            jobs["sweep"] = "sweep", "workload.tasks", "1..20" if large else "1..4", output
            for name in self.chosen(jobs):
                job, *arguments = jobs[name]
                scenario = self.scenario(source, **short)
                self.row(
                    name, source, side_by_side(self.interfaces, job, scenario, *arguments), 1e3
                )
            for name in self.chosen([f"--tasks, {tasks:,}"]):
                scenario, log = self.scenario(source, workload={"tasks": tasks}), output
                self.row(
                    name, source, side_by_side(self.interfaces, "log_tasks", scenario, log), 1e3
                )
            for name in self.chosen([f"calibrate, {tasks:,}"]):
                scenario = self.replay_of(source, tasks)
                self.row(name, source, side_by_side(self.interfaces, "calibrate", scenario), 1e3)


def main(build, pattern=""):
    warnings.simplefilter("ignore")
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(build).resolve(), Path(folder), pattern)
        bench.policies()
        bench.disciplines()
        bench.reports()


if __name__ == "__main__":
    main(*sys.argv[1:])
