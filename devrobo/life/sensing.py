"""Finds out which state a subject is in."""

from devrobo.errors import DevroboError, ErrorCode
from devrobo.life.abilities import GONE
from devrobo.life.impression import Impression
from devrobo.play import Sensed
from devrobo.play.episode import SURE
from devrobo.skills.actor import Actor


def sense_state(actor: Actor, subject: str, sure: float = SURE) -> str | None:
    """Sense until its state is so sure, or more would tell nothing. None if it feels like none."""
    impression, sensed = Impression(actor.means.memory.about(subject)), list[Sensed]()
    try:
        while action := impression.next_action(sensed, sure):
            sensed.append(Sensed(action, actor.sense(action)))
    except DevroboError as error:
        if error.code is not ErrorCode.OBJECT_NOT_FOUND:
            raise
        actor.means.park()
        return GONE
    return impression.state(sensed)


def unfamiliar(subject: str) -> DevroboError:
    """The error for a subject that is in none of its states."""
    return DevroboError(
        ErrorCode.FAILED,
        f"The {subject} feels like none of the states that the robot knows. Put it into one.",
    )
