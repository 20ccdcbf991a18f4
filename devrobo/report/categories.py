"""What the report shows of each object category: sketches of its members, and its rules."""

from dataclasses import dataclass

from markupsafe import Markup

from devrobo.symbols import Features, Theory
from devrobo.symbols.records import Meaning
from devrobo.symbols.sentences import describe_sizes, fitting_categories
from devrobo.symbols.theory import Category

SHOWN_MEMBERS = 3
WALL = 4  # Millimetres. The camera does not measure it.


@dataclass(frozen=True)
class Outcome:
    """What a rule expects, under which size relations, if any."""

    meaning: Meaning
    chance: float
    sizes: str


def outcomes(theory: Theory, top: Category, base: Category) -> list[Outcome]:
    """What becomes of an object of one category when it is put on one of another."""
    found = []
    for rule in theory.rules:
        if top in fitting_categories(theory, rule, "top") and base in fitting_categories(
            theory, rule, "base"
        ):
            chances, meaning = theory.chances(rule), theory.meaning(rule)
            found.append(Outcome(meaning, chances[meaning], describe_sizes(rule)))
    if len({each.meaning for each in found}) == 1:  # The sizes then change only the odds.
        return [Outcome(found[0].meaning, min(each.chance for each in found), "")]
    return found


def sketch(category: Category) -> Markup:
    """A few members as the camera measured them: from above, and in cross-section below that."""
    members = sorted(_varied(category), key=lambda each: each["width"])
    room = 1000 * max(0.1, *(1.15 * max(m["length"], m["height"]) for m in members))
    shapes = [
        f'<g transform="translate({(index + 0.5) * room:.0f} 0)">{_views(member, room)}</g>'
        for index, member in enumerate(members)
    ]
    box = f"0 0 {SHOWN_MEMBERS * room:.0f} {1.9 * room:.0f}"
    return Markup(f'<svg class="sketch" viewBox="{box}">{"".join(shapes)}</svg>')


def _varied(category: Category) -> list[dict[str, float]]:
    """The most typical member, and then each time the one least like those chosen."""
    chosen = category.members[:1]

    def unlikeness(member: Features) -> float:
        return min(sum(abs(member[key] - other.get(key, 0)) for key in member) for other in chosen)

    while len(chosen) < SHOWN_MEMBERS and unlikeness(new := max(category.members, key=unlikeness)):
        chosen.append(new)
    return chosen


def _views(member: Features, room: float) -> str:
    length, width, height = (1000 * member[size] for size in ("length", "width", "height"))
    round_, hollow, curved = (
        member.get(key, 0) > 0.5 for key in ("round", "hollow", "curved_across")
    )
    plan, floor = room / 2, 1.85 * room
    shapes = [
        _outline(plan, width, length, round_, "solid"),
        _outline(floor - height / 2, width, height, curved, "solid"),
    ]
    if hollow:
        depth, inner = height * min(member["hollow"], 0.95), width - 2 * WALL
        shapes.append(_outline(plan, inner, length - 2 * WALL, round_, "hollow"))
        shapes.append(_outline(floor - height + depth / 2 - 1, inner, depth + 2, False, "hollow"))
    return "".join(shapes)


def _outline(middle: float, across: float, along: float, is_round: bool, style: str) -> str:
    return (
        f'<rect class="{style}" x="{-across / 2:.1f}" y="{middle - along / 2:.1f}" '
        f'width="{across:.1f}" height="{along:.1f}" '
        f'rx="{across / 2 * is_round:.1f}" ry="{along / 2 * is_round:.1f}"/>'
    )
