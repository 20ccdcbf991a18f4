"""Train a skill and use it, through devrobo's Python client. Run `devrobo up book` first."""

from devrobo_nodes.client import Client

with Client() as robot:
    print(robot.play("grasp_book").message)
    for _ in range(3):
        robot.place()
        ending = robot.do("grasp_book", lambda action, count: print(f"  {count}: {action}"))
        print(ending.message)
