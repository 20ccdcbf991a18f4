import rclpy
from rclpy.action import ActionClient

from devrobo_msgs.action import ExecuteSkill

rclpy.init()
node = rclpy.create_node("dispatcher")
skills = ActionClient(node, ExecuteSkill, "/devrobo/execute_skill")
if not skills.wait_for_server(timeout_sec=30):
    raise SystemExit("Run `devrobo up parcel.yaml` first.")

sent = skills.send_goal_async(ExecuteSkill.Goal(skill="dock_parcel", timeout=60.0, max_attempts=2))
rclpy.spin_until_future_complete(node, sent)
finished = sent.result().get_result_async()
rclpy.spin_until_future_complete(node, finished)
print(finished.result().result.message)
