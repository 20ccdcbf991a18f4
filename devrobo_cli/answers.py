"""`devrobo confirm` and `reward`: answer what the robot has asked."""

from enum import StrEnum
from typing import Annotated

import typer

from devrobo_cli import options
from devrobo_cli.output import JsonFlag, print_done


class Verdict(StrEnum):
    """Whether an attempt succeeded."""

    YES = "yes"
    NO = "no"


def confirm(
    namespace: options.Namespace = options.DEFAULT_NAMESPACE,
    network: options.Network = False,
    as_json: JsonFlag = False,
) -> None:
    """Say that you have done what the robot asked, and are clear of it."""
    from devrobo_nodes.client import Client

    with Client(namespace, network=network) as client:
        print_done(as_json, client.confirm())


def reward(
    verdict: Annotated[Verdict, typer.Argument(case_sensitive=False)],
    namespace: options.Namespace = options.DEFAULT_NAMESPACE,
    network: options.Network = False,
    as_json: JsonFlag = False,
) -> None:
    """Tell the robot whether its attempt succeeded."""
    from devrobo_nodes.client import Client

    with Client(namespace, network=network) as client:
        client.reward(verdict is Verdict.YES)
    print_done(as_json, f"Rewarded: {verdict}.")
