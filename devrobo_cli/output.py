"""What every command prints: text or one JSON object on standard output, the rest on stderr."""

import json
from collections.abc import Mapping
from typing import Annotated

import typer

from devrobo.skills.ending import Ending

JsonFlag = Annotated[bool, typer.Option("--json", help="Print the result as one JSON object.")]


def print_result(as_json: bool, fields: Mapping[str, object], text: str) -> None:
    """Print a command's result, as `fields` for programs or as `text` for people."""
    print(json.dumps(fields) if as_json else text, flush=True)


def print_ending(as_json: bool, ending: Ending) -> None:
    """Print how a goal ended, or raise it if it failed."""
    ending.raise_if_failed()
    fields = {"success": True, "message": ending.message, "robot_actions": ending.robot_actions}
    print_result(as_json, fields | dict(ending.details), ending.message)


def print_done(as_json: bool, message: str) -> None:
    """Print the word of a service that has done as asked."""
    print_result(as_json, {"success": True, "message": message}, message)
