"""The controller manager's parameter file that a rig file implies."""

from pathlib import PurePosixPath
from typing import Any
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from devrobo.errors import BadInputError
from devrobo.robot import lbr
from devrobo.robot.gazebo_urdf import wrist_sensor
from devrobo.robot.grippers import grip_tolerance, gripper_hands
from devrobo.robot.rig import Hand, Rig
from devrobo.robot.ros2_control import system_of, wrist_of

EFFORT_RATE = 1000  # The springs are computed in the controller, and are unstable much below this.
BROADCASTER = "force_torque_sensor_broadcaster/ForceTorqueSensorBroadcaster"
GRIPPER_TYPES = {
    "ParallelGripperCommand": "parallel_gripper_action_controller/GripperActionController",
    "GripperCommand": "position_controllers/GripperActionController",
}

Controllers = dict[str, dict[str, Any]]
"""The parameters of each controller by name, with its `type`."""


def manager_file(rig: Rig, controllers: Controllers, by_effort: bool = False) -> dict[str, Any]:
    """The content of the parameter file, for a manager in any namespace."""
    manager: dict[str, Any] = {"update_rate": EFFORT_RATE if by_effort else round(rig.control_rate)}
    nodes = {"controller_manager": manager}
    for name, parameters in controllers.items():
        manager[name] = {"type": parameters["type"]}
        nodes[name] = {key: value for key, value in parameters.items() if key != "type"}
    return {f"/**/{name}": {"ros__parameters": parameters} for name, parameters in nodes.items()}


def simulated_controllers(rig: Rig, by_effort: bool = False) -> Controllers:
    """For `mock_components`, or for gz_ros2_control with the rig's stiffness as gains."""
    controllers = _controllers(rig)
    for name, arm in rig.arms.items():
        broadcaster = _local(rig, arm.wrench, "wrench")
        controllers[broadcaster] = _broadcaster(rig, wrist_sensor(name), arm.hand.frame)
    if by_effort:
        stiffness = dict(zip(rig.joints, rig.stiffness.tolist(), strict=True))
        for name, joints in rig.controllers.items():
            # The joints' own damping then resists only the error in velocity.
            gains = {
                joint: {
                    "p": stiffness[joint],
                    "ff_velocity_scale": rig.model.damping.get(joint, 0.0),
                }
                for joint in joints
            }
            controllers[_local(rig, name)] |= {"command_interfaces": ["effort"], "gains": gains}
    return controllers


def real_controllers(rig: Rig, urdf: str) -> Controllers:
    """For the hardware in `real_urdf`."""
    robot, controllers = ElementTree.fromstring(urdf), _controllers(rig)
    for name, joints in rig.controllers.items():
        if blind := [joint for joint in joints if not _reports_velocity(robot, joint)]:
            parameters = controllers[_local(rig, name)]
            if "joints" not in parameters:
                raise BadInputError(f"{name} tells a stall by velocity, which {blind[0]} lacks.")
            parameters["state_interfaces"] = ["position"]
    for name, arm in rig.arms.items():
        sensor, system = wrist_of(name, arm), system_of(robot, arm.joints[0])
        source, frame = sensor.name, sensor.frame
        if robot.find(f"ros2_control/sensor[@name='{source}']") is None:
            if system is None or (system.findtext("hardware/plugin") or "").strip() != lbr.PLUGIN:
                raise BadInputError(
                    f"No <ros2_control> block has the sensor {source!r}. Give the {name} arm's "
                    "`hardware.wrist` the `name` of its sensor, or a `plugin` for it."
                )
            source, frame = f"{name}_wrench_estimator", arm.hand.frame
            controllers[source] = lbr.wrench_estimator(rig, arm)
        controllers[_local(rig, arm.wrench, "wrench")] = _broadcaster(rig, source, frame)
    return controllers


def _controllers(rig: Rig) -> Controllers:
    controllers: Controllers = {
        "joint_state_broadcaster": {
            "type": "joint_state_broadcaster/JointStateBroadcaster",
            "update_rate": round(rig.control_rate),
        }
    }
    for name, joints in rig.controllers.items():
        controllers[_local(rig, name)] = {
            "type": "joint_trajectory_controller/JointTrajectoryController",
            "joints": joints,
            "command_interfaces": ["position"],
            "state_interfaces": ["position", "velocity"],
        }
    for hand in gripper_hands(rig):
        controllers[_local(rig, hand.controller)] = _gripper(rig, hand)
    return controllers


def _gripper(rig: Rig, hand: Hand) -> dict[str, Any]:
    assert hand.gripper
    tolerance, timeout = grip_tolerance(rig, hand), hand.gripper.stall_timeout
    return {
        "type": GRIPPER_TYPES[hand.gripper.action],
        "joint": hand.joints[0],
        "max_effort": hand.gripper.max_effort,
        "goal_tolerance": tolerance,
        "allow_stalling": True,
        "stall_timeout": timeout,
        "stall_velocity_threshold": tolerance / timeout,
    }


def _broadcaster(rig: Rig, sensor: str | None, frame: str | None) -> dict[str, Any]:
    rate = round(rig.control_rate)
    return {"type": BROADCASTER, "sensor_name": sensor, "frame_id": frame, "update_rate": rate}


def _reports_velocity(robot: Element, joint: str) -> bool:
    state = f"ros2_control/joint[@name='{joint}']/state_interface[@name='velocity']"
    return robot.find(state) is not None


def _local(rig: Rig, name: str, topic: str = "") -> str:
    """A controller's name within the one manager, which lies beside the joint states."""
    path, joint_states = PurePosixPath(name), PurePosixPath(rig.joint_states)
    controller = path.parent if topic else path
    fits = path == joint_states.parent / controller.name / topic and controller.name
    if not fits or joint_states.name != "joint_states":
        raise BadInputError(
            f"One controller manager cannot offer both {name} and {joint_states}. Name them "
            "NAMESPACE/joint_states, NAMESPACE/CONTROLLER and NAMESPACE/BROADCASTER/wrench, or "
            "start the drivers yourself and attach with `drivers:=false`."
        )
    return controller.name
