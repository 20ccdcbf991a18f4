"""`devrobo haptics`: work with recorded haptic traces."""

import typer

from devrobo_cli.haptics.importing import import_trials
from devrobo_cli.haptics.learning import fit, score
from devrobo_cli.haptics.predicting import predict

app = typer.Typer(help="Work with recorded haptic traces.", no_args_is_help=True)
for command in (score, fit, predict):
    app.command()(command)
app.command("import")(import_trials)
