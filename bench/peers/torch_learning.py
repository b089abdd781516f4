"""The dqn and gat-dqn updates in PyTorch, written from the papers' equations.

    torch_learning.py FILE

FILE comes from bench_learning. This repeats the update in it and fails unless the results agree,
then times updates and forward passes on one thread and prints microseconds as JSON.
"""

import copy
import json
import statistics
import sys
import time
from pathlib import Path

import torch
from torch import nn
from torch.nn import functional

HISTORY = 10


def read(path):
    raw = bytearray(Path(path).read_bytes())
    start = 8 + int.from_bytes(raw[:8], "little")
    header = json.loads(raw[8:start])
    facts = {k: json.loads(v) if v[0] == "{" else v for k, v in header.pop("__metadata__").items()}
    values = torch.frombuffer(raw, dtype=torch.float32, offset=start)
    return facts, {
        name: values[entry["data_offsets"][0] // 4 : entry["data_offsets"][1] // 4]
        .reshape(entry["shape"])
        .clone()
        for name, entry in header.items()
    }


class Attention(nn.Module):
    """Equations 11 and 12, for the first `targets` vertices of a dense graph."""

    def __init__(self, inputs, outputs):
        super().__init__()
        self.project = nn.Linear(inputs, outputs, bias=False)
        self.score = nn.Linear(outputs, 2, bias=False)
        self.link = nn.Parameter(torch.zeros(2))

    def forward(self, vertices, links, barred, targets):
        z = self.project(vertices)
        halves = self.score(z)
        sources = z.shape[1]
        scores = halves[:, :targets, :1] + halves[:, None, :, 1]
        scores = functional.leaky_relu(scores + links[:, :targets, :sources] @ self.link, 0.2)
        return torch.softmax(scores + barred[:targets, :sources], dim=2) @ z


class Graph:
    """The graph as device 0 sees it: all of it, or only the vertices that can affect its own."""

    def __init__(self, data, nodes, layers, whole):
        homes = data["topology.home"].long().flatten().tolist()
        ends = [tuple(pair) for pair in data["topology.links"].long().tolist()]
        count = nodes + len(homes)
        use = HISTORY * (-(-nodes // 8) * 8)  # where each part of a frame starts
        access, backbone = use + count, use + count + len(homes)
        column = torch.full((count, count), backbone + len(ends))  # a value that is always 0
        joined = torch.eye(count, dtype=torch.bool)
        for device, home in enumerate(homes):
            column[nodes + device, home] = access + device
            joined[nodes + device, home] = joined[home, nodes + device] = True
        for link, pair in enumerate(ends):
            column[pair], joined[pair] = backbone + link, True

        order, self.targets = [nodes], []
        for _ in range(layers):
            self.targets.insert(0, len(order))
            order += [v for v in range(count) if v not in order and joined[order, v].any()]
        if whole:
            order += [v for v in range(count) if v not in order]
            self.targets = [count] * layers
        order = torch.tensor(order)
        rows = order[: self.targets[0]]
        self.use = use + order
        self.kind = torch.stack([order < nodes, order >= nodes], 1).float()
        self.links = torch.stack([column, column.T], 2)[rows][:, order]
        self.barred = torch.where(joined, 0.0, -torch.inf)[rows][:, order]


class Network(nn.Module):
    def __init__(self, facts, inputs):
        super().__init__()
        design, cluster = facts["design"], facts["cluster"]
        self.nodes, self.actions = cluster["nodes"], cluster["nodes"] + cluster["local"]
        self.edge = facts["agent"] == "gat-dqn"
        self.lanes = cluster["lanes"] if self.edge else 1
        if self.edge:
            widths = [3] + [design["graph_width"]] * design["graph_layers"]
            self.graph = nn.ModuleList(map(Attention, widths, widths[1:]))
            self.memory = nn.GRU(self.nodes, design["memory"], batch_first=True)
            inputs += design["memory"] + design["graph_width"]
        widths = [inputs] + [design["hidden"]] * design["layers"]
        self.trunk = nn.ModuleList(map(nn.Linear, widths, widths[1:]))
        self.heads = nn.Linear(design["hidden"], self.lanes * (self.actions + self.edge))

    def stored(self, data, prefix):
        """Each parameter, with its values in the file."""

        def matrix(name):
            return data[prefix + name][0].T

        heads = data[prefix + "heads.weight"][0].unflatten(0, (self.lanes, -1))
        yield self.heads.weight, heads.transpose(1, 2).flatten(0, 1)
        yield self.heads.bias, data[prefix + "heads.bias"].flatten()
        for i, layer in enumerate(self.trunk):
            yield layer.weight, matrix(f"trunk.{i}.weight")
            yield layer.bias, matrix(f"trunk.{i}.bias").flatten()
        if not self.edge:
            return
        for part, suffix in ("input", "ih_l0"), ("state", "hh_l0"):
            yield (
                getattr(self.memory, "weight_" + suffix),
                matrix(f"memory.{part}.weight"),
            )
            yield (
                getattr(self.memory, "bias_" + suffix),
                matrix(f"memory.{part}.bias").flatten(),
            )
        for i, layer in enumerate(self.graph):
            yield layer.project.weight, matrix(f"graph.{i}.weight")
            yield layer.score.weight, matrix(f"graph.{i}.score.weight")
            yield layer.link, matrix(f"graph.{i}.score.link").flatten()

    def features(self, graph, frame):
        x = torch.cat([frame[:, graph.use, None], graph.kind.expand(len(frame), -1, -1)], 2)
        links = frame[:, graph.links]
        for i, layer in enumerate(self.graph):
            x = layer(functional.elu(x) if i else x, links, graph.barred, graph.targets[i])
        return x[:, 0]

    def forward(self, graph, x, frame=None, lane=None):
        if self.edge:
            stride = -(-self.nodes // 8) * 8
            load = frame[:, : HISTORY * stride].unflatten(1, (HISTORY, stride))[..., : self.nodes]
            with torch.no_grad():
                vertex = self.features(graph, frame)
            x = torch.cat([self.memory(load)[1][0], vertex, x], 1)
        for layer in self.trunk:
            x = torch.relu(layer(x))
        x = self.heads(x)
        if not self.edge:
            return x
        x = x.unflatten(1, (self.lanes, -1))[torch.arange(len(x)), lane.flatten()]
        return x[:, -1:] + x[:, :-1] - x[:, :-1].mean(1, keepdim=True)


class Learner:
    def __init__(self, facts, data, whole_graph):
        self.settings = facts["settings"]
        self.online = Network(facts, data["tasks.before.features"].shape[1])
        self.target = copy.deepcopy(self.online)
        for network, prefix in (self.online, "online."), (self.target, "target."):
            for parameter, values in network.stored(data, prefix):
                parameter.data.copy_(values)
        self.optimizer = torch.optim.Adam(
            self.online.parameters(), lr=facts["update"]["learning_rate"], fused=True
        )
        squares = dict(self.online.stored(data, "square."))
        for parameter, mean in self.online.stored(data, "mean."):
            self.optimizer.state[parameter] = {
                "step": torch.tensor(float(facts["update"]["steps"])),
                "exp_avg": mean.contiguous().clone(),
                "exp_avg_sq": squares[parameter].contiguous().clone(),
            }
        self.graph = None
        parts, kinds = ["features"], ["tasks.action", "tasks.reward"]
        if self.online.edge:
            self.graph = Graph(data, self.online.nodes, len(self.online.graph), whole_graph)
            parts += ["frame", "lane"]
            kinds += ["steps.reward", "steps.before.frame", "steps.after.frame"]
        self.before = [f"tasks.before.{part}" for part in parts]
        self.after = [f"tasks.after.{part}" for part in parts]
        self.replay = {
            name: data[name].long() if name.endswith(("action", "lane")) else data[name]
            for name in kinds + self.before + self.after
        }

    def error(self, values, targets):
        clip = self.settings["error_clip"]
        if clip:
            return 2 * functional.huber_loss(values, targets, delta=clip)
        return functional.mse_loss(values, targets)

    def update(self, batch):
        discount = self.settings["discount"]
        with torch.no_grad():
            following = self.target(self.graph, *(batch[name] for name in self.after))
            following = following.amax(1, keepdim=True)
            targets = batch["tasks.reward"] + discount * following
        values = self.online(self.graph, *(batch[name] for name in self.before))
        loss = self.error(values.gather(1, batch["tasks.action"]), targets)
        if self.graph:
            with torch.no_grad():
                following = self.target.features(self.graph, batch["steps.after.frame"])
                targets = (1 - discount) * batch["steps.reward"] + discount * following
            features = self.online.features(self.graph, batch["steps.before.frame"])
            loss = loss + self.error(features, targets)
        self.optimizer.zero_grad()
        loss.backward()
        self.optimizer.step()

    def sample_and_update(self):
        size = self.settings["batch_size"]
        rows = torch.randint(size, (size,))
        self.update({name: column.index_select(0, rows) for name, column in self.replay.items()})


def disagreement(facts, data):
    """The worst error in any tensor's gradient or step, relative to that tensor's largest."""
    learner = Learner(facts, data, whole_graph=True)
    learner.update(learner.replay)
    online, mean, new_online, new_mean = (
        dict(learner.online.stored(data, prefix))
        for prefix in ("online.", "mean.", "new_online.", "new_mean.")
    )
    errors = []
    for p in learner.online.parameters():
        gradient = (new_mean[p] - 0.9 * mean[p]) / 0.1
        # Adam blows up rounding error where the true gradient is 0, as a softmax makes some.
        square = learner.optimizer.state[p]["exp_avg_sq"]
        real = square > 1e-6 * square.max()
        steps = [(after - online[p])[real] for after in (new_online[p], p.data)]
        for ours, theirs in (gradient, p.grad), steps:
            errors.append((ours - theirs).abs().max() / theirs.abs().max())
    return torch.stack(errors).max().item()


def microseconds(work, repeats):
    times = []
    for _ in range(11):
        start = time.process_time()
        for _ in range(repeats):
            work()
        times.append((time.process_time() - start) / repeats)
    return 1e6 * statistics.median(times)


def main():
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    facts, data = read(sys.argv[1])
    worst = disagreement(facts, data)
    if not worst < 2e-3:
        sys.exit(f"the {facts['agent']} update differs from PyTorch's by {worst:.2g}")

    learner = Learner(facts, data, whole_graph=False)
    update = microseconds(learner.sample_and_update, 40)
    state = [learner.replay[name][:1] for name in learner.before]
    with torch.inference_mode():
        forward = microseconds(lambda: learner.online(learner.graph, *state).argmax().item(), 200)
    print(json.dumps({"update_us": update, "decision_us": forward, "disagreement": worst}))


if __name__ == "__main__":
    main()
