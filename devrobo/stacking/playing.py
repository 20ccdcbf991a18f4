"""The loop of `devrobo play objects`: single objects first, since rules are made of categories."""

from functools import partial
from itertools import repeat

from devrobo.memory.records import Purpose
from devrobo.skills.playing import Playing
from devrobo.stacking.interacting import FARTHEST, Interacting
from devrobo.stacking.settings import STACK, Interactions
from devrobo.symbols import choose

PATIENCE = 5  # Tables in a row with nothing worth trying, after which a stage is over.
TRIALS_A_TABLE = 4  # New objects teach more than the same ones again.


def play_objects(settings: Interactions, playing: Playing) -> bool:
    """Interact until nothing is left to learn. Raises `SpentError` if a limit comes first."""
    _play_tables(playing, settings.apart, list(settings.singles))
    _play_tables(playing, settings.together, [])
    return True


def _play_tables(playing: Playing, state: str, singles: list[str]) -> None:
    idle = 0

    def wanted(_: int) -> bool:
        return idle < PATIENCE

    table = partial(_explore, state=state, singles=singles)
    for tried in playing.spread(playing, repeat(table), wanted):
        idle = 0 if tried else idle + 1


def _explore(playing: Playing, state: str, singles: list[str]) -> bool:
    """Try what is least sure on one table, while it stays tidy. False if nothing was worth it."""
    playing.place(state)
    actor, settings = playing.actor("", Purpose.PLAY, None), playing.means.scenario.interactions
    assert settings
    table = Interacting(actor, settings)
    untouched = table.piles.present
    if not untouched:
        actor.means.arms.find()  # It says what is wrong.
    for count in range(TRIALS_A_TABLE):
        untouched = {name: each for name, each in untouched.items() if table.piles.holding(name)}
        trial = choose(actor.means.symbols.theory(), untouched, singles, None if singles else STACK)
        if trial is None:
            return count > 0
        if trial.base is None:
            tidy = table.single(trial.behaviour, trial.object) < FARTHEST
        else:
            effects = table.stack(trial.object, trial.base)
            tidy = effects is not None and not effects["strayed"]
            del untouched[trial.object], untouched[trial.base]
        if not tidy:
            break
    return True
