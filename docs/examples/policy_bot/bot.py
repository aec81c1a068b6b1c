"""Plays the policy that train.py has left beside this file. It needs no PettingZoo."""

from pathlib import Path

import numpy as np

from arena.sdk.encoding import choose_with

WEIGHTS = np.load(Path(__file__).with_name("weights.npy"))


def policy(observation, mask):
    return np.argmax(np.where(mask, observation @ WEIGHTS, -np.inf))


def choose(view):
    return choose_with(policy, view)
