"""From what behaviours do to objects, to categories, stacking rules and a PDDL domain."""

from devrobo.symbols.curiosity import Trial, choose
from devrobo.symbols.domain import placement, write_domain
from devrobo.symbols.following import RememberedSymbols, Symbols
from devrobo.symbols.learning import learn
from devrobo.symbols.problem import GOALS, pose_problem, write_problem
from devrobo.symbols.records import Features, Interaction, features_of, record, stack_meaning
from devrobo.symbols.theory import Pile, Theory

__all__ = [
    "GOALS",
    "Features",
    "Interaction",
    "Pile",
    "RememberedSymbols",
    "Symbols",
    "Theory",
    "Trial",
    "choose",
    "features_of",
    "learn",
    "placement",
    "pose_problem",
    "record",
    "stack_meaning",
    "write_domain",
    "write_problem",
]
