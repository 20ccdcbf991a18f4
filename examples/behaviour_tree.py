"""A py_trees tree that calls a skill, and has the robot play with it first if it is untrained.

Run `pip install py-trees` and `devrobo up book`, then `python examples/behaviour_tree.py [SKILL]`.
"""

import sys
from typing import Any

import rclpy
from py_trees.behaviour import Behaviour
from py_trees.common import Status
from py_trees.composites import Selector, Sequence
from py_trees.display import unicode_tree
from rclpy.action import ActionClient
from rclpy.node import Node
from rclpy.signals import SignalHandlerOptions

from devrobo_msgs.action import ExecuteSkill, Play
from devrobo_msgs.msg import ErrorCode


class Pursue(Behaviour):
    """Runs while a devrobo goal does. A tree that abandons it cancels the goal."""

    def __init__(self, name: str, client: ActionClient, goal: Any) -> None:
        super().__init__(name)
        self.client, self.goal = client, goal
        self.error_code = ErrorCode.NONE

    def initialise(self) -> None:
        self.sent, self.finished = self.client.send_goal_async(self.goal), None

    def update(self) -> Status:
        if self.sent.done() and self.finished is None:
            self.finished = self.sent.result().get_result_async()
        if self.finished is None or not self.finished.done():
            return Status.RUNNING if self.client.server_is_ready() else Status.FAILURE
        result = self.finished.result().result
        self.feedback_message, self.error_code = result.message, result.error_code
        return Status.SUCCESS if result.success else Status.FAILURE

    def terminate(self, new_status: Status) -> None:
        if self.status is Status.RUNNING and new_status is Status.INVALID:
            # Through a callback, since the goal may not have been accepted yet.
            self.sent.add_done_callback(lambda sent: sent.result().cancel_goal_async())


class WasUntrained(Behaviour):
    """Playing mends an untrained skill. It does not mend a disarmed or a faulted robot."""

    def __init__(self, attempt: Pursue) -> None:
        super().__init__("Was it untrained?")
        self.attempt = attempt

    def update(self) -> Status:
        return Status.SUCCESS if self.attempt.error_code == ErrorCode.UNTRAINED else Status.FAILURE


def build_tree(node: Node, skill: str) -> Behaviour:
    execute = ActionClient(node, ExecuteSkill, "/devrobo/execute_skill")
    play = ActionClient(node, Play, "/devrobo/play")
    if not (execute.wait_for_server(30) and play.wait_for_server(30)):
        sys.exit("Nothing serves /devrobo/execute_skill. Run `devrobo up book`.")
    goal = ExecuteSkill.Goal(skill=skill, timeout=300.0)
    attempt = Pursue("Perform", execute, goal)
    learn = [WasUntrained(attempt), Pursue("Play", play, Play.Goal(skill=skill))]
    retry = Sequence("Learn it", memory=True, children=[*learn, Pursue("Again", execute, goal)])
    return Selector(skill, memory=True, children=[attempt, retry])


def main(skill: str = "grasp_book") -> int:
    # rclpy's own Ctrl-C handler would shut ROS down before the goal could be cancelled.
    rclpy.init(signal_handler_options=SignalHandlerOptions.NO)
    node = rclpy.create_node("skill_tree")
    tree = build_tree(node, skill)
    try:
        while tree.status not in (Status.SUCCESS, Status.FAILURE):
            tree.tick_once()
            rclpy.spin_once(node, timeout_sec=0.05)
    except KeyboardInterrupt:
        tree.stop(Status.INVALID)
        for _ in range(10):
            rclpy.spin_once(node, timeout_sec=0.05)
    print(unicode_tree(tree, show_status=True))
    return int(tree.status is not Status.SUCCESS)


if __name__ == "__main__":
    sys.exit(main(*rclpy.utilities.remove_ros_args(sys.argv)[1:]))
