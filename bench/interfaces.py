"""The same jobs through the command, C, Python and the server.

A job takes the path of a scenario, includes loading it, runs on one thread and gives its CPU
seconds. An interface has no method for a job that it does not offer.
"""

import http.client
import json
import random
import socket
import subprocess
import tempfile
import time
from functools import partial, wraps
from pathlib import Path

from measure import BAD_INPUT, Refused, execute, least_of

import skedge

TRAINING_LIMIT = 2


class Command:
    name = "command"

    def __init__(self, build):
        self.program = build / "skedge"

    def listed(self, section):
        text = execute(self.program, "list", section, "--format", "json").output
        return [row["name"] for row in next(iter(json.loads(text).values()))]

    def choices(self, option):
        """What `option` may be followed by, from the message that refuses something else."""
        try:
            execute(self.program, "run", "pool", "--policy", "random", option + "?" * 30)
        except Refused as refusal:
            return str(refusal).split("one of: ")[1].strip().split(", ")
        raise RuntimeError(f"{option} took anything")

    def do(self, *words):
        return execute(self.program, *words, "--threads", 1).seconds

    def load(self, scenario):
        return self.do("inspect", scenario)

    def train(self, scenario, agent, output):
        options = "--agent", agent, "--time-limit", TRAINING_LIMIT, "--no-score"
        return self.do("train", scenario, *options, "--output", output)

    def run(self, scenario, policy):
        return self.do("run", scenario, "--policy", policy)

    def log_tasks(self, scenario, output):
        return self.do("run", scenario, "--policy", "random", "--tasks", output)

    def calibrate(self, scenario):
        return self.do("calibrate", scenario)

    def compare(self, scenario, policies, seeds, form, *options):
        entrants = "--policies", ",".join(policies), "--seeds", seeds
        return self.do("compare", scenario, *entrants, "--format", form, *options)

    def report(self, scenario, policies, seeds, output):
        return self.compare(scenario, policies, seeds, "table", "--report", output)

    def sweep(self, scenario, key, values, output):
        with tempfile.TemporaryDirectory() as folder:
            options = "--vary", f"{key}={values}", "--out", f"{folder}/cells", "--report", output
            return self.do("sweep", scenario, *options)


class Library:
    name = "C"

    def __init__(self, build):
        self.program = build / "bench_library"

    def do(self, *words):
        return float(execute(self.program, *words).output)

    def load(self, scenario):
        return self.do("load", scenario)

    def train(self, scenario, agent, _output):
        return self.do("train", scenario, agent, TRAINING_LIMIT)

    def run(self, scenario, policy):
        return self.compare(scenario, [policy], 1, "table")

    def compare(self, scenario, policies, seeds, form):
        return self.do("compare", scenario, seeds, form, *policies)

    def sweep(self, scenario, key, values, output):
        with tempfile.TemporaryDirectory() as folder:
            return self.do("sweep", scenario, f"{key}={values}", f"{folder}/cells", output)


def timed(method):
    @wraps(method)
    def job(*arguments):
        start = time.process_time()
        try:
            method(*arguments)
        except ValueError as refusal:
            raise Refused(refusal) from refusal
        return time.process_time() - start

    return job


class Python:
    name = "Python"

    @timed
    def load(self, scenario):
        skedge.Scenario(scenario)

    @timed
    def train(self, scenario, agent, _output):
        skedge.train(scenario, agent, time_limit=TRAINING_LIMIT, threads=1)

    @timed
    def run(self, scenario, policy):
        skedge.run(scenario, policy, threads=1)

    @timed
    def log_tasks(self, scenario, _output):
        skedge.run(scenario, "random", tasks=True, threads=1).tasks()

    @timed
    def compare(self, scenario, policies, seeds, form):
        skedge.compare(scenario, policies, seeds=seeds, threads=1).to_text(form)

    @timed
    def report(self, scenario, policies, seeds, output):
        skedge.compare(scenario, policies, seeds=seeds, threads=1).report(output)

    @timed
    def sweep(self, scenario, key, values, output):
        with tempfile.TemporaryDirectory() as folder:
            skedge.sweep(scenario, {key: values}, f"{folder}/cells", threads=1).report(output)


class Server:
    """A `skedge serve` of its own on loopback, asked over HTTP by one client."""

    name = "server"
    TASKS, IN_FLIGHT = 300, 40

    def __init__(self, build):
        self.program = build / "skedge"

    def seconds_per_task(self, scenario, policy):
        """The server's own CPU time for a question and the report of its end."""
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
        groups = skedge.Scenario(scenario).to_dict().get("devices", {})
        names = [f"{name}{i}" for name, group in groups.items() for i in range(group["count"])]
        sources = [{"source": name} for name in names] or [{}]
        config = {"scenario": str(scenario), "policy": str(policy)}
        with tempfile.NamedTemporaryFile("w", suffix=".yaml") as file:
            json.dump(config | {"api": {"listen": f"127.0.0.1:{port}"}}, file)
            file.flush()
            quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
            with subprocess.Popen([self.program, "serve", file.name], **quiet) as process:
                try:
                    return self._drive(process, self._connect(process, port), sources)
                finally:
                    process.terminate()

    @staticmethod
    def _connect(process, port):
        while process.poll() is None:
            connection = http.client.HTTPConnection("127.0.0.1", port, timeout=60)
            try:
                connection.connect()
                return connection
            except ConnectionRefusedError:
                time.sleep(0.005)
        raise (Refused if process.returncode == BAD_INPUT else RuntimeError)("skedge serve ended")

    def _drive(self, process, connection, sources):
        def post(path, **fields):
            connection.request("POST", path, json.dumps(fields).encode())
            reply = connection.getresponse()
            if (body := reply.read()) and reply.status >= 300:
                raise RuntimeError(f"{path}: {body.decode()}")

        def spent():
            return int(Path(f"/proc/{process.pid}/schedstat").read_text().split()[0]) / 1e9

        chance, start = random.Random(1), 0
        for task in range(self.IN_FLIGHT + self.TASKS):
            start = spent() if task == self.IN_FLIGHT else start
            post(
                "/v1/decide", id=f"t{task}", hint=chance.randrange(1, 999), **chance.choice(sources)
            )
            if task >= self.IN_FLIGHT:
                post("/v1/end", id=f"t{task - self.IN_FLIGHT}")
        return (spent() - start) / self.TASKS


def side_by_side(interfaces, job, *arguments, turns=2):
    """The least seconds of each interface that offers the job, by name."""
    offering = [interface for interface in interfaces if hasattr(interface, job)]
    jobs = [partial(getattr(interface, job), *arguments) for interface in offering]
    return dict(zip((each.name for each in offering), least_of(turns, *jobs), strict=True))
