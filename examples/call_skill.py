"""Call a devrobo skill from your own node, with nothing but rclpy.

Run `devrobo up book` first, then `python examples/call_skill.py [SKILL]`.
"""

import sys
from typing import Any

import rclpy
from rclpy.action import ActionClient
from rclpy.signals import SignalHandlerOptions

from devrobo_msgs.action import ExecuteSkill


def main(skill: str = "grasp_book") -> int:
    # rclpy's own Ctrl-C handler would shut ROS down before the goal could be cancelled.
    rclpy.init(signal_handler_options=SignalHandlerOptions.NO)
    node = rclpy.create_node("skill_caller")
    client = ActionClient(node, ExecuteSkill, "/devrobo/execute_skill")
    if not client.wait_for_server(timeout_sec=30):
        print("Nothing serves /devrobo/execute_skill. Run `devrobo up book`.", file=sys.stderr)
        return 1

    def show(message: Any) -> None:
        print(f"{message.feedback.robot_actions}: {message.feedback.action}")

    def wait(future: Any, seconds: float) -> Any:
        rclpy.spin_until_future_complete(node, future, timeout_sec=seconds)
        if not future.done():
            raise TimeoutError(f"The executor did not answer within {seconds} s.")
        return future.result()

    goal = wait(client.send_goal_async(ExecuteSkill.Goal(skill=skill), show), 10)
    try:
        result = wait(goal.get_result_async(), 300).result
    except (KeyboardInterrupt, TimeoutError):
        wait(goal.cancel_goal_async(), 5)  # The arms stop, and the hands keep their grip.
        raise
    print(result.message)  # `result.error_code` is one of devrobo_msgs.msg.ErrorCode.
    return 0 if result.success else 1


if __name__ == "__main__":
    sys.exit(main(*rclpy.utilities.remove_ros_args(sys.argv)[1:]))
