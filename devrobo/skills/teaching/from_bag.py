"""Reads a demonstration from a ROS bag."""

from pathlib import Path

import numpy as np

from devrobo.arrays import Array
from devrobo.bags import JOINT_STATE_TYPES, WRENCH_TYPES, Bag
from devrobo.errors import BadInputError
from devrobo.robot.rig import Hand, Rig
from devrobo.robot.trace import Trace
from devrobo.robot.wrenches import corrections
from devrobo.skills.teaching.motion import LONGEST_SECONDS, Stretch, TaughtMotion
from devrobo.skills.teaching.smoothing import smooth

TARE_SECONDS = 0.2
LONGEST_GAP = 0.5
RANGE_SLACK = 0.05
SAME_DIRECTION = 0.95
LEAST_WAY = 0.3  # Of the way to a posture. Fingers that go less far were not sent there.
TWITCH = 0.1  # Of the widest change between a hand's postures.
GLITCH_SPEED = 3  # Times a joint's top speed.


def motion_from_bag(rig: Rig, path: Path, topic: str | None = None) -> TaughtMotion:
    """The motion in a bag's joint states, with the wrenches on the rig's topics if it has them.

    An arm or a hand that the bag does not name stays at home.
    """
    with Bag(path) as bag:
        series = {}
        for each in [topic] if topic else bag.topics_of(JOINT_STATE_TYPES):
            for joint, values in bag.joint_positions(each).items():
                if joint in rig.joints and joint in series:
                    raise BadInputError(
                        f"Several topics in {path} have {joint}. Choose with --topic."
                    )
                series[joint] = values
        times = _common_times(rig, path, series)
        positions = np.column_stack(
            [
                np.interp(times, *series[joint]) if joint in series else np.full(len(times), home)
                for joint, home in zip(rig.joints, rig.home, strict=True)
            ]
        )
        wrenches = np.stack([_wrench(bag, arm.wrench, times) for arm in rig.arms.values()], axis=1)
    beyond = np.maximum(positions - rig.upper, rig.lower - positions).max(axis=0)
    if beyond.max() > RANGE_SLACK:
        raise BadInputError(
            f"In {path}, {rig.joints[beyond.argmax()]} goes {beyond.max():.2f} beyond its range. "
            "Positions must be in radians, and from this rig."
        )
    _refuse_glitches(rig, path, series)
    for correct in corrections(rig) if wrenches.any() else ():
        wrenches = np.array([correct(*row) for row in zip(positions, wrenches, strict=True)])
    wrenches -= wrenches[times < times[0] + TARE_SECONDS].mean(axis=0)
    motion = smooth(rig, Trace(times, wrenches.reshape(len(times), -1), positions), [])
    return motion.model_copy(update={"stretches": _with_grips(rig, motion.stretches)})


def _common_times(rig: Rig, path: Path, series: dict[str, tuple[Array, Array]]) -> Array:
    if not any(joint in series for joint in rig.joints):
        raise BadInputError(
            f"{path} has none of the joints of the rig {rig.name}, such as {rig.joints[0]}. "
            f"It has: {', '.join(series) or 'none'}. Choose another rig with --rig."
        )
    for group in rig.groups:
        missing = [joint for joint in group.joints if joint not in series]
        if 0 < len(missing) < len(group.joints):
            raise BadInputError(f"{path} lacks {', '.join(missing)}. Record all joints of a limb.")
    clocks = [series[joint][0] for joint in rig.joints if joint in series]
    first, last = max(clock[0] for clock in clocks), min(clock[-1] for clock in clocks)
    if not TARE_SECONDS < last - first <= LONGEST_SECONDS:
        raise BadInputError(
            f"The joint states in {path} last {max(0, last - first):.1f} s. A motion may last "
            f"from {TARE_SECONDS} to {LONGEST_SECONDS} s."
        )
    if (gap := max(np.diff(clock).max() for clock in clocks)) > LONGEST_GAP:
        raise BadInputError(f"The joint states in {path} have a gap of {gap:.1f} s. Record again.")
    return np.arange(first, last, rig.period)


def _refuse_glitches(rig: Rig, path: Path, series: dict[str, tuple[Array, Array]]) -> None:
    for joint in set(rig.joints).intersection(series):
        clock, positions = series[joint]
        # Stamps may come in bursts, so no step is taken to be shorter than a usual one.
        speeds = abs(np.diff(positions)) / np.diff(clock).clip(min=np.ptp(clock) / len(clock))
        if speeds.max() > GLITCH_SPEED * rig.model.limits[joint].velocity:
            raise BadInputError(
                f"In {path}, {joint} jumps after {clock[speeds.argmax()] - clock[0]:.2f} s, faster "
                "than it can move. Check its driver, and record again."
            )


def _wrench(bag: Bag, name: str, times: Array) -> Array:
    """The bag may have been recorded in any namespace."""
    for topic, kind in bag.topics.items():
        if kind in WRENCH_TYPES and f"/{topic}".endswith(f"/{name.lstrip('/')}"):
            clock, rows = bag.wrenches(topic)
            sound = np.isfinite(rows).all(axis=1)  # An estimate is NaN until its first data.
            if sound.any():
                inside = clock[sound].clip(times[0], times[-1])
                if (gap := np.diff([times[0], *inside, times[-1]]).max()) > LONGEST_GAP:
                    raise BadInputError(
                        f"{topic} in {bag.path} misses {gap:.1f} s of the motion. It must cover "
                        "the joint states, and be stamped by the same clock."
                    )
                return np.column_stack([np.interp(times, clock[sound], c) for c in rows[sound].T])
    return np.zeros((len(times), 6))


def _with_grips(rig: Rig, stretches: list[Stretch]) -> list[Stretch]:
    """A bag shows where fingers stalled, and setpoints there would grip with no force."""
    tables = [np.array(stretch.positions) for stretch in stretches]
    for hand in (arm.hand for arm in rig.arms.values()):
        span, told = rig.span(hand), tables[0][0, rig.span(hand)].copy()
        for table in tables:
            first, last = table[0, span].copy(), table[-1, span].copy()
            aim = _aim(hand, told, first, last)
            shares = np.linspace(0, 1, len(table))[:, None]
            table[:, span] += (1 - shares) * (told - first) + shares * (aim - last)
            told = aim
    return [
        stretch.model_copy(update={"positions": table.round(6).tolist()})
        for stretch, table in zip(stretches, tables, strict=True)
    ]


def _aim(hand: Hand, told: Array, first: Array, last: Array) -> Array:
    """The nearest posture that a hand was heading straight for, or else where it ended."""
    postures, heading = np.array(list(hand.postures.values())), last - first
    travel = np.linalg.norm(heading)
    if travel <= TWITCH * np.linalg.norm(postures[:, None] - postures, axis=2).max():
        return np.asarray(told + heading)  # Any grip is kept.
    rest = np.linalg.norm(postures - last, axis=1)
    is_ahead = (postures - last) @ heading >= SAME_DIRECTION * rest * travel
    fits = (is_ahead & (travel >= LEAST_WAY * (travel + rest))) | (rest < travel / 50)
    return np.asarray(postures[np.where(fits, rest, np.inf).argmin()] if fits.any() else last)
