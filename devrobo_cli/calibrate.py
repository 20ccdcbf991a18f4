"""`devrobo calibrate`: measure the cell into its rig file."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from devrobo.errors import BadInputError
from devrobo_cli import options
from devrobo_cli.output import JsonFlag, print_result
from devrobo_cli.progress import progress

if TYPE_CHECKING:
    from devrobo.calibration.rig_file import RigFile
    from devrobo.robot.calibration import Calibration


def calibrate(
    output: Annotated[
        Path | None, typer.Option(help="Write a calibrated copy here, and not the rig file itself.")
    ] = None,
    camera_from_tf: Annotated[
        bool, typer.Option("--camera-from-tf", help="Take the camera's pose from TF.")
    ] = False,
    tf_frame: Annotated[
        str | None, typer.Option(help="The optical frame's name in TF. By default, the rig's.")
    ] = None,
    namespace: options.Namespace = options.DEFAULT_NAMESPACE,
    network: options.Network = False,
    as_json: JsonFlag = False,
) -> None:
    """Measure the table, the fingertips, the bases, the tool loads and the camera. Arms move."""
    from devrobo.calibration.hand_eye import anchor, with_camera_at
    from devrobo.calibration.rig_file import RigFile
    from devrobo.robot.calibration import Calibration
    from devrobo_cli.terminal import attended

    if tf_frame and not camera_from_tf:
        raise BadInputError("--tf-frame names the frame for --camera-from-tf. Give both.")
    with attended(namespace, network) as client:
        file, pose = RigFile(client.status().rig, output), None
        if camera_from_tf:
            from devrobo_nodes.transforms import look_up

            pose = look_up(tf_frame or file.rig.require_camera().frame, anchor(file.rig), network)
        with progress("Calibrating") as show:
            ending = client.calibrate(show, without_camera=camera_from_tf)
    ending.raise_if_failed()
    found = Calibration.model_validate_json(ending.details["report"])
    _keep(file, with_camera_at(file.rig.calibrated(found), *pose) if pose else found, as_json)


def _keep(file: "RigFile", found: "Calibration", as_json: bool) -> None:
    from devrobo.calibration.summary import movements, residuals, table

    try:
        backup = file.write(found)
    except BadInputError:
        print(f"To add by hand:\ncalibration: {found.model_dump_json()}", file=sys.stderr)
        raise
    moved, unexplained = movements(file.rig, found), residuals(found)
    fields = {
        "success": True,
        "rig": str(file.path),
        "backup": backup and str(backup),
        "moved": moved,
        "residuals": unexplained,
        "calibration": found.model_dump(mode="json"),
    }
    lines = (
        table("Moved:", moved),
        table("Residuals:", unexplained),
        f"Wrote {file.path}" + (f", and kept the old file as {backup.name}." if backup else "."),
        "Restart the nodes with that rig file to use it.",
    )
    print_result(as_json, fields, "\n".join(lines))
