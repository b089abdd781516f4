"""Stable-Baselines3's PPO on the cloud scenario, scored on tasks that it has not seen.

pip install stable-baselines3 && python ppo.py
"""

import argparse

import gymnasium as gym
import torch
from stable_baselines3 import PPO
from stable_baselines3.common.vec_env import DummyVecEnv, VecNormalize

import skedge

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--steps", type=int, default=100_000, help="to train for")
parser.add_argument("--tasks", type=int, default=30_000, help="in each scored run")
parser.add_argument("--seed", type=int, default=1)
options = parser.parse_args()
torch.set_num_threads(1)

# Rewards add up to a mean over the episode's tasks, so each is tiny until it is normalised.
envs = DummyVecEnv([lambda: gym.make("skedge/Dispatch-v0", scenario="cloud")] * 8)
envs = VecNormalize(envs, norm_obs=False, gamma=0.8)

# A placement has had its effect within a few tasks, so a short horizon learns fastest.
model = PPO("MlpPolicy", envs, gamma=0.8, n_steps=256, batch_size=256, seed=options.seed)
model.learn(options.steps)

result = skedge.compare(
    "cloud",
    policies=["round-robin", "earliest-finish", model],
    baseline="round-robin",
    overrides={"workload.tasks": options.tasks},
    seeds=3,
)
print(result)
