"""A DQN that every device shares, in PyTorch, on the PettingZoo environment.

Each task is one transition. Its reward comes when it ends, and its next state is the next task of
the same lane.

pip install torch 'skedge[pettingzoo]' && python multi_agent_dqn.py
"""

import argparse
import copy

import numpy as np
import torch
from torch import nn

import skedge

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--scenario", default="edge")
parser.add_argument("--episodes", type=int, default=20)
options = parser.parse_args()
DISCOUNT, BATCH, MEMORY, TARGET_EVERY = 0.5, 256, 100_000, 100
torch.set_num_threads(1)
torch.manual_seed(1)
rng = np.random.default_rng(1)


def stacked(observations, infos):
    """The observation, mask and task of every lane of every device."""
    states = np.concatenate(list(observations.values()))
    masks = np.concatenate([info["action_mask"] for info in infos.values()]).astype(bool)
    return states, masks, np.concatenate([info["task"] for info in infos.values()])


class QNetwork(nn.Module):
    """Values each candidate from its own features and the task's, with the same weights for all."""

    def __init__(self, env):
        super().__init__()
        self.columns = torch.tensor(
            [
                [i for i, name in enumerate(env.feature_names) if "[" not in name or own in name]
                for own in (f"[{candidate}]" for candidate in env.scenario.candidates)
            ]
        )
        layers = nn.Linear(self.columns.shape[1], 32), nn.ReLU(), nn.Linear(32, 32), nn.ReLU()
        self.layers = nn.Sequential(*layers, nn.Linear(32, 1))

    def forward(self, states):
        return self.layers(states[:, self.columns]).squeeze(-1)


class Team:
    """`skedge.compare` takes any object with this `act`; a `reset` would start each run."""

    def __init__(self, env):
        self.q = QNetwork(env)

    @torch.no_grad()
    def act(self, observations, infos, exploration=0.0):
        states, masks, _ = stacked(observations, infos)
        values = self.q(torch.from_numpy(states)).numpy()
        explores = rng.random(len(values)) < exploration
        values[explores] = rng.random(values[explores].shape)
        actions = np.where(masks, values, -np.inf).argmax(axis=1)
        ends = np.cumsum([len(lanes) for lanes in observations.values()])
        return dict(zip(observations, np.split(actions, ends[:-1]), strict=True))


def learn(batch):
    state, action, reward, following, allowed = (
        torch.from_numpy(np.array(column)) for column in zip(*batch, strict=True)
    )
    with torch.no_grad():
        future = target(following).masked_fill(~allowed, -torch.inf).amax(dim=1)
    value = team.q(state).gather(1, action[:, None])[:, 0]
    loss = nn.functional.smooth_l1_loss(value, reward.float() + DISCOUNT * future)
    optimizer.zero_grad()
    loss.backward()
    optimizer.step()


env = skedge.parallel_env(options.scenario)
team = Team(env)
target = copy.deepcopy(team.q)
optimizer = torch.optim.Adam(team.q.parameters(), lr=2e-3)
memory, updates = [], 0

for episode in range(options.episodes):
    exploration = max(0.02, 1 - 2 * episode / options.episodes)
    observations, infos = env.reset(seed=episode)
    taken, following, last_on_lane, rewards = {}, {}, {}, {}
    while env.agents:
        actions = team.act(observations, infos, exploration)
        states, masks, tasks = stacked(observations, infos)
        chosen = np.concatenate(list(actions.values()))
        for lane in np.flatnonzero(tasks >= 0):
            taken[tasks[lane]] = states[lane].copy(), chosen[lane]
            following[last_on_lane.get(lane)] = taken[tasks[lane]][0], masks[lane].copy()
            last_on_lane[lane] = tasks[lane]
        observations, _, _, _, infos = env.step(actions)
        for info in infos.values():
            rewards |= {ended.task: ended.reward * env.episode_tasks for ended in info["ended"]}
        for task in [task for task in rewards if task in following]:
            memory.append((*taken.pop(task), rewards.pop(task), *following.pop(task)))
        if len(memory) >= BATCH:
            learn([memory[i] for i in rng.integers(len(memory), size=BATCH)])
            if (updates := updates + 1) % TARGET_EVERY == 0:
                target.load_state_dict(team.q.state_dict())
    del memory[:-MEMORY]
    print(f"episode {episode}: {env.objective} {infos[env.possible_agents[0]]['objective']:.3f}")

result = skedge.compare(options.scenario, ["random", "local", "earliest-finish", team], seeds=3)
print(result)
