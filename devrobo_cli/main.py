"""The entry point: gathers the commands and turns errors into exit statuses."""

import sys

import typer

from devrobo.errors import BadInputError, DevroboError
from devrobo_cli import haptics
from devrobo_cli.output import print_result

app = typer.Typer(
    help="Teach a dual-arm robot a skill, and let it widen that skill by playing.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
app.add_typer(haptics.app, name="haptics")


def main() -> None:
    """Exit with 0 for success, 1 when the task failed and 2 for bad input."""
    try:
        app(prog_name="devrobo")
    except DevroboError as error:
        print(f"devrobo: {error.code.name}: {error}", file=sys.stderr)
        if "--json" in sys.argv:
            fields = {"success": False, "error": error.code.name, "message": str(error)}
            print_result(True, fields, "")
        sys.exit(2 if isinstance(error, BadInputError) else 1)
