"""Places the object in a Gazebo that someone else runs, through the `gz` command."""

import json
import subprocess
from math import cos, sin

from devrobo.arrays import Array
from devrobo.errors import DevroboError, ErrorCode
from devrobo.robot.description import Description

ANSWER_SECONDS = 10


class RemoteWorld:
    """A running world, by name, in this process's `GZ_PARTITION`."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._placements = 0

    def put(self, description: Description, position: Array, yaw: float) -> None:
        """Take the object away, if there is one, and lay this one down at rest."""
        if self._placements:
            self._request("remove", "Entity", f'name: "object_{self._placements}" type: MODEL')
        self._placements += 1  # A new name, since Gazebo removes a model only at its next step.
        x, y, z = position.tolist()
        quoted = json.dumps(description.urdf, ensure_ascii=False)
        self._request(
            "create",
            "EntityFactory",
            f'name: "object_{self._placements}" sdf: {quoted} '
            f"pose {{position {{x: {x} y: {y} z: {z}}} "
            f"orientation {{w: {cos(yaw / 2)} z: {sin(yaw / 2)}}}}}",
        )

    def _request(self, service: str, kind: str, request: str) -> None:
        address = f"/world/{self._name}/{service}"
        command = ["gz", "service", "--service", address, "--timeout", str(1000 * ANSWER_SECONDS)]
        command += [
            "--reqtype",
            f"gz.msgs.{kind}",
            "--reptype",
            "gz.msgs.Boolean",
            "--req",
            request,
        ]
        answer = subprocess.run(command, capture_output=True, text=True, check=False)
        if "data: true" not in answer.stdout:
            raise DevroboError(
                ErrorCode.PEER_LOST,
                f"Gazebo did not serve {address}: {(answer.stderr or answer.stdout).strip()} "
                "Check that it is running, with the UserCommands system in its world.",
            )
