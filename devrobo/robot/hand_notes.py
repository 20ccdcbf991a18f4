"""What the hands were last told and what they hold, kept where it outlives the process.

A grip is a setpoint inside the object, which no sensor reports. A process that began from the
measured fingers would slacken it, and would not know of the object.
"""

import json
import os
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from devrobo.arrays import Array
from devrobo.robot.clearance import Held
from devrobo.robot.guard import Guard
from devrobo.robot.rig import Rig

NOTES_FILE = "hands.json"
PAGE = 4096
TOLERANCE_SHARE = 0.02  # Of a finger joint's range.


class HandNotes:
    """Written around each motion, in place: that needs no room, and a kill cannot tear it.

    It is not synced, since a grip does not outlast a power cut either.
    """

    def __init__(self, rig: Rig, guard: Guard, folder: Path) -> None:
        self._rig, self._guard, self._file = rig, guard, folder / NOTES_FILE
        self._notes: dict[str, Any] = {}
        with suppress(OSError, ValueError):
            self._notes = json.loads(self._file.read_bytes())
        guard.on_setpoints = self._write
        self.recall()

    def recall(self) -> None:
        """Believe the notes on each hand whose fingers bear them out. Any other holds nothing."""
        rig, guard = self._rig, self._guard
        reading = guard.look()
        if reading.time < self._notes.get("time", 0):  # They are of a simulation that has ended.
            self._notes = {}
        setpoints = reading.positions.copy()
        for name, arm in rig.arms.items():
            span, held = rig.span(arm.hand), None
            note = self._notes.get("hands", {}).get(name)
            if note and note["joints"] == arm.hand.joints:
                slack = TOLERANCE_SHARE * (rig.upper - rig.lower)[span]
                setpoints[span], held = _believed(note, reading.positions[span], slack)
            guard.clearance.hold(name, held)
        if guard.clearance.held:  # The wrists cannot be tared until it is put down.
            guard.bias = np.array(self._notes["bias"])
        guard.carry_on_from(setpoints)

    def _write(self, heading_for: Array) -> None:
        guard = self._guard
        self._notes = {"time": guard.reading.time, "bias": guard.bias.tolist(), "hands": {}}
        for name, arm in self._rig.arms.items():
            span, held = self._rig.span(arm.hand), guard.clearance.held.get(name)
            self._notes["hands"][name] = {
                "joints": arm.hand.joints,
                "measured": guard.reading.positions[span].tolist(),
                "told": guard.setpoints[span].tolist(),
                "heading_for": heading_for[span].tolist(),
                "held": held and [part.tolist() for part in vars(held).values()],
            }
        with suppress(OSError):  # The arms must be able to put things down, whatever the disk does.
            file = os.open(self._file, os.O_WRONLY | os.O_CREAT, 0o666)
            try:
                text = json.dumps(self._notes).encode()
                os.write(file, text.ljust(max(PAGE, os.fstat(file).st_size)))
            finally:
                os.close(file)


def _believed(note: dict[str, Any], fingers: Array, slack: Array) -> tuple[Array, Held | None]:
    """A hand's setpoints now, and what it holds. Fingers go on when their process dies."""
    measured, goal = np.array(note["measured"]), np.array(note["heading_for"])
    held = note["held"] and Held(*map(np.array, note["held"]))
    if (abs(fingers - measured) <= slack).all():
        return np.array(note["told"]), held
    low, high = np.minimum(measured, goal) - slack, np.maximum(measured, goal) + slack
    if ((low <= fingers) & (fingers <= high)).all():
        return goal, held if (abs(fingers - goal) > slack).any() else None
    return fingers, None
