"""Places the objects in a Gazebo that someone else runs, through the `gz` command."""

import json
import subprocess
from collections.abc import Mapping
from itertools import count

from devrobo.arrays import Array
from devrobo.errors import BadInputError, DevroboError, ErrorCode
from devrobo.sim.gazebo.objects import spawnable_urdf
from devrobo.sim.items import Item

ANSWER_SECONDS = 10


class RemoteWorld:
    """A running world, by name, in this process's `GZ_PARTITION`."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._models: list[str] = []
        self._numbers = count(1)  # New names, since Gazebo removes a model only at its next step.

    def put(self, items: Mapping[str, Item]) -> None:
        """Take every object away, and lay these down at rest."""
        while self._models:
            self._request("remove", "Entity", f'name: "{self._models.pop()}" type: MODEL')
        for item in items.values():
            name = f"object_{next(self._numbers)}"
            quoted = json.dumps(spawnable_urdf(item), ensure_ascii=False)
            pose = "position {{x: {} y: {} z: {}}} orientation {{w: {} x: {} y: {} z: {}}}"
            placed = pose.format(*item.state.position, *item.state.orientation)
            self._request(
                "create", "EntityFactory", f'name: "{name}" sdf: {quoted} pose {{{placed}}}'
            )
            self._models.append(name)

    def push(self, link: str, force: Array) -> None:
        """Refuse: this world's robot is not the partner's to touch."""
        raise BadInputError(f"Only the `simulator` node can push {link}. Use Gazebo's own window.")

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
