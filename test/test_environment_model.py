"""The environment model, fed events by hand."""

import dataclasses

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from devrobo.errors import BadInputError, UnknownNameError
from devrobo.play import (
    Attempted,
    Began,
    EnvironmentModel,
    Knowledge,
    Ran,
    Sensed,
    frozen_policy,
)

STATES = ("north", "east", "south", "west")
BEHAVIOURS = ("turn", "wave")
ARRAYS = ("transitions", "transition_doubt", "success", "success_doubt", "starts")

states = st.sampled_from(STATES)
readings = st.none() | states | st.dictionaries(states, st.floats(0.001, 1), min_size=1)
logs = st.lists(
    st.just(Began())
    | st.builds(Sensed, st.sampled_from(["slide", "poke"]), readings)
    | st.builds(Ran, st.sampled_from(BEHAVIOURS))
    | st.builds(Attempted, st.sampled_from(["grasp", "push"]), st.booleans()),
    max_size=60,
)
repeatable = settings(derandomize=True, deadline=None, database=None, max_examples=25)


def model_after(events):
    model = EnvironmentModel(STATES, BEHAVIOURS, {"slide": 1.0, "poke": 0.6})
    for event in events:
        model.observe(event)
    return model


def same(one, other):
    return all(np.array_equal(getattr(one, name), getattr(other, name)) for name in ARRAYS)


def step(before, behaviour, after):
    return [Began(), Sensed("slide", before), Ran(behaviour), Sensed("slide", after)]


def attempt(state, success, skill="grasp"):
    return [Began(), Sensed("slide", state), Attempted(skill, success)]


FULL_CIRCLE = [e for i in range(4) for e in step(STATES[i - 1], "turn", STATES[i])]


@repeatable
@given(logs)
def test_any_log_gives_probabilities_and_a_policy(log):
    known = model_after(log).knowledge("grasp")
    assert np.allclose(known.transitions.sum(axis=2), 1)
    for array in (*(getattr(known, name) for name in ARRAYS), known.confidence):
        assert ((array >= -1e-9) & (array <= 1 + 1e-9)).all()
    assert all(0 <= p.expected_success <= 1 for p in frozen_policy(known).values())


@repeatable
@given(logs)
def test_knowledge_depends_on_the_events_and_not_on_when_it_was_asked_for(log):
    watched = model_after([])
    for event in log:
        watched.knowledge("grasp")
        watched.observe(event)
    assert same(watched.knowledge("grasp"), model_after(log).knowledge("grasp"))


@repeatable
@given(logs, states, states)
def test_a_path_is_at_least_as_confident_as_any_one_or_two_steps(log, start, goal):
    known = model_after(log).knowledge("grasp")
    best = known.transitions.max(axis=1)
    i, j = STATES.index(start), STATES.index(goal)
    assert known.path(start, goal).confidence >= max(best[i, j], *(best[i] * best[:, j])) - 1e-12


def test_a_behaviour_is_learned_before_its_episode_ends():
    before = model_after([]).knowledge("grasp")
    after = model_after(step("north", "turn", "east")).knowledge("grasp")
    assert before.transitions[0, 0, 1] < 0.2 < 0.8 < after.transitions[0, 0, 1]
    assert after.confidence[0, 0] > before.confidence[0, 0]


def test_paths_and_policies_chain_behaviours():
    known = model_after(2 * (FULL_CIRCLE + attempt("north", True))).knowledge("grasp")
    assert known.path("east", "north").behaviours == ("turn",) * 3
    assert known.path("east", "east").behaviours == ()
    assert [len(p.behaviours) for p in frozen_policy(known).values()] == [0, 3, 2, 1]


def test_skills_share_transitions_but_not_success():
    model = model_after(FULL_CIRCLE + attempt("north", True) + attempt("west", True, "push"))
    grasp, push = model.knowledge("grasp"), model.knowledge("push")
    assert np.array_equal(grasp.transitions, push.transitions)
    assert (grasp.success.argmax(), push.success.argmax()) == (0, 3)


def test_a_behaviour_idle_in_one_state_is_expected_to_idle_in_others():
    known = model_after(step("north", "wave", "north")).knowledge("grasp")
    assert known.transitions[2, 1, 2] > 0.8 > known.transitions[2, 0, 2]


def test_a_success_tells_where_an_unread_behaviour_led():
    log = 2 * attempt("north", True) + [Began(), Sensed("slide", "west"), Ran("turn")]
    known = model_after([*log, Attempted("grasp", True)]).knowledge("grasp")
    assert known.transitions[3, 0].argmax() == 0


def test_long_experience_yields_to_a_few_surprises():
    log = 100 * step("north", "turn", "east") + 6 * step("north", "turn", "north")
    assert model_after(log).knowledge("grasp").transitions[0, 0, 0] > 0.9


def test_knowledge_can_be_restricted_to_some_behaviours():
    known = model_after(FULL_CIRCLE).knowledge("grasp")
    assert np.array_equal(
        known.restricted(["wave", "turn"]).transitions, known.transitions[:, ::-1]
    )
    assert known.restricted([]).path("north", "east").confidence == 0
    with pytest.raises(UnknownNameError, match="turn, wave"):
        known.restricted(["fly"])


def test_knowledge_survives_a_trip_as_flat_lists():
    known = model_after(FULL_CIRCLE).knowledge("grasp")
    flat = {name: getattr(known, name).ravel().tolist() for name in ARRAYS}
    assert same(Knowledge(STATES, BEHAVIOURS, **flat), known)
    with pytest.raises(BadInputError, match="success"):
        dataclasses.replace(known, success=[0.5])


@pytest.mark.parametrize(
    ("event", "error"),
    [
        (Ran("fly"), UnknownNameError),
        (Sensed("sniff", "north"), UnknownNameError),
        (Sensed("slide", "up"), UnknownNameError),
        (Sensed("slide", {"north": float("nan")}), BadInputError),
        (Sensed("slide", {"north": -1.0}), BadInputError),
        (Sensed("slide", {}), BadInputError),
        (Sensed("slide", 3), BadInputError),
        ("began", BadInputError),
    ],
)
def test_a_refused_event_changes_nothing(event, error):
    model = model_after(FULL_CIRCLE)
    with pytest.raises(error):
        model.observe(event)
    model.observe(Began())
    assert same(model.knowledge("grasp"), model_after([*FULL_CIRCLE, Began()]).knowledge("grasp"))
