"""The lines of a Markdown table, as the docs quote them."""

from collections.abc import Iterable


def line(*cells: object) -> str:
    return f"| {' | '.join(map(str, cells))} |"


def heading(*titles: str) -> str:
    return f"{line(*titles)}\n{'|---' * len(titles)}|"


def share(hits: Iterable[bool]) -> str:
    counted = list(hits)
    return f"{sum(counted)}/{len(counted)}"
