"""Every call to MoveIt. None has ever run: docs/moveit.md says how they were checked."""

from collections.abc import Mapping
from copy import copy
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import mujoco
import numpy as np
from geometry_msgs.msg import Point, Pose, Quaternion
from moveit.core.planning_scene import PlanningScene
from moveit.planning import MoveItPy, PlanRequestParameters
from moveit_msgs.msg import AttachedCollisionObject, CollisionObject
from shape_msgs.msg import SolidPrimitive
from std_msgs.msg import Header

from devrobo.arrays import Array
from devrobo.robot.checks import unsafe
from devrobo.robot.clearance import Held
from devrobo.robot.moveit.parameters import ALL_ARMS, write_parameters
from devrobo.robot.moveit.scene import Scene


class MoveItSpace:
    """A `Space` on moveit_py. A process may have one, and must end without destroying it.

    It plans in a scene of its own and not in MoveIt's monitored one, so it takes no lock, needs
    no clock and no joint states, and no topic can change what it sees.
    """

    def __init__(self, scene: Scene, namespace: str) -> None:
        self._cell, self._joints = scene, scene.rig.joints
        with TemporaryDirectory() as folder:
            self._moveit = MoveItPy(
                node_name="moveit_py",
                name_space=namespace,
                launch_params_filepaths=[str(write_parameters(scene, Path(folder)))],
                provide_planning_service=False,
            )
        self._arms = self._moveit.get_planning_component(ALL_ARMS)
        self._options = PlanRequestParameters(self._moveit, "")
        self.hold({})

    def hold(self, held: Mapping[str, Held]) -> None:
        """Attach these boxes, by arm, and no others."""
        self._scene = PlanningScene(self._moveit.get_robot_model())
        for arm, box in held.items():
            self._scene.process_attached_collision_object(self._attachment(arm, box))

    def collides(self, positions: Array) -> bool:
        """Whether anything touches."""
        return bool(self._scene.is_state_colliding(self._state(positions), ALL_ARMS))

    def connect(self, start: Array, goal: Array) -> Array:
        """A path of the arms between two free poses whose hands agree."""
        self._arms.set_start_state(robot_state=self._state(start))
        self._arms.set_goal_state(robot_state=self._state(goal))
        plan = self._arms.plan(single_plan_parameters=self._options, planning_scene=self._scene)
        if not plan:
            raise unsafe(
                f"meet an obstacle that MoveIt found no way around (code {plan.error_code.val})",
                "Choose another goal, or look at the motion_planner's output.",
            )
        found = plan.trajectory.get_robot_trajectory_msg().joint_trajectory
        path = np.tile(start, (len(found.points), 1))
        columns = [self._joints.index(joint) for joint in found.joint_names]
        path[:, columns] = [point.positions for point in found.points]
        return path

    def _state(self, positions: Array) -> Any:
        state = copy(self._scene.current_state)  # With what is attached.
        state.joint_positions = dict(zip(self._joints, positions.tolist(), strict=True))
        state.update()
        return state

    def _attachment(self, arm: str, held: Held) -> AttachedCollisionObject:
        frame, quaternion = self._cell.rig.arm(arm).hand.frame, np.empty(4)
        mujoco.mju_mat2Quat(quaternion, held.rotation.ravel())
        pose = Pose(
            position=Point(**dict(zip("xyz", held.centre.tolist(), strict=True))),
            orientation=Quaternion(**dict(zip("wxyz", quaternion.tolist(), strict=True))),
        )
        box = CollisionObject(
            header=Header(frame_id=frame),
            id=f"held by {arm}",
            pose=pose,
            primitives=[SolidPrimitive(type=SolidPrimitive.BOX, dimensions=held.size.tolist())],
            primitive_poses=[Pose()],
            operation=CollisionObject.ADD,
        )
        touch_links = self._cell.touch_links(arm)
        return AttachedCollisionObject(link_name=frame, object=box, touch_links=touch_links)
