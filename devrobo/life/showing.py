"""A goal that is given by showing it: the robot senses the scene, and keeps what it felt."""

from collections.abc import Sequence

from devrobo.errors import BadInputError, DevroboError, ErrorCode, UnknownNameError
from devrobo.life.keys import SHOWN
from devrobo.life.sensing import sense_state
from devrobo.life.subgoals import PREFIX
from devrobo.memory.records import Purpose
from devrobo.planning import pddl_name
from devrobo.skills.ending import Ending, Listener
from devrobo.skills.learner import Learner
from devrobo.skills.own_domain import DEFAULT_GOAL
from devrobo.symbols import GOALS
from devrobo.symbols.naming import require_plain_name

CERTAIN = 0.99  # A misreading here would mislead every later plan.


def show(
    learner: Learner, name: str, subjects: Sequence[str] = (), listener: Listener | None = None
) -> Ending:
    """Sense the scene, and keep that as a goal. The arguments are those of `Show`."""
    memory, name = learner.means.memory, name.lower()

    def goal() -> str:
        chosen = _checked(learner, name, subjects)
        learner.take_arms()
        learner.means.park()
        actor = learner.actor("", Purpose.PREPARE)
        states = {subject: sense_state(actor, subject, CERTAIN) for subject in chosen}
        felt = memory.latest(learner.pursuit.spent)
        memory.keep(SHOWN, (memory.fact(SHOWN) or {}) | {name: [felt[0].id, felt[-1].id, chosen]})
        told = [f"the {s} is {state or 'in a state not met yet'}" for s, state in states.items()]
        return f"`devrobo achieve {name}` will bring this about: {', and '.join(told)}."

    return learner.pursue(goal, listener)


def _checked(learner: Learner, name: str, subjects: Sequence[str]) -> list[str]:
    memory, own = learner.means.memory, learner.means.scenario.planning
    catalogue = memory.catalogue()
    require_plain_name(name, "cannot name a goal")
    taken = [*GOALS, DEFAULT_GOAL, *map(pddl_name, catalogue.skills), *(own.goals if own else ())]
    if name in taken or name.startswith(PREFIX):
        raise BadInputError(
            f"The name {name!r} is that of a skill or another goal. Choose another."
        )
    if not catalogue.parts:
        raise BadInputError(f"The scenario {catalogue.scenario} has no states to be shown.")
    for subject in (chosen := list(dict.fromkeys(subjects or catalogue.parts))):
        if subject not in catalogue.parts:
            raise UnknownNameError("subject", subject, catalogue.parts)
        if not memory.about(subject).sensing():
            raise DevroboError(
                ErrorCode.UNTRAINED,
                f"The robot cannot tell the {subject}'s states yet. Run `devrobo play everything`.",
            )
    return chosen
