"""Steps a second of CPU time, beside Gymnasium's CartPole. Actions are uniformly random."""

import time

import gymnasium as gym
import numpy as np

import skedge

BATCH, REPEATS = 256, 5


def best_rate(steps, work):
    seconds = []
    for _ in range(REPEATS):
        start = time.process_time()
        work()
        seconds.append(time.process_time() - start)
    return steps / min(seconds)


def single_rate(env, steps=30_000):
    actions = np.random.default_rng(1).integers(env.action_space.n, size=steps).tolist()
    env.reset(seed=1)

    def work():
        for action in actions:
            _, _, terminated, truncated, _ = env.step(action)
            if terminated or truncated:
                env.reset()

    return best_rate(steps, work)


def batch_rate(envs, steps):
    actions = np.random.default_rng(1).integers(envs.single_action_space.n, size=(steps, BATCH))
    envs.reset(seed=1)

    def work():
        for row in actions:
            envs.step(row)

    return best_rate(actions.size, work)


def team_rate(env):
    actions = {agent: env.action_space(agent).sample() for agent in env.possible_agents}

    def work():
        env.reset(seed=1)
        while env.agents:
            env.step(actions)

    return best_rate(env.episode_tasks, work)


def earliest(decision):
    return decision.predicted_finish.argmin()


def main():
    cart = single_rate(gym.make("CartPole-v1"))
    carts = batch_rate(gym.make_vec("CartPole-v1", BATCH, vectorization_mode="sync"), 50)
    print(f"CartPole-v1: {cart:,.0f} steps/s; {BATCH} in a SyncVectorEnv: {carts:,.0f}")
    for scenario in "pool", "cloud", "edge":
        one = single_rate(gym.make("skedge/Dispatch-v0", scenario=scenario))
        many = batch_rate(gym.make_vec("skedge/Dispatch-v0", BATCH, scenario=scenario), 500)
        print(
            f"{scenario}: {one:,.0f} steps/s ({one / cart:.1f}x); "
            f"{BATCH} batched: {many:,.0f} ({many / carts:.1f}x)"
        )
    print(f"parallel_env on edge: {team_rate(skedge.parallel_env('edge')):,.0f} tasks/s")
    pool = skedge.Scenario("pool", {"workload.tasks": 100_000})
    for name, policy in {"a Python function": earliest, "a rule in C": "earliest-finish"}.items():
        rate = best_rate(100_000, lambda policy=policy: skedge.run(pool, policy, threads=1))
        print(f"skedge.run on pool with {name}: {rate:,.0f} tasks/s")


if __name__ == "__main__":
    main()
