"""Seeds are drawn afresh, so that nobody can choose them, and printed, so that a run repeats."""

import argparse
import secrets


def fresh_seed() -> int:
    return secrets.randbelow(10**6)


def add_seed_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--runs", type=int, default=5, help="how many seeds to draw")
    parser.add_argument("--seeds", type=int, nargs="+", help="repeat these in place of drawing")


def chosen_seeds(options: argparse.Namespace) -> list[int]:
    return options.seeds or [fresh_seed() for _ in range(options.runs)]
