"""Rolling friction, which DART lacks. Without it a ball drifts off any tower in the end."""

from typing import Any

from gz.math8 import Vector3d


class Roller:
    """A link whose turning is resisted with a torque, but never reversed by it."""

    def __init__(self, ecm: Any, link: Any, torque: float, inertia: float) -> None:
        self._link, self._torque, self._inertia = link, torque, inertia
        link.enable_velocity_checks(ecm, True)

    def resist(self, ecm: Any, seconds: float) -> None:
        """For the next physics step, which is at most so long."""
        spin = self._link.world_angular_velocity(ecm)
        if rate := spin.length():
            damping = min(self._torque / rate, self._inertia / seconds)
            self._link.add_world_wrench(ecm, Vector3d(), spin * -damping)
