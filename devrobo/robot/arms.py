"""The guarded motions from which behaviours are written."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager

import numpy as np
from numpy.typing import ArrayLike

from devrobo.arrays import Array
from devrobo.errors import BadInputError, DevroboError, ErrorCode
from devrobo.robot.clearance import Held
from devrobo.robot.guard import Guard
from devrobo.robot.kinematics import Kinematics
from devrobo.robot.paths import Motion, PathPlanner, Stance, Target
from devrobo.robot.protocol import Robot
from devrobo.robot.sight import Look, SeenObject, choose
from devrobo.robot.trace import Felt, Trace
from devrobo.robot.trajectory import Trajectory

TRAVEL_SPEED = 0.3
TOUCH_SPEED = 0.07
HOME_SPEED = 1.2
SHORTEST_TOUCH = 0.001
TARE_SECONDS = 0.2
MAX_BIAS_SHARE = 0.25  # Of the force limit. More is no bias: the hand is touching something.

Route = Callable[[Array, Array, Mapping[str, Held]], Array]
"""A motion planner: the waypoints from a start to a goal, given what the hands hold."""


class Arms:
    """All arms and hands of a rig. Each call blocks until its motion has ended.

    Lengths are in metres and forces in newtons, in the world frame. Any call may raise a
    `DevroboError`, and the arms have then been stopped.

    Attributes:
        wanted_object: The name of the object that the present goal is about, or empty.
    """

    def __init__(self, robot: Robot, look: Look | None = None, route: Route | None = None) -> None:
        self.rig = robot.rig
        self.guard = Guard(robot)
        self.kinematics = Kinematics(self.rig)
        self.wanted_object = ""
        self._look, self._route = look, route
        self._planner = PathPlanner(self.rig, self.kinematics, lambda: self.guard.speed_share)
        self._stance = Stance(self.guard.setpoints, self.guard.setpoints)

    def take_over(self) -> None:
        """Start from where the arms are now, whatever has moved them. The hands keep their grip."""
        measured = self.guard.look().positions
        positions = np.where(self.rig.is_arm_joint, measured, self.guard.setpoints)
        self._stance = Stance(positions, positions)

    @property
    def has_camera(self) -> bool:
        """Whether `look` and `find` can be used."""
        return self._look is not None

    def pose(self, arm: str, tip: str = "fingers") -> Target:
        """Where a tip was at the last reading."""
        return Target(*self.kinematics.pose(self.guard.reading.positions, arm, tip), tip=tip)

    def move(
        self, targets: Mapping[str, Target | Sequence[Target]], speed: float = TRAVEL_SPEED
    ) -> None:
        """Move the named arms together, in straight lines through one or more targets each."""
        routes = {arm: [to] if isinstance(to, Target) else to for arm, to in targets.items()}
        self.run(self._planner.through(self._stance, routes, speed))

    def touch(
        self,
        targets: Mapping[str, Target],
        force: float,
        speed: float = TOUCH_SPEED,
        onto: Collection[str] = (),
    ) -> bool:
        """Move until each named hand is resisted with `force`. False if the targets come first.

        Args:
            onto: The cell's links, or hands by their arms' names, that are meant to be touched.
        """
        routes = {arm: [target] for arm, target in targets.items()}
        motion = self._planner.through(self._stance, routes, speed)
        rows = [list(self.rig.arms).index(arm) for arm in targets]
        against = np.zeros((len(rows), *self.guard.bias.shape))
        for index, (row, arm) in enumerate(zip(rows, targets, strict=True)):
            against[index, row, :3] = self._against(arm, targets[arm])
        resistance = against.reshape(len(rows), -1)

        def resisted(wrenches: Array) -> bool:
            return bool(min((resistance @ wrenches.ravel()).tolist()) >= force)

        touched = self.run(motion, resisted, onto)
        if touched:
            positions = motion.path[-1].copy()
            for limb in map(self.rig.arm, targets):
                for span in (self.rig.span(limb), self.rig.span(limb.hand)):
                    positions[span] = self.guard.reading.positions[span]
            self._stance = Stance(positions, self.guard.setpoints)
        return touched

    def wait(self, seconds: float) -> None:
        """Hold still, guarded as in any motion."""
        seconds = max(seconds, self.rig.period)
        setpoints = np.tile(self._stance.setpoints, (2, 1))
        holding = Trajectory(self.rig.joints, np.array([0, seconds]), setpoints)
        self.run(Motion(holding, self._stance.positions[None]))

    def feel(self, arm: str, seconds: float = 0.2) -> Array:
        """The mean force on a hand while the arms hold still."""
        tip = self.rig.arm(arm).hand.first_tip
        first = 6 * list(self.rig.arms).index(arm)
        with self.recording() as recorded:
            self.wait(seconds)
        force = recorded().wrenches[:, first : first + 3].mean(axis=0)
        return np.asarray(self.pose(arm, tip).rotation @ force)

    def reach(self, targets: Mapping[str, Target]) -> None:
        """Take the named hands to their targets through free space, by any clear way."""
        routes = {arm: [target] for arm, target in targets.items()}
        self.move_joints(self._planner.through(self._stance, routes, TRAVEL_SPEED).path[-1])

    def go_home(self) -> None:
        """Move to the rig's home through free space."""
        self.move_joints(self.rig.home)

    def move_joints(self, goal: Array) -> None:
        """Move straight in joint space, or by the motion planner's way if that is obstructed."""
        if np.array_equal(self._stance.setpoints, goal):
            return
        motion, clearance = (
            self._planner.to_joints(self._stance, goal, HOME_SPEED),
            self.guard.clearance,
        )
        if self._route and clearance.obstruction(motion.path):
            for waypoint in self._route(self._stance.positions, goal, clearance.held)[1:-1]:
                self.run(self._planner.to_joints(self._stance, waypoint, HOME_SPEED))
            motion = self._planner.to_joints(self._stance, goal, HOME_SPEED)
        self.run(motion)

    def look(self) -> list[SeenObject]:
        """The objects that the camera sees on the table now."""
        if self._look is None:
            raise BadInputError(f"The rig {self.rig.name} has no camera to find objects with.")
        return self._look(self.guard.look())

    def find(self, near: ArrayLike | None = None) -> SeenObject:
        """The object that the goal names; else the one nearest a point; else the largest."""
        return choose(self.look(), self.wanted_object, near)

    def carry(
        self, arm: str, centre: ArrayLike, size: ArrayLike, rotation: Array | None = None
    ) -> None:
        """Say that a hand now holds this box, so that motions are checked with it."""
        origin, axes = self.kinematics.frame(self._stance.positions, self.rig.arm(arm).hand.frame)
        turned = axes.T if rotation is None else axes.T @ rotation
        held = Held((np.asarray(centre) - origin) @ axes, np.asarray(size, dtype=float), turned)
        self.guard.clearance.hold(arm, held)

    def let_go(self, arm: str) -> None:
        """Say that a hand holds nothing any more. This does not open it."""
        self.rig.arm(arm)
        self.guard.clearance.hold(arm, None)

    def tare(self) -> None:
        """Take what the wrists read now as zero. The hands must touch nothing."""
        self.wait(TARE_SECONDS / 2)  # For the last motion to die away.
        with self.recording() as recorded:
            self.wait(TARE_SECONDS)
        bias = self.guard.bias + recorded().wrenches.mean(axis=0).reshape(-1, 6)
        for arm, force in zip(self.rig.arms, np.linalg.norm(bias[:, :3], axis=1), strict=True):
            if force > MAX_BIAS_SHARE * self.rig.limits.force:
                raise DevroboError(
                    ErrorCode.SENSOR_FAULT,
                    f"The {arm} wrist reads {force:.0f} N while its hand should be free. "
                    "Clear the hand, or calibrate the tool load on the robot's controller.",
                )
        self.guard.bias = bias

    @contextmanager
    def recording(self) -> Iterator[Callable[[], Trace]]:
        """Record the motions inside. Call what this yields for their trace."""
        felt: list[Felt] = []
        with self.watched_by(felt.append):
            yield lambda: Trace.of(felt)

    @contextmanager
    def watched_by(self, watcher: Callable[[Felt], None]) -> Iterator[None]:
        """Have a watcher told of each reading of the motions inside. It may raise to stop them."""
        self.guard.watchers.append(watcher)
        try:
            yield
        finally:
            self.guard.watchers.pop()

    def run(
        self,
        motion: Motion,
        until: Callable[[Array], bool] | None = None,
        onto: Collection[str] = (),
    ) -> bool:
        """Follow a motion that is already planned, as `Guard.run` does."""
        try:
            ended_early = self.guard.run(motion.trajectory, until, motion.path, onto)
        except BaseException:
            # The next motion starts from the hold that stopped this one.
            self._stance = Stance(self.guard.setpoints, self.guard.setpoints)
            raise
        self._stance = motion.end
        return ended_early

    def _against(self, arm: str, target: Target) -> Array:
        """The direction, in the hand's frame, in which an obstacle would push back."""
        back = self.pose(arm, target.tip).position - target.position
        if (distance := np.linalg.norm(back)) < SHORTEST_TOUCH:
            raise BadInputError(f"The {arm} hand is at its target, so its touch has no direction.")
        return np.asarray(back @ target.rotation / distance)
