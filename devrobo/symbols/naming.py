"""Users' names for learned symbols."""

import re
from collections.abc import Sequence

from pydantic import BaseModel

from devrobo.errors import BadInputError, UnknownNameError
from devrobo.symbols.theory import Category, Effect, Theory

TAKEN = re.compile(
    r"on|inside|on-table|clear|filled|disappears-in|fails|tallying|founded|counted|object|"
    r"and|or|not|imply|exists|forall|when|increase|either|at|over|.*-cost|.*-(\d+|\d+mm)|"
    r".*-(gone|done|state_\d+)|unknown-.*"
)


class GivenName(BaseModel):
    """Learning may renumber symbols, so a name is tied to an object and goes where that goes.

    Attributes:
        behaviour: For the name of an effect, whose. None for the name of a category.
    """

    name: str
    behaviour: str | None
    exemplar: dict[str, float]


def require_plain_name(name: str, complaint: str) -> None:
    """Refuse a user's name that PDDL could not take as it is."""
    if not re.fullmatch(r"[a-z][a-z0-9_-]{0,59}", name):
        raise BadInputError(
            f"{name!r} {complaint}. Begin with a letter from a to z, and go on with up to 59 "
            "letters, digits, hyphens or underscores."
        )


def give_name(theory: Theory, symbol: str, name: str) -> GivenName:
    """Tie a name to a category, or to an effect that is expected of some object."""
    known: dict[str, tuple[str | None, dict[str, float]]] = {
        category.name: (None, category.members[0]) for category in theory.categories
    }
    for behaviour, regularities in theory.behaviours.items():
        known |= {e.name: (behaviour, e.exemplar) for e in regularities.effects if e.exemplar}
    symbol, name = symbol.lower(), name.lower()
    if symbol not in known:
        raise UnknownNameError("symbol", symbol, known)
    require_plain_name(name, "is no PDDL name")
    if name in known and name != symbol:
        raise BadInputError(f"The name {name!r} is taken by another symbol. Choose another.")
    if TAKEN.fullmatch(name):
        raise BadInputError(
            f"The name {name!r} is taken: PDDL's and the domain's own words are reserved, and so "
            "are endings like -2, -2mm, -done and -cost. Choose another."
        )
    whose, exemplar = known[symbol]
    return GivenName(name=name, behaviour=whose, exemplar=exemplar)


def apply_names(theory: Theory, names: Sequence[GivenName]) -> None:
    """Rename a theory's effects and categories, before any stacking rule refers to them."""
    for given in {given.name: given for given in names}.values():
        symbol: Category | Effect | None = None
        if given.behaviour is None:
            symbol = theory.category(given.exemplar)
        elif known := theory.behaviours.get(given.behaviour):
            symbol = known.expected(given.exemplar)
            for category in theory.categories:
                category.effects = [given.name if e == symbol.name else e for e in category.effects]
        if symbol:
            symbol.name = given.name
