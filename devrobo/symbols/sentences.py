"""A theory in words."""

from devrobo.symbols.records import Meaning
from devrobo.symbols.theory import Category, Effect, Theory, is_relation
from devrobo.symbols.trees import Rule, Test

OUTCOMES: dict[Meaning, str] = {"on": "stays on top", "inside": "goes inside", "off": "falls off"}
WORDING = {  # Each with the factor to its unit. Any other quantity is told as it was measured.
    "moved": ("moved {} mm", 1000),
    "depth": ("depth {}% of its height", 100),
    "held": ("held {}% of the time", 100),
}


def describe_effect(effect: Effect) -> str:
    """Its mean measurements."""
    return ", ".join(_quantity(name, mean) for name, mean in effect.mean.items())


def fitting_categories(theory: Theory, rule: Rule, role: str) -> list[Category]:
    """Those that a stacking rule applies to as its `top`, or as its `base`."""
    tests = [test for test in rule.tests if test.input.startswith(f"{role}.")]
    return [
        category
        for category in theory.categories
        if all(test.holds({f"{role}.{name}": 1 for name in category.effects}) for test in tests)
    ]


def describe_sizes(rule: Rule) -> str:
    """The size relations that a stacking rule requires, if any."""
    return " and ".join(_size(test) for test in rule.tests if is_relation(test))


def describe_rule(theory: Theory, rule: Rule) -> str:
    """One sentence."""

    def who(role: str) -> str:
        names = [category.name for category in fitting_categories(theory, rule, role)]
        return "anything" if len(names) == len(theory.categories) else " or ".join(names)

    sizes = describe_sizes(rule)
    chances, likeliest = theory.chances(rule), theory.meaning(rule)
    return (
        f"Put {who('top')} on {who('base')}{', with ' * bool(sizes)}{sizes}: it "
        f"{OUTCOMES[likeliest]} ({chances[likeliest]:.0%}, from {sum(rule.counts)} trials)."
    )


def describe(theory: Theory) -> str:
    """The effects, the categories and the rules, one a line."""
    lines = []
    for behaviour, known in theory.behaviours.items():
        lines.append(f"Effects of {behaviour}:")
        lines += [f"  {e.name}: {describe_effect(e)} ({e.count} trials)" for e in known.effects]
    lines.append("Categories:")
    lines += [f"  {each.name}: {', '.join(each.effects)}" for each in theory.categories]
    lines.append("Rules:")
    lines += [f"  {describe_rule(theory, r)}" for r in theory.rules]
    return "\n".join(lines)


def _quantity(name: str, mean: float) -> str:
    if name not in WORDING:
        return f"{name} {round(mean, 3) + 0:.3g}"
    words, factor = WORDING[name]
    return words.format(round(factor * mean))


def _size(test: Test) -> str:
    size, millimetres = test.input.removeprefix("relation."), round(1000 * test.threshold)
    theirs = "height" if size == "height" else "width"
    margin = f" {'plus' if millimetres > 0 else 'minus'} {abs(millimetres)} mm" * bool(millimetres)
    return f"its {size} {'more' if test.above else 'less'} than the base's {theirs}{margin}"
