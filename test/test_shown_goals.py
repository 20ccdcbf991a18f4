"""Goals given by showing them, one pass of experience, and play with surprises."""

import pytest
from paper_table import BOOK_ALONE, STOWED, learner_at_table, table

from devrobo.errors import ErrorCode
from devrobo.life.showing import show
from devrobo.memory.records import Kind, Outcome, Purpose
from devrobo.report.summary import summarise
from devrobo.robot.trace import Trace
from devrobo.skills.achieving import achieve
from devrobo.skills.spread import in_turn


@pytest.fixture
def learner(tmp_path):
    """It can tell the states, and has never turned the book."""
    with learner_at_table(tmp_path, BOOK_ALONE) as learner:
        assert show(learner, "early").code is ErrorCode.UNTRAINED
        learner.playing("grasp", table, 25, 0, in_turn).settle()
        yield learner


def pass_through(learner, start, turns):
    table.book, actor = start, learner.actor("", Purpose.PLAY)
    actor.sense("slide")
    for _ in range(turns):
        actor.run("turn")
        actor.sense("slide")


def shown(learner, name, quarters):
    table.book = quarters
    assert f"turned_{quarters}" in show(learner, name).message


def test_stretches_that_were_each_passed_once_are_spliced_to_reach_a_shown_goal(learner):
    shown(learner, "There", 3)
    table.book = 0
    lacking = achieve(learner, "there", frozen=True)
    assert lacking.code is ErrorCode.UNSOLVABLE
    assert "no way to bring the book from turned_0 to turned_3" in lacking.message

    pass_through(learner, 1, turns=2)
    pass_through(learner, 0, turns=1)
    table.book = 0
    ending = achieve(learner, "there", frozen=True)
    assert ending.success, ending.message
    assert table.book == 3
    assert [step[:6] for step in ending.details["steps"]] == ["(sense", *["(do-tu"] * 3]


def test_a_missing_object_is_named_as_the_reason(learner):
    shown(learner, "there", 3)
    table.book = STOWED
    assert "the book is not there" in achieve(learner, "there").message


def test_a_contradiction_is_named_as_the_reason(learner):
    shown(learner, "there", 3)
    assert "both in turned_0 and in turned_3" in achieve(learner, "there (book-turned_0)").message


def test_a_skill_that_was_never_played_is_named_as_the_reason(learner):
    assert "Run `devrobo play grasp`" in achieve(learner, "grasp").message


@pytest.mark.parametrize("name", ["", "two words", "(x)", "tallest", "grasp", "reach_it", "é"])
def test_a_bad_name_is_refused_before_anything_moves(learner, name):
    ending = show(learner, name)
    assert (ending.code, ending.robot_actions) == (ErrorCode.BAD_INPUT, 0)


def test_unknown_names_list_the_known_ones(learner):
    shown(learner, "there", 3)
    assert "Known: book." in show(learner, "x", ["lamp"]).message
    for goal in "their", "there their", "":
        assert "Known: there, grasp" in achieve(learner, goal).message


def test_a_goal_whose_showing_is_forgotten_must_be_shown_again(learner):
    shown(learner, "there", 3)
    memory = learner.means.memory
    memory.forget(episodes=[memory.latest(1)[0].episode])
    assert "show the goal again" in achieve(learner, "there").message


def test_it_plays_with_what_last_surprised_it_and_then_no_more(learner):
    memory = learner.means.memory
    assert learner.play("everything").success
    assert learner.play("surprise", unattended=True).robot_actions == 0
    shown(learner, "there", 3)

    table.book, table.turn_is_broken = 2, True
    assert not achieve(learner, "there").success
    assert summarise(memory).next_practice.startswith("Next it would practise turn, which")

    table.turn_is_broken, placements = False, table.placements
    first = memory.latest(1)[0].id
    assert learner.play("surprise", unattended=True).success
    assert {action.name for action in memory.actions(first)} == {"slide", "turn"}
    assert table.placements == placements
    assert learner.play("surprise", unattended=True).robot_actions == 0
    table.book = 2
    assert achieve(learner, "there").success


def test_it_does_not_play_by_itself_after_an_action_broke_off(learner):
    memory = learner.means.memory
    memory.keep("surprise", "turn")
    action = memory.note(memory.next_episode(), Purpose.PERFORM, Kind.RUN, "turn")
    memory.commit(action, Outcome(error="CANCELLED: The goal was cancelled."), Trace.of([]))
    ending = learner.play("surprise", unattended=True)
    assert (ending.code, ending.robot_actions) == (ErrorCode.STOPPED, 0)
