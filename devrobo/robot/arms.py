"""The guarded motions from which behaviours are written."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager

import numpy as np

from devrobo.arrays import Array
from devrobo.errors import BadInputError, DevroboError, ErrorCode
from devrobo.robot.guard import Felt, Guard
from devrobo.robot.kinematics import Kinematics
from devrobo.robot.paths import PathPlanner, Stance, Target
from devrobo.robot.protocol import Robot
from devrobo.robot.trace import Trace
from devrobo.robot.trajectory import Trajectory

TRAVEL_SPEED = 0.3
TOUCH_SPEED = 0.07
HOME_SPEED = 1.2
SHORTEST_TOUCH = 0.001
TARE_SECONDS = 0.2
MAX_BIAS_SHARE = 0.25  # Of the force limit. More is no bias: the hand is touching something.


class Arms:
    """All arms and hands of a rig. Each call blocks until its motion has ended.

    Lengths are in metres and forces in newtons, in the world frame. Any call may raise a
    `DevroboError`, and the arms have then been stopped.
    """

    def __init__(self, robot: Robot) -> None:
        self.rig = robot.rig
        self.guard = Guard(robot)
        self._kinematics = Kinematics(self.rig)
        self._planner = PathPlanner(self.rig, self._kinematics)
        self._recordings: list[list[Felt]] = []
        self._stance = Stance(self.guard.setpoints, self.guard.setpoints)

    def take_over(self) -> None:
        """Start from where the arms are now, whatever has moved them. The hands keep their grip."""
        measured = self.guard.look().positions
        positions = np.where(self.rig.is_arm_joint, measured, self.guard.setpoints)
        self._stance = Stance(positions, positions)

    def pose(self, arm: str, tip: str = "fingers") -> Target:
        """Where a tip was at the last reading."""
        return Target(*self._kinematics.pose(self.guard.reading.positions, arm, tip), tip=tip)

    def move(
        self, targets: Mapping[str, Target | Sequence[Target]], speed: float = TRAVEL_SPEED
    ) -> None:
        """Move the named arms together, in straight lines through one or more targets each."""
        routes = {arm: [to] if isinstance(to, Target) else to for arm, to in targets.items()}
        self._run(*self._planner.through(self._stance, routes, speed))

    def touch(
        self, targets: Mapping[str, Target], force: float, speed: float = TOUCH_SPEED
    ) -> bool:
        """Move until each named hand is resisted with `force`. False if the targets come first."""
        routes = {arm: [target] for arm, target in targets.items()}
        trajectory, stance = self._planner.through(self._stance, routes, speed)
        rows = [list(self.rig.arms).index(arm) for arm in targets]
        against = np.zeros((len(rows), *self.guard.bias.shape))
        for index, (row, arm) in enumerate(zip(rows, targets, strict=True)):
            against[index, row, :3] = self._against(arm, targets[arm])
        resistance = against.reshape(len(rows), -1)

        def resisted(wrenches: Array) -> bool:
            return bool(min((resistance @ wrenches.ravel()).tolist()) >= force)

        touched = self._run(trajectory, stance, resisted)
        if touched:
            positions = stance.positions.copy()
            for limb in map(self.rig.arm, targets):
                for span in (self.rig.span(limb), self.rig.span(limb.hand)):
                    positions[span] = self.guard.reading.positions[span]
            self._stance = Stance(positions, self.guard.setpoints)
        return touched

    def wait(self, seconds: float) -> None:
        """Hold still, guarded as in any motion."""
        seconds = max(seconds, self.rig.period)
        setpoints = np.tile(self._stance.setpoints, (2, 1))
        self._run(Trajectory(self.rig.joints, np.array([0, seconds]), setpoints), self._stance)

    def feel(self, arm: str, seconds: float = 0.2) -> Array:
        """The mean force on a hand while the arms hold still."""
        tip = next(iter(self.rig.arm(arm).hand.tips))
        first = 6 * list(self.rig.arms).index(arm)
        with self.recording() as recorded:
            self.wait(seconds)
        force = recorded().wrenches[:, first : first + 3].mean(axis=0)
        return np.asarray(self.pose(arm, tip).rotation @ force)

    def go_home(self) -> None:
        """Move straight to the rig's home in joint space."""
        if not np.array_equal(self._stance.setpoints, self.rig.home):
            self._run(*self._planner.to_joints(self._stance, self.rig.home, HOME_SPEED))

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

        def trace() -> Trace:
            wrenches = np.array([wrenches for _, wrenches in felt]).reshape(
                -1, self.guard.bias.size
            )
            return Trace(np.array([time for time, _ in felt]), wrenches)

        self._recordings.append(felt)
        try:
            yield trace
        finally:
            self._recordings.pop()

    def _against(self, arm: str, target: Target) -> Array:
        """The direction, in the hand's frame, in which an obstacle would push back."""
        back = self.pose(arm, target.tip).position - target.position
        if (distance := np.linalg.norm(back)) < SHORTEST_TOUCH:
            raise BadInputError(f"The {arm} hand is at its target, so its touch has no direction.")
        return np.asarray(back @ target.rotation / distance)

    def _run(
        self, trajectory: Trajectory, end: Stance, until: Callable[[Array], bool] | None = None
    ) -> bool:
        # Should the motion fail, the next one starts from the hold that stopped it.
        try:
            felt, ended_early = self.guard.run(trajectory, until)
        except BaseException:
            self._stance = Stance(self.guard.setpoints, self.guard.setpoints)
            raise
        self._stance = end
        for recording in self._recordings:
            recording.extend(felt)
        return ended_early
