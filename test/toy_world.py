"""Objects whose effects follow simple laws, with noise: the symbols' tests need no physics."""

from itertools import count

import numpy as np

from devrobo.symbols import Interaction, choose, learn, record

KINDS = {  # round, hollow, curved_along, curved_across
    "box": (0, 0, 0, 0),
    "can": (1, 0, 0, 0),
    "cup": (1, 0.9, 0, 0),
    "ball": (1, 0, 1, 1),
    "roll": (0, 0, 0, 1),
}
SINGLES = ["poke_front", "poke_side", "poke_top"]


def make(kind, width, height=0.04, random=None):
    shape = np.array(KINDS[kind]) + (random.normal(0, 0.06, 4) if random else 0)
    sizes = {
        "length": 1.4 * width if kind == "roll" else width,
        "width": width,
        "height": width if kind in ("ball", "roll") else height,
    }
    return sizes | dict(
        zip(("round", "hollow", "curved_along", "curved_across"), shape, strict=True)
    )


def draw(random, number):
    kinds = random.choice(list(KINDS), number)
    sizes = random.uniform([0.03, 0.03], [0.08, 0.06], (number, 2))
    return {f"o{i}": make(kind, *sizes[i], random) for i, kind in enumerate(kinds)}


def outcome(top, base):
    if base["curved_across"] > 0.5:
        return "off"
    if base["hollow"] > 0.5:
        return "inside" if top["length"] < base["width"] - 0.008 else "on"
    return "off" if top["curved_along"] > 0.5 else "on"


def interact(behaviour, top, base, random):
    if base:
        meaning = outcome(top, base) if random.random() > 0.02 else "off"
        rise = max(0, top["height"] - (meaning == "inside") * (base["height"] - 0.003))
        effects = {"rise": rise + random.normal(0, 0.001), "strayed": meaning == "off"}
        return Interaction.read(behaviour, record(top, effects, {}, base))
    rolls = {"poke_front": top["curved_along"], "poke_side": top["curved_across"]}.get(behaviour, 0)
    effects = {
        "moved": (rolls > 0.5) * random.uniform(0.1, 0.25) + random.normal(0, 0.003),
        "dipped": (behaviour == "poke_top" and top["hollow"] > 0.5) + random.normal(0, 0.05),
    }
    return Interaction.read(behaviour, record(top, effects, {"moved": 0.02, "dipped": 0.25}))


def explore(seed, budget=490):
    """The interactions that a curious robot chooses, until five new tables teach it nothing."""
    random, interactions, dull = np.random.default_rng(seed), [], 0
    theory = learn([])
    while dull < 5 and len(interactions) < budget:
        objects = draw(random, 4)
        for done in count():
            if done == 4 or not (trial := choose(theory, objects, SINGLES, "stack")):
                break
            pair = objects[trial.object], objects.get(trial.base)
            interactions.append(interact(trial.behaviour, *pair, random))
            theory = learn(interactions)
        dull = 0 if done else dull + 1
    return interactions
