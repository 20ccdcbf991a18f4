"""The entry point: gathers the commands and turns errors into exit statuses."""

import gc
import os
import signal
import sys
from typing import Any

import typer

from devrobo.errors import DevroboError, ErrorCode
from devrobo_cli import (
    achieve,
    answers,
    arming,
    calibrate,
    demo,
    do,
    doctor,
    export,
    forget,
    graph,
    haptics,
    idle,
    log,
    objects,
    place,
    plan,
    play,
    report,
    show,
    status,
    stop,
    success,
    symbols,
    teach,
    up,
)
from devrobo_cli.output import print_result

PANELS: dict[str, list[Any]] = {
    "Running": [demo.demo, up.up, graph.graph],
    "Skills": [
        teach.teach,
        play.play,
        idle.idle,
        do.do,
        place.place,
        answers.confirm,
        answers.reward,
    ],
    "Planning": [show.show, achieve.achieve, plan.plan],
    "Safety": [
        stop.stop,
        arming.arm,
        arming.disarm,
        arming.clear,
        doctor.doctor,
        calibrate.calibrate,
    ],
    "Memory": [
        status.status,
        report.report,
        symbols.symbols,
        log.log,
        forget.forget,
        export.export,
    ],
    "Perception": [objects.objects],
}

app = typer.Typer(
    help="Teach a dual-arm robot a skill, and let it widen that skill by playing.",
    no_args_is_help=True,
    add_completion=False,
    context_settings={"help_option_names": ["-h", "--help"]},
    pretty_exceptions_enable=False,
)
for panel, commands in PANELS.items():
    for command in commands:
        app.command(rich_help_panel=panel)(command)
app.add_typer(haptics.app, name="haptics", rich_help_panel="Perception")
app.add_typer(success.app, name="success", rich_help_panel="Perception")


ENDING_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
INTERRUPTED = 130


def _interrupt(*_: object) -> None:
    """The first signal unwinds, which stops the arms and ends the nodes. No other may cut in."""
    for number in ENDING_SIGNALS:
        signal.signal(number, signal.SIG_IGN)
    raise KeyboardInterrupt


def main() -> None:
    """Exit with 0 for success, 1 when the task failed and 2 for bad input."""
    os.environ.setdefault("OMP_NUM_THREADS", "1")  # The arrays are small: more threads only spin.
    os.environ.setdefault("DEVROBO_OWNS_DDS", "1")  # No one else's nodes are in this process.
    gc.set_threshold(50_000)  # Importing makes many objects and little garbage.
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    for number in ENDING_SIGNALS:
        under_nohup = number == signal.SIGHUP and signal.getsignal(number) == signal.SIG_IGN
        if not under_nohup:
            signal.signal(number, _interrupt)
    try:
        _run()
    except SystemExit as leaving:
        if "rclpy" in sys.modules:
            from devrobo_nodes.teardown import exit_soon

            exit_soon(int(leaving.code or 0))
        else:
            gc.freeze()  # Nothing is left to close, so spare the collections at exit.
        raise


def _run() -> None:
    try:
        app(prog_name="devrobo")
    except DevroboError as error:
        _tell(error)
        sys.exit(error.exit_status)
    except SystemExit as leaving:
        if leaving.code == INTERRUPTED:
            _tell(DevroboError(ErrorCode.CANCELLED, "Interrupted, and any goal cancelled."))
        raise


def _tell(error: DevroboError) -> None:
    print(f"devrobo: {error.code.name}: {error}", file=sys.stderr)
    if "--json" in sys.argv:
        print_result(True, {"success": False, "error": error.code.name, "message": str(error)}, "")
