"""What is wrong with a cell's drivers, and how to mend it, from a few seconds of listening."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from difflib import get_close_matches
from typing import Literal

import numpy as np

from devrobo.arrays import Array
from devrobo.robot.arms import MAX_BIAS_SHARE
from devrobo.robot.rig import Rig
from devrobo.robot.wrenches import corrections

LOWEST_RATE_SHARE = 0.8
LONGEST_GAP = 0.1  # The executor takes a sensor that lags by this much for silent.
NOISIEST_FORCE = 2.0
CLOCK_OFFSET = 1.0
CLOCK_RATE_ERROR = 0.2

Level = Literal["ok", "warning", "error"]


@dataclass(frozen=True)
class Finding:
    """Unless all is well, the message ends with the remedy."""

    level: Level
    subject: str
    message: str


@dataclass(frozen=True)
class Heard:
    """The stamps and the values of one joint, or of one wrench topic."""

    stamps: Array
    values: Array
    frame: str = ""


@dataclass(frozen=True)
class Observation:
    """What the drivers did for some seconds.

    Attributes:
        joints: By name: all that were published, whether the rig has them or not.
        controllers: `active`, `listening`, `absent`, or another lifecycle state.
        rivals: By controller, the other nodes that publish commands for it.
        topics: All of the graph's, with their types.
        now: The system's time at the end, or None in a simulation.
    """

    seconds: float
    joints: dict[str, Heard]
    wrenches: dict[str, Heard]
    controllers: dict[str, str]
    rivals: dict[str, list[str]] = field(default_factory=dict)
    topics: dict[str, str] = field(default_factory=dict)
    now: float | None = None


def examine(rig: Rig, seen: Observation) -> list[Finding]:
    """One or more findings on each of the controllers, the joints, the wrenches and the clock."""
    subjects = {f"controller {name}": _controller(name, seen) for name in rig.controllers}
    subjects["joint states"] = _joints(rig, seen)
    subjects |= {f"{arm} wrench": _wrench(rig, arm, seen) for arm in rig.arms}
    subjects["clock"] = _clock(rig, seen)
    findings = []
    for subject, results in subjects.items():
        found = [Finding(level, subject, message) for level, message in results]
        findings += [each for each in found if each.level != "ok"] or found
    return findings


Results = Iterator[tuple[Level, str]]


def _controller(name: str, seen: Observation) -> Results:
    state = seen.controllers[name]
    if state == "absent":
        yield (
            "error",
            (
                "Nothing takes its commands. Spawn it, or mend `controller` in the rig file."
                + _others(seen, "JointTrajectory")
            ),
        )
    elif state not in ("active", "listening"):
        yield "error", f"It is {state}. Run `ros2 control set_controller_state {name} active`."
    if rivals := seen.rivals.get(name):
        yield "warning", f"{', '.join(rivals)} may command it too. End that, or keep it idle."
    yield "ok", f"It is {state}."


def _joints(rig: Rig, seen: Observation) -> Results:
    if not seen.joints:
        yield (
            "error",
            (
                f"Nothing arrives on {rig.joint_states}. Start the drivers and their "
                "joint_state_broadcaster, or mend `joint_states` in the rig file."
                + _others(seen, "JointState")
            ),
        )
        return
    strangers = [name for name in seen.joints if name not in rig.joints]
    for index, name in enumerate(rig.joints):
        if name not in seen.joints:
            guess = "".join(f" Is it {near}?" for near in get_close_matches(name, strangers, 1))
            yield "error", f"{name} is not published.{guess} Name the joints as the driver does."
        elif not np.isfinite(values := seen.joints[name].values).all():
            yield "error", f"{name} is not a number. Check that its hardware is connected."
        elif not rig.lower[index] - 0.05 <= values[-1] <= rig.upper[index] + 0.05:
            yield (
                "error",
                (
                    f"{name} is at {values[-1]:.2f}, outside its described range. Check the "
                    "driver's units and its zero."
                ),
            )
    if heard := {name: seen.joints[name] for name in rig.joints if name in seen.joints}:
        slowest = min(heard, key=lambda name: len(heard[name].stamps))
        yield from _rate(rig, heard[slowest], seen, slowest)


def _wrench(rig: Rig, name: str, seen: Observation) -> Results:
    arm = rig.arms[name]
    if (heard := seen.wrenches.get(name)) is None:
        yield (
            "error",
            (
                f"Nothing arrives on {arm.wrench}. Spawn its broadcaster, or mend `wrench` in "
                "the rig file." + _others(seen, "WrenchStamped")
            ),
        )
        return
    yield from _rate(rig, heard, seen, arm.wrench)
    if heard.frame and heard.frame not in rig.model.links:
        yield "error", f"Its frame {heard.frame!r} is no link of the description. Set `frame_id`."
    if not np.isfinite(heard.values).all():
        yield "error", "It is not a number. An estimate is NaN until the arm's driver is connected."
        return
    force = float(np.linalg.norm(_without_tool(rig, name, heard, seen)[:3]))
    if force > MAX_BIAS_SHARE * rig.limits.force:
        yield (
            "error",
            (
                f"It reads {force:.0f} N at rest. Free the hand. Zero the sensor, or set the "
                "tool load, on the robot's controller or with `devrobo calibrate`."
            ),
        )
    if (noise := heard.values[:, :3].std(axis=0).max()) > NOISIEST_FORCE:
        yield "warning", f"It varies by {noise:.1f} N. If the arm was at rest, filter the sensor."
    if not np.ptp(heard.values, axis=0).any() and not arm.wrench_estimate:
        yield "warning", "It never changes, as a dead sensor would not. `--push` tests it."


def _without_tool(rig: Rig, name: str, heard: Heard, seen: Observation) -> Array:
    row, wrenches = list(rig.arms).index(name), np.zeros((len(rig.arms), 6))
    wrenches[row] = heard.values.mean(axis=0)
    if all(joint in seen.joints for joint in rig.joints):
        positions = np.nan_to_num([seen.joints[joint].values[-1] for joint in rig.joints])
        for correct in corrections(rig):
            wrenches = correct(positions, wrenches)
    return np.asarray(wrenches[row])


def _rate(rig: Rig, heard: Heard, seen: Observation, what: str) -> Results:
    span = float(np.ptp(heard.stamps))
    rate = (len(heard.stamps) - 1) / span if span else len(heard.stamps) / seen.seconds
    gap = float(np.diff(heard.stamps).max(initial=0))
    if not LOWEST_RATE_SHARE < rate / rig.control_rate < 1 / LOWEST_RATE_SHARE:
        yield (
            "error" if rate < 1 / LONGEST_GAP else "warning",
            (
                f"{what} comes at {rate:.0f} Hz, and control_rate is {rig.control_rate:g}. "
                "Make the broadcaster's update_rate agree."
            ),
        )
    elif gap > LONGEST_GAP:
        yield (
            "error",
            (
                f"{what} paused for {gap:.2f} s, which stops the arms. Give the driver real-time "
                "priority, and use a wired network."
            ),
        )
    yield "ok", f"{rate:.0f} Hz."


def _clock(rig: Rig, seen: Observation) -> Results:
    if not (joints := [seen.joints[name].stamps for name in rig.joints if name in seen.joints]):
        yield "warning", "Without joint states it cannot be checked."
        return
    stamps = max(joints, key=len)
    if not np.ptp(stamps) or np.diff(stamps).min() < -LONGEST_GAP:
        yield (
            "error",
            (
                "The joint states' stamps stand still or go back. Turn use_sim_time off in the "
                "drivers, or publish one /clock."
            ),
        )
        return
    others = {f"the {arm} wrench": heard.stamps for arm, heard in seen.wrenches.items()}
    for what, theirs in (others | {"a joint": min(joints, key=lambda each: each[-1])}).items():
        if abs(skew := theirs[-1] - stamps[-1]) > LONGEST_GAP:
            yield (
                "error",
                (
                    f"The stamps of {what} are {skew:+.2f} s from those of the joints. Synchronise "
                    "the drivers' machines, with chrony say."
                ),
            )
    if seen.now is not None:
        if abs(offset := stamps[-1] - seen.now) > CLOCK_OFFSET:
            yield (
                "warning",
                (
                    f"Robot time is {offset:+.1f} s from this machine's. Synchronise them, or "
                    "a camera here will seem late or early."
                ),
            )
        if abs((pace := np.ptp(stamps) / seen.seconds) - 1) > CLOCK_RATE_ERROR:
            yield "warning", f"Robot time runs at {pace:.0%} of real time. Is this a simulation?"
    yield "ok", "The stamps advance, and agree with each other."


def _others(seen: Observation, kind: str) -> str:
    topics = [topic for topic, its in seen.topics.items() if its.endswith(f"/{kind}")]
    return f" Topics of that type: {', '.join(topics)}." if topics else ""
