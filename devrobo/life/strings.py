"""Event strings: the log's episodes, cut wherever an action may have changed a subject."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

from devrobo.errors import ErrorCode
from devrobo.memory.reader import MemoryReader
from devrobo.memory.records import Action, Catalogue, Kind

EPISODES = 100  # Of those in which an action was played, the latest.

Rest = list[Action]
"""The sensing actions on a subject between two cuts. Its state may yet be read anew from them."""


@dataclass(frozen=True)
class Pass:
    """One attempt of a skill, with each of its subjects before and after."""

    before: dict[str, Rest]
    after: dict[str, Rest]
    success: bool


def passes(memory: MemoryReader, skill: str) -> Iterator[Pass]:
    """A skill's latest attempts in play."""
    catalogue = memory.catalogue()
    for episode in _episodes(memory, skill):
        cut = {s: _cut(episode, s, catalogue) for s in catalogue.subjects_of(skill)}
        for action in episode:
            if (action.kind, action.name) == (Kind.ATTEMPT, skill) and action.counts_in(catalogue):
                before = {
                    s: rests[max(n for n in rests if n < action.id)] for s, rests in cut.items()
                }
                after = {subject: rests[action.id] for subject, rests in cut.items()}
                yield Pass(before, after, bool(action.success))


def starts(memory: MemoryReader, subject: str) -> list[Rest]:
    """What was sensed of a subject in the latest episodes, before anything was done to it."""
    catalogue, sensing = memory.catalogue(), list(memory.about(subject).sensing())
    episodes = _episodes(memory, sensing[0]) if sensing else []
    return [rest for episode in episodes if (rest := _cut(episode, subject, catalogue)[0])]


def found_nothing(action: Action) -> bool:
    """Whether it broke off because its object was not there."""
    return (action.error or "").startswith(ErrorCode.OBJECT_NOT_FOUND.name)


def _episodes(memory: MemoryReader, name: str) -> list[list[Action]]:
    actions = memory.episodes(name, EPISODES)
    return [list(episode) for _, episode in groupby(actions, key=lambda action: action.episode)]


def _cut(episode: list[Action], subject: str, catalogue: Catalogue) -> dict[int, Rest]:
    """Each rest, by the id of the action before it. That is 0 for the first."""
    names, rests = catalogue.parts[subject], {0: (rest := Rest())}
    for action in (action for action in episode if action.name in names):
        if action.kind is not Kind.SENSE:
            rests[action.id] = rest = []
        elif action.counts_in(catalogue) or found_nothing(action):
            rest.append(action)
    return rests
