"""Train a linear policy by self-play with REINFORCE, and save it for bot.py."""

import argparse
from pathlib import Path

import numpy as np

from arena.environment import env

LEARNING_RATE = 0.005


def play(table, weights, rng):
    """One game. For each agent, its reward and what it saw, thought likely and did."""
    steps = {agent: [] for agent in table.agents}
    for agent in table.agent_iter():
        seen, reward, terminated, _, _ = table.last()
        if terminated:
            yield reward, steps[agent]
            table.step(None)
            continue
        logits = np.where(seen["action_mask"], seen["observation"] @ weights, -np.inf)
        chances = np.exp(logits - logits.max(), dtype=float)
        chances /= chances.sum()
        action = rng.choice(len(chances), p=chances)
        steps[agent].append((seen["observation"], chances, action))
        table.step(action)


def train(mode, games, seed):
    table, rng = env(mode), np.random.default_rng(seed)
    inputs = table.observation_space("player_0")["observation"].shape[0]
    weights = np.zeros((inputs, table.action_space("player_0").n), np.float32)
    for game in range(games):
        table.reset(seed=None if game else seed)
        for reward, steps in play(table, weights, rng):
            observations, chances, actions = map(np.array, zip(*steps, strict=True))
            surprise = np.eye(weights.shape[1])[actions] - chances
            used = observations.any(axis=0)  # Most places of a row are never filled.
            weights[used] += LEARNING_RATE * reward * (observations[:, used].T @ surprise)
    return weights


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--mode", default="2p")
    parser.add_argument("--games", type=int, default=2000)
    parser.add_argument("--seed", type=int, default=0)
    np.save(Path(__file__).with_name("weights.npy"), train(**vars(parser.parse_args())))
