import numpy as np
import pytest

from devrobo.errors import DevroboError
from devrobo.memory.records import Catalogue, Kind, Outcome, Purpose
from devrobo.memory.writer import MemoryWriter
from devrobo.perception.estimator import MOST_ROUNDS, StateEstimator
from devrobo.robot.trace import Trace

STATES = ["a", "b", "c", "d"]


def feel(action, state, random):
    wrenches = random.normal(0, 0.3, (80, 6))
    if action == "telling":
        wrenches[20 * STATES.index(state) :][:20, 0] += 5
    return Trace(np.arange(80) / 100, wrenches)


def race(folder, actions):
    """Sample whatever is wanted, with a new estimator each round, as after a restart."""
    catalogue = Catalogue("s", "r", "mujoco", ["left"], STATES, dict.fromkeys(actions, "1"), {}, {})
    memory, random = MemoryWriter(folder, catalogue), np.random.default_rng(0)
    while (survey := StateEstimator(memory).survey()).wanted:
        for action, state in survey.wanted:
            trace = feel(action, state, random)
            noted = memory.note(1, Purpose.SAMPLE, Kind.SENSE, action, state)
            memory.commit(noted, Outcome(haptic=trace), trace)
    return memory, survey


def test_the_telling_action_wins_and_the_other_is_dropped_early(tmp_path):
    memory, survey = race(tmp_path, ["idle", "telling"])
    with memory:
        estimator, random = StateEstimator(memory), np.random.default_rng(1)
        assert list(survey.chosen) == ["telling"]
        assert [action.name for action in memory.actions()].count("idle") == 8
        assert estimator.estimate("telling", feel("telling", "c", random))["c"] > 0.9
        assert estimator.estimate("telling", feel("idle", "c", random)) is None
        with pytest.raises(DevroboError, match="not been sampled"):
            estimator.estimate("sniff", feel("idle", "c", random))


def test_if_nothing_tells_the_states_apart_sampling_ends_and_nothing_is_chosen(tmp_path):
    memory, survey = race(tmp_path, ["idle"])
    with memory:
        assert survey.chosen == {}
        assert memory.spent_learning() == MOST_ROUNDS * len(STATES)
