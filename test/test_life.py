"""A whole life with no physics: found states, operators from skills, subgoals and plans."""

from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st
from paper_table import BOTH, STOWED, learner_at_table, scenario_file, table
from test_learned_plans import validated_cost

from devrobo.errors import BadInputError, ErrorCode
from devrobo.life.abilities import GONE
from devrobo.life.development import read_development
from devrobo.life.forming import Outcome, by_situation, skill_operators
from devrobo.life.pddl import write_whole_domain
from devrobo.life.showing import show
from devrobo.memory.records import Purpose
from devrobo.planning import read_domain, read_problem
from devrobo.report.page import write_report
from devrobo.report.summary import summarise
from devrobo.skills.achieving import achieve
from devrobo.skills.scenario import Scenario
from devrobo.symbols import Theory


@pytest.fixture(scope="module")
def grown(tmp_path_factory):
    """It has played in two sittings, and has then been shown what the states mean to us."""
    folder = tmp_path_factory.mktemp("life")
    with learner_at_table(folder, BOTH) as learner:
        assert learner.play("everything", 70).robot_actions == 70
    with learner_at_table(folder, BOTH, seed=1) as learner:
        assert learner.play("everything").message.endswith("Nothing is left to learn.")
        for name, book, is_open in ("ready", 0, True), ("away", STOWED, False), ("left", 2, False):
            table.book, table.is_open = book, is_open
            assert show(learner, name).success
        yield learner


def test_it_learns_where_a_skill_can_start_and_what_it_changes(grown):
    abilities = grown.means.abilities()
    [stow] = (operator for operator in abilities.operators if operator.action == "stow")
    assert stow.needs == abilities.shown["ready"]
    assert stow.leads["book"] == GONE
    assert stow.leads["drawer"] not in (stow.needs["drawer"], abilities.shown["away"]["drawer"])
    assert {subject: len(states) - 1 for subject, states in abilities.states.items()} == {
        "book": 4,
        "drawer": 3,
    }


def test_it_reaches_a_goal_that_it_never_practised_and_senses_first(grown):
    played = grown.means.memory.count(Purpose.PLAY)
    for table.book, table.is_open in product(range(4), (False, True)):
        ending = achieve(grown, "away", frozen=True)
        assert ending.success, ending.message
        assert (table.book, table.is_open) == (STOWED, False)
        sensing = [step.startswith("(sense") for step in ending.details["steps"]]
        assert sensing[:3] == [True, True, False]
    assert grown.means.memory.count(Purpose.PLAY) == played


def test_it_senses_only_what_the_goal_needs(grown):
    table.book, table.is_open = 1, False
    first = grown.means.memory.latest(1)[0].id
    assert achieve(grown, f"(drawer-{grown.means.abilities().shown['ready']['drawer']})").success
    assert [action.name for action in grown.means.memory.actions(first)] == ["poke", "open", "poke"]


def test_the_states_that_many_paths_pass_become_skills(grown):
    abilities = grown.means.abilities()
    assert dict(abilities.subgoals.values()) == abilities.shown["ready"]
    table.book, table.is_open = 2, False
    for skill in abilities.subgoals:
        assert grown.perform(skill).success
    assert (table.book, table.is_open) == (0, True)


def test_a_skill_of_two_subjects_is_performed_like_any_other(grown):
    table.book, table.is_open = 3, False
    assert grown.perform("stow").success
    assert table.book is STOWED
    again = grown.perform("stow")
    assert again.code is ErrorCode.UNSOLVABLE
    assert "stow needs the book in" in again.message
    assert "no way to bring it back" in again.message


@pytest.mark.long
def test_another_planners_validator_accepts_its_plans(grown):
    abilities = grown.means.abilities()
    away = " ".join(f"({subject}-{state})" for subject, state in abilities.shown["away"].items())
    problem = f"""(define (problem p) (:domain stacking)
        (:init (= (total-cost) 0) (unknown-book) (unknown-drawer)) (:goal (and {away}))
        (:metric minimize (total-cost)))"""
    domain = write_whole_domain(Theory(), abilities)
    plan = grown.means.planner.plan(read_problem(problem, read_domain(domain)), optimal=True)
    assert validated_cost(domain, problem, plan.steps) == plan.cost
    assert validated_cost(domain, problem, plan.steps[1:]) is None


def test_status_and_the_report_tell_of_its_development(grown):
    memory = grown.means.memory
    milestones = read_development(memory)
    assert {milestone.stage for milestone in milestones} == {
        "sensing",
        "play",
        "symbols",
        "planning",
    }
    assert (milestones[0].states, milestones[-1].states) == (0, 7)
    assert milestones[-1].robot_actions <= memory.spent_learning()
    text = (summary := summarise(memory)).text()
    assert summary.skills["stow"].finished
    assert summary.skills["stow"].expected_success > 0.8
    assert len(summary.found_skills) == 2
    assert "It can tell 3 states of the drawer" in text
    assert "leaves the book gone" in text
    assert "Development" in write_report(memory.folder).read_text()


@given(
    st.dictionaries(
        st.tuples(st.sampled_from("ab"), st.sampled_from("xyz")),
        st.none() | st.tuples(st.sampled_from("ab"), st.sampled_from("xyz")),
    )
)
def test_a_skills_operators_predict_every_pass_that_they_were_formed_from(truth):
    def named(states):
        return dict(zip(("first", "second"), states, strict=True))

    passes = [(named(s), Outcome(bool(end), named(end or s))) for s, end in truth.items()] * 3
    operators = skill_operators("skill", by_situation(passes))
    for start, end in truth.items():
        ends = [named(start) | each.leads for each in operators if each.applies(named(start))]
        assert ends == ([named(end)] if end else [])


def test_a_subject_that_makes_no_difference_is_left_out():
    situations = [{"book": book, "lamp": lamp} for book in "ab" for lamp in "xy"]
    passes = [(each, Outcome(each["book"] == "a", each | {"book": "b"})) for each in situations]
    [operator] = skill_operators("skill", by_situation(passes * 2))
    assert (operator.needs, operator.leads) == ({"book": "a"}, {"book": "b"})


@pytest.mark.parametrize(
    ("changes", "complaint"),
    [
        ({"subjects": {"book": ["slide", "turn", "grasp", "stow"]}}, "0 of them list 'poke'"),
        ({"subjects": BOTH["subjects"] | {"lamp": ["turn"]}}, "needs a sensing action"),
        ({"subjects": BOTH["subjects"] | {"lamp": ["poke"]}}, "2 of them list 'poke'"),
        ({"subjects": BOTH["subjects"] | {"lamp": ["pock"]}}, "Unknown action 'pock'"),
        ({"states": {"a": None, "b": None}}, "turn `states` into `layouts`"),
    ],
)
def test_subjects_that_do_not_share_out_the_actions_are_refused(tmp_path, changes, complaint):
    with pytest.raises(BadInputError, match=complaint):
        Scenario.load(scenario_file(tmp_path, BOTH | changes))
