"""What the files of domains and of problems have in common."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence

from devrobo.planning.pddl.formulas import known, one_type, typed_list
from devrobo.planning.pddl.syntax import Block, Node, block, malformed, name, parse, unsupported

_BEYOND = {
    ":durative-action": ("durative actions", "Write each as an :action, without its duration."),
    ":process": ("continuous processes", ""),
    ":event": ("exogenous events", ""),
    ":constraints": ("trajectory constraints", ""),
    **dict.fromkeys((":task", ":method", ":htn"), ("hierarchical task networks", "")),
}
_REPEATABLE = (":action", ":derived")


class Definition:
    """A `(define (KIND NAME) SECTION…)`, whose sections may come in any order.

    Requirements go unread: files often declare more than they use, or less.
    """

    def __init__(self, text: str, file: str, kind: str, keywords: Collection[str]) -> None:
        self.whole = whole = parse(text, file)
        form = f"(define ({kind} NAME) …)"
        if whole.head != "define" or len(whole) < 2:
            raise malformed(whole, f"expected {form}.")
        title = block(whole[1], form, 2)
        if title.head != kind:
            raise malformed(title, f"expected {form}. The domain comes first, then the problem.")
        self.name = name(title[1])
        self.sections = defaultdict[str, list[Block]](list)
        for node in whole[2:]:
            section = block(node, f"a section, such as ({next(iter(keywords))} …)")
            if section.head in _BEYOND:
                raise unsupported(section, *_BEYOND[section.head])
            head = section[0] if section else section
            keyword = known(head, f"section of a {kind}", [*keywords, ":requirements"])
            if self.sections[keyword] and keyword not in _REPEATABLE:
                raise malformed(section, "this section comes twice. Join the two.")
            self.sections[keyword].append(section)

    def items(self, keyword: str) -> list[Node]:
        """What a section holds, if it is there."""
        return [item for section in self.sections[keyword] for item in section[1:]]

    def only_item(self, keyword: str, form: str) -> Node:
        """What a section holds that must be there, with one thing in it."""
        if not self.sections[keyword]:
            raise malformed(self.whole, f"it lacks ({keyword} {form}).")
        return block(self.sections[keyword][0], f"({keyword} {form})", 2)[1]


def read_objects(
    nodes: Sequence[Node], types: Collection[str], constants: Mapping[str, str]
) -> dict[str, str]:
    """The type of each object that is not a constant already."""
    objects = dict(constants)
    for node, written in typed_list(nodes):
        kind = one_type(written, types)
        if (earlier := objects.setdefault(name(node), kind)) != kind:
            raise malformed(node, f"it is declared both as {earlier} and as {kind}.")
    return {each: kind for each, kind in objects.items() if each not in constants}
