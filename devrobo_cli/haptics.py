"""`devrobo haptics`: work with recorded haptic traces."""

from pathlib import Path
from typing import Annotated

import typer

from devrobo_cli.output import JsonFlag, print_result

app = typer.Typer(help="Work with recorded haptic traces.", no_args_is_help=True)

_CONFOUNDED = (
    "Confounded: the classes were recorded in blocks, and can be told apart before contact.\n"
    "This score may measure sensor drift.\n"
    "Record again with the classes in shuffled order, and tare the sensor before each trial."
)


@app.command()
def score(
    file: Annotated[
        Path, typer.Argument(help="A CSV table, trial,label,t,<channel>..., which may be gzipped.")
    ],
    as_json: JsonFlag = False,
) -> None:
    """Cross-validate the haptic classifier on labelled trials."""
    from devrobo.perception.haptic_confound import is_confounded
    from devrobo.perception.haptic_table import read_table
    from devrobo.perception.haptic_validation import cross_validate

    recording = read_table(file)
    held_out = cross_validate(recording.traces, recording.labels)
    confounded = is_confounded(recording.traces, recording.labels)
    fields = {
        "accuracy": round(held_out.accuracy, 4),
        "trials": len(recording.traces),
        "duplicates": held_out.duplicates,
        "confounded": confounded,
    }
    lines = [
        f"Held-out accuracy {held_out.accuracy:.1%} on {len(recording.traces)} trials "
        f"of {len(held_out.classes)} classes."
    ]
    if held_out.duplicates:
        lines.append(f"Duplicates: {held_out.duplicates}. Copies of a trial were counted once.")
    if confounded:
        lines.append(_CONFOUNDED)
        if as_json:
            typer.echo(_CONFOUNDED, err=True)
    print_result(as_json, fields, "\n".join(lines))
