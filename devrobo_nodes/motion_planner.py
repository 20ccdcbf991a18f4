"""The `motion_planner` node: ways around obstacles, from MoveIt. It moves nothing."""

import faulthandler
import os

import numpy as np

from devrobo.errors import BadInputError
from devrobo.robot.moveit.detour import Detours, unpack_held
from devrobo.robot.moveit.scene import Scene
from devrobo_msgs.srv import PlanMotion
from devrobo_nodes import names
from devrobo_nodes.conversions import floats
from devrobo_nodes.node import DevroboNode
from devrobo_nodes.process import Shutdown
from devrobo_nodes.teardown import exit_soon

HUNG_SECONDS = 15


class MotionPlanner(DevroboNode):
    """A process apart, because MoveIt holds the GIL while it plans and would stall any guard."""

    def __init__(self, name: str, shutdown: Shutdown) -> None:
        super().__init__(name, shutdown)
        scene = Scene(self.rig())
        try:
            from devrobo_nodes.moveit_space import MoveItSpace
        except ModuleNotFoundError as error:
            raise BadInputError(
                f"MoveIt is missing: {error}. Install the ROS packages moveit_py, "
                "moveit_planners_ompl and moveit_simple_controller_manager, and source ROS."
            ) from None
        # Under this node's name, MoveIt's topics meet neither the robot's nor another MoveIt's.
        self._detours = Detours(scene, MoveItSpace(scene, self.get_fully_qualified_name()))
        self.serve(PlanMotion, names.PLAN_MOTION, self._plan)

    def run(self) -> None:
        """Serve, and then leave at once: MoveIt crashes when it is destroyed."""
        super().run()
        exit_soon(0)
        self.destroy_node()
        os._exit(0)

    def _plan(self, request: PlanMotion.Request) -> PlanMotion.Response:
        held = unpack_held(request.holding, request.held_boxes)
        faulthandler.dump_traceback_later(HUNG_SECONDS, exit=True)  # It needs no GIL.
        try:
            path = self._detours.find(np.array(request.start), np.array(request.goal), held)
        finally:
            faulthandler.cancel_dump_traceback_later()
        return PlanMotion.Response(path=floats(path))
