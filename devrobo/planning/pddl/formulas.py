"""Reads conditions and effects, and checks each name in them."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from difflib import get_close_matches

from devrobo.planning.pddl.model import (
    ANY_TYPE,
    QUANTIFIERS,
    TOTAL_COST,
    TRUE,
    Domain,
    Effect,
    Fact,
    Formula,
    Variables,
)
from devrobo.planning.pddl.syntax import Block, Node, Word, block, malformed, name, unsupported

MAX_COST = 10_000_000  # Fast Downward adds costs up in 32 bits.
MAX_LISTED = 20

_NUMERIC = "numeric fluents"
_ONLY_COSTS = "Numbers may serve only as costs: (increase (total-cost) 3)."
_BEYOND = {
    **dict.fromkeys(("<", "<=", ">", ">=", "+", "-", "*", "/"), _NUMERIC),
    **dict.fromkeys(("increase", "decrease", "assign", "scale-up", "scale-down"), _NUMERIC),
    "preference": "preferences",
    "probabilistic": "probabilistic effects",
    "oneof": "nondeterministic effects",
    "unknown": "unknown facts",
}


def known(node: Node, kind: str, names: Collection[str]) -> str:
    """A word that must be one of some names."""
    if isinstance(node, Word) and node in names:
        return str(node)
    listed = sorted(names)
    if len(listed) > MAX_LISTED:
        listed = [*get_close_matches(str(node)[:100], listed, 5, cutoff=0), "and others"]
    raise malformed(node, f"no such {kind}. Known: {', '.join(listed) or 'none'}.")


def typed_list(nodes: Sequence[Node]) -> Iterator[tuple[Node, Node | None]]:
    """Each item of `a b - kind c`, with its type if it has one."""
    waiting: list[Node] = []
    rest = iter(nodes)
    for node in rest:
        if node != "-":
            waiting.append(node)
            continue
        if (kind := next(rest, None)) is None:
            raise malformed(node, "a type must follow.")
        yield from ((item, kind) for item in waiting)
        waiting = []
    yield from ((item, None) for item in waiting)


def one_type(node: Node | None, types: Collection[str]) -> str:
    """The type of an object or of a variable."""
    if isinstance(node, Block) and node.head == "either":
        raise unsupported(node, "`either` types, except in :predicates", "Declare a supertype.")
    return ANY_TYPE if node is None else known(node, "type", types)


def whole_number(node: Node) -> int:
    """A cost."""
    try:
        number = float(node if isinstance(node, Word) else "")
    except ValueError:
        raise malformed(node, "expected a number.") from None
    if not (number.is_integer() and 0 <= number <= MAX_COST):
        remedy = f"Scale them to whole numbers from 0 to {MAX_COST:,}."
        raise unsupported(node, "fractional, negative or huge costs", remedy)
    return int(number)


@dataclass(frozen=True)
class Scope:
    """The names that a formula may use.

    Attributes:
        objects: The type of each, constants included.
        variables: The name that each is given, which differs if it hides another.
    """

    domain: Domain
    objects: Mapping[str, str]
    variables: Mapping[str, str] = field(default_factory=dict)

    def declare(self, nodes: Sequence[Node]) -> tuple["Scope", Variables]:
        """The scope inside a list of variables, and those."""
        names, declared = dict(self.variables), dict[str, tuple[str, str]]()
        for node, kind in typed_list(nodes):
            if (written := name(node, "?")) in declared:
                raise malformed(node, "this variable is declared twice.")
            unique = written
            while unique in names.values():
                unique += "_"
            names[written], declared[written] = unique, (unique, one_type(kind, self.domain.types))
        return replace(self, variables=names), tuple(declared.values())

    def condition(self, node: Node) -> Formula:
        """A precondition or a goal."""
        parts = block(node, "a condition in brackets")
        if not parts:
            return TRUE
        if parts.head in ("and", "or"):
            return (str(parts.head), *map(self.condition, parts[1:]))
        if parts.head == "not":
            return "not", self.condition(block(parts, "(not CONDITION)", 2)[1])
        if parts.head == "imply":
            _, premise, conclusion = block(parts, "(imply CONDITION CONDITION)", 3)
            return "or", ("not", self.condition(premise)), self.condition(conclusion)
        if parts.head in QUANTIFIERS:
            inner, variables = self._quantify(parts)
            body = inner.condition(parts[2])
            return (str(parts.head), variables, body) if variables else body
        if parts.head == "=":
            if any(isinstance(part, Block) for part in parts):
                raise unsupported(parts, _NUMERIC, _ONLY_COSTS)
            return ("=", *map(self._term, block(parts, "(= A B)", 3)[1:]))
        return self._apply(parts, "predicate", self.domain.predicates)

    def fact(self, node: Node) -> Fact:
        """One that an effect or a problem sets."""
        parts = block(node, "a fact in brackets")
        if parts.head in self.domain.derived:
            raise malformed(parts, "a derived predicate cannot be set.")
        return self._apply(parts, "predicate", self.domain.predicates)

    def function(self, node: Node) -> Fact:
        """A function with its arguments."""
        parts = block(node, "a function in brackets")
        return self._apply(parts, "function", self.domain.functions)

    def cost(self, increase: Block) -> int | Fact:
        """What an `(increase …)` adds to the total."""
        _, total, amount = block(increase, "(increase (total-cost) AMOUNT)", 3)
        if total != [TOTAL_COST] or amount == [TOTAL_COST]:
            raise unsupported(increase, _NUMERIC, _ONLY_COSTS)
        return self.function(amount) if isinstance(amount, Block) else whole_number(amount)

    def effects(
        self, node: Node, variables: Variables = (), condition: Formula = TRUE
    ) -> Iterator[Effect | Block]:
        """Each fact that is added or deleted, and each `(increase …)` as it stands."""
        parts = block(node, "an effect in brackets")
        if parts.head == "and" or not parts:
            for part in parts[1:]:
                yield from self.effects(part, variables, condition)
        elif parts.head == "forall":
            inner, more = self._quantify(parts)
            yield from inner.effects(parts[2], variables + more, condition)
        elif parts.head == "when":
            own = self.condition(block(parts, "(when CONDITION EFFECT)", 3)[1])
            both = own if condition == TRUE else ("and", condition, own)
            yield from self.effects(parts[2], variables, both)
        elif parts.head == "not":
            yield Effect(variables, condition, self.fact(block(parts, "(not FACT)", 2)[1]), False)
        elif parts.head == "increase" and parts.head not in self.domain.predicates:
            if variables or condition != TRUE:
                raise unsupported(parts, "conditional costs", "Write an action for each case.")
            yield parts
        else:
            yield Effect(variables, condition, self.fact(parts), True)

    def _quantify(self, parts: Block) -> tuple["Scope", Variables]:
        form = f"({parts.head} (?x - TYPE) …)"
        return self.declare(block(block(parts, form, 3)[1], form))

    def _apply(
        self, parts: Block, kind: str, signatures: Mapping[str, tuple[frozenset[str], ...]]
    ) -> Fact:
        if not parts.head:
            raise malformed(parts, f"expected the name of a {kind}.")
        if parts.head not in signatures and (construct := _BEYOND.get(parts.head)):
            raise unsupported(parts, construct, _ONLY_COSTS * (construct == _NUMERIC))
        wanted = signatures[head := known(parts[0], kind, signatures)]
        if len(parts) - 1 != len(wanted):
            count = f"{len(wanted)} argument{'s' * (len(wanted) != 1)}"
            raise malformed(parts, f"{head} takes {count}, not {len(parts) - 1}.")
        terms = [self._term(part) for part in parts[1:]]
        for part, term, types in zip(parts[1:], terms, wanted, strict=True):
            if (own := self.objects.get(term)) and types.isdisjoint(self.domain.types[own]):
                expected = " or ".join(sorted(types))
                raise malformed(part, f"its type is {own}, where {head} takes {expected}.")
        return (head, *terms)

    def _term(self, node: Node) -> str:
        if isinstance(node, Word) and node.startswith("?"):
            return self.variables[known(node, "variable", self.variables)]
        return known(node, "object", self.objects)
