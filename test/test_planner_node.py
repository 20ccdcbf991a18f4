"""The `plan` action, and the executor's client of it."""

import pytest
from action_msgs.msg import GoalStatus
from domains import ENDLESS, PILES, descendants, is_alive, piles, piles_text, read
from graphs import processes_in, running, wait_until
from rclpy.action import ActionClient

from devrobo.cell import Cell
from devrobo.errors import DevroboError, ErrorCode
from devrobo_msgs.action import Plan
from devrobo_nodes.achieving import RemotePlanner


@pytest.fixture(scope="module")
def graph(tmp_path_factory):
    with running(Cell(memory=tmp_path_factory.mktemp("memory")), only=["planner"]) as graph:
        yield graph


@pytest.fixture(scope="module")
def send(graph):
    client = ActionClient(graph.witness.node, Plan, "plan")
    assert client.wait_for_server(60)
    return lambda **goal: graph.witness.answer(client.send_goal_async(Plan.Goal(**goal)))


def children(graph):
    return descendants(processes_in(graph.graph.namespace)["planner"])


def is_searching(graph):
    return "downward" in children(graph).values()


def test_each_kind_of_result_has_its_code(graph, send):
    def result(problem, domain=PILES, **options):
        handle = send(domain=domain, problem=problem, **options)
        return graph.witness.answer(handle.get_result_async()).result

    assert not children(graph)
    solved = result(piles_text("ab", "ab", {"b": 3}), optimal=True)
    assert (solved.success, solved.plan, solved.cost) == (True, ["(stack b a)"], 3)
    assert result(piles_text("xy", "yx", {"x": 3}), optimal=True).from_macro
    assert result(piles_text("ab", "aba")).error_code == ErrorCode.UNSOLVABLE
    assert result(ENDLESS, timeout=0.1).error_code == ErrorCode.TIMED_OUT
    assert result(ENDLESS, timeout=float("nan")).error_code == ErrorCode.BAD_INPUT
    durative = PILES.replace(":action stack", ":durative-action stack")
    assert result(ENDLESS, durative).error_code == ErrorCode.UNSUPPORTED
    malformed = result(piles_text("ab", "(on a c)"), problem_file="mine.pddl")
    assert malformed.error_code == ErrorCode.BAD_INPUT
    assert malformed.message.startswith("mine.pddl:4: at 'c'")


def test_a_long_search_holds_up_no_other_and_a_cancel_leaves_nothing_of_it(graph, send):
    long = send(domain=PILES, problem=ENDLESS)
    wait_until(lambda: is_searching(graph))
    searching = children(graph)
    short = send(domain=PILES, problem=piles_text("abc", "abc"))
    assert graph.witness.answer(short.get_result_async()).result.success
    long.cancel_goal_async()
    ended = graph.witness.answer(long.get_result_async())
    assert (ended.status, ended.result.error_code) == (
        GoalStatus.STATUS_CANCELED,
        ErrorCode.CANCELLED,
    )
    assert not any(map(is_alive, searching))


def test_the_executors_client_cancels_a_search_that_it_gives_up(graph):
    planner = RemotePlanner(graph.witness.node)
    assert planner.plan(piles("ab", "ba"), True, 0, lambda: None).steps == (("stack", "a", "b"),)

    def stop_once_searching():
        if is_searching(graph):
            raise DevroboError(ErrorCode.STOPPED, "Stopped.")

    with pytest.raises(DevroboError, match="Stopped"):
        planner.plan(read(PILES, ENDLESS), False, 0, stop_once_searching)
    wait_until(lambda: not is_searching(graph), 5)
