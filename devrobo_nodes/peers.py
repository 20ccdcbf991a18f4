"""The executor's clients of the other nodes, in the shapes that the library expects."""

from collections.abc import Callable, Mapping
from copy import copy
from typing import Any, Self

import numpy as np
from rclpy.node import Node

from devrobo.arrays import Array
from devrobo.errors import DevroboError, ErrorCode, error_for
from devrobo.play import Event, Knowledge
from devrobo.robot.clearance import Held
from devrobo.robot.protocol import Reading
from devrobo.robot.rotations import rotation_vector
from devrobo.robot.sight import SeenObject
from devrobo.robot.trace import Trace
from devrobo.skills.estimation import Survey
from devrobo.symbols import Theory
from devrobo_msgs.srv import (
    EstimateState,
    FindObjects,
    GetKnowledge,
    GetSymbols,
    PlaceObject,
    PlanMotion,
    SurveySensing,
)
from devrobo_nodes import names
from devrobo_nodes.asking import ask
from devrobo_nodes.conversions import floats, to_stamp
from devrobo_nodes.eyes import seen_objects

PARTNER = "playing partner"


class Peers:
    """The other nodes of the graph, for a thread that does not spin.

    Args:
        check: Called while waiting; it raises to give up.
        has_symbols: Whether the graph has a `symbol_learner`.
    """

    def __init__(self, node: Node, check: Callable[[], None], has_symbols: bool) -> None:
        self._check, self._subject = check, ""
        self._estimate: Any = node.create_client(EstimateState, names.ESTIMATE_STATE)
        self._survey: Any = node.create_client(SurveySensing, names.SURVEY_SENSING)
        self._knowledge: Any = node.create_client(GetKnowledge, names.GET_KNOWLEDGE)
        self._place: Any = node.create_client(PlaceObject, names.PLACE_FOR_PLAY)
        self._find: Any = node.create_client(FindObjects, names.FIND_OBJECTS)
        self._plan: Any = node.create_client(PlanMotion, names.PLAN_MOTION)
        self._servers = {
            self._estimate: "state_estimator",
            self._survey: "state_estimator",
            self._find: "state_estimator",
            self._knowledge: "environment_model",
            self._place: PARTNER,
        }
        self._symbols: Any = node.create_client(GetSymbols, names.GET_SYMBOLS)
        if has_symbols:
            self._servers[self._symbols] = "symbol_learner"

    def about(self, subject: str) -> Self:
        """The estimator and the model of one subject."""
        confined = copy(self)
        confined._subject = subject
        return confined

    def absent(self) -> list[str]:
        """Those that have not been discovered, by name."""
        return sorted(
            {who for client, who in self._servers.items() if not client.service_is_ready()}
        )

    def survey(self) -> Survey:
        """Score the sensing actions on the samples so far."""
        reply = self.ask(self._survey, SurveySensing.Request(subject=self._subject))
        return Survey(
            list(zip(reply.wanted_actions, reply.wanted_states, strict=True)),
            {score.action: score.accuracy for score in reply.scores},
            {score.action: score.accuracy for score in reply.chosen},
        )

    def estimate(self, action: str, trace: Trace) -> dict[str, float] | None:
        """The probability of each state, or None for a trace unlike any."""
        request = EstimateState.Request(
            subject=self._subject,
            action=action,
            times=floats(trace.times),
            wrenches=floats(trace.wrenches),
        )
        reply = self.ask(self._estimate, request)
        return dict(zip(reply.states, reply.probabilities, strict=True)) or None

    def observe(self, event: Event) -> None:
        """There is nothing to send: the environment model follows the log."""

    def knowledge(self, skill: str) -> Knowledge:
        """What has been learned of the scenario and of this skill."""
        reply = self.ask(self._knowledge, GetKnowledge.Request(skill=skill, subject=self._subject))
        return Knowledge(
            tuple(reply.states),
            tuple(reply.behaviours),
            transitions=reply.transitions,
            transition_doubt=reply.transition_doubt,
            success=reply.success,
            success_doubt=reply.success_doubt,
            starts=reply.starts,
        )

    def theory(self) -> Theory:
        """What has been learned of objects."""
        return Theory.model_validate_json(self.ask(self._symbols, GetSymbols.Request()).theory)

    def place(self, state: str | None = None) -> None:
        """Have the object laid down anew, in a given state or in any."""
        self.ask(self._place, PlaceObject.Request(state=state or ""))

    def look(self, reading: Reading) -> list[SeenObject]:
        """The objects in an image no older than a reading."""
        reply = self.ask(self._find, FindObjects.Request(after=to_stamp(reading.time)))
        return seen_objects(reply.scene)

    def route(self, start: Array, goal: Array, held: Mapping[str, Held]) -> Array:
        """The motion planner's waypoints. Without one, the straight way, for the guard to judge."""
        if not self._plan.service_is_ready():
            return np.array([start, goal])
        boxes = [[*box.centre, *box.size, *rotation_vector(box.rotation)] for box in held.values()]
        request = PlanMotion.Request(
            start=floats(start),
            goal=floats(goal),
            holding=list(held),
            held_boxes=floats(np.array(boxes)),
        )
        return np.reshape(self.ask(self._plan, request).path, (-1, len(start)))

    def ask(self, client: Any, request: Any) -> Any:
        """Call any service. An interruption ends the wait, and an error code is raised."""
        # The graph's own nodes only read. A second placement would change the scene.
        repeat = self._servers.get(client, PARTNER) != PARTNER
        if (reply := ask(client, request, self._check, repeat)) is None:
            raise DevroboError(
                ErrorCode.PEER_LOST,
                f"The {self._servers.get(client, 'node')} behind {client.service_name} "
                "does not answer. Look at its output, and start it again.",
            )
        if getattr(reply, "error_code", 0):
            raise error_for(reply.error_code, reply.message)
        return reply
