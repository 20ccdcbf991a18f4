"""The loop of `devrobo play objects`: single objects first, since rules are made of categories."""

from collections.abc import Callable

from devrobo.memory.records import Purpose
from devrobo.skills.actor import Actor
from devrobo.skills.playing import Partner
from devrobo.stacking.interacting import FARTHEST, Interacting
from devrobo.stacking.settings import STACK, Interactions
from devrobo.symbols import choose

PATIENCE = 5  # Tables in a row with nothing worth trying, after which a stage is over.
TRIALS_A_TABLE = 4  # New objects teach more than the same ones again.


def play_objects(
    settings: Interactions, partner: Partner, new_actor: Callable[[str, Purpose], Actor]
) -> bool:
    """Interact until nothing is left to learn. Raises `SpentError` if a limit comes first."""
    for state, singles in (settings.apart, list(settings.singles)), (settings.together, []):
        idle = 0
        while idle < PATIENCE:
            actor = new_actor("", Purpose.PLAY)
            actor.pursuit.check()
            partner.place(state)
            idle = 0 if _explore(actor, settings, singles) else idle + 1
    return True


def _explore(actor: Actor, settings: Interactions, singles: list[str]) -> bool:
    """Try what is least sure on one table, while it stays tidy. False if nothing was worth it."""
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
