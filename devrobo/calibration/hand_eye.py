"""Takes the camera's pose from a lab's own hand-eye calibration."""

from devrobo.arrays import Array
from devrobo.calibration.camera import RESIDUALS
from devrobo.calibration.shapes import Shapes
from devrobo.robot.calibration import Calibration
from devrobo.robot.rig import Rig


def anchor(rig: Rig) -> str:
    """The link that the pose is given in: the one that moves the camera, or else the first base.

    Not the world, since measuring the table moves the bases within that.
    """
    shapes = Shapes(rig)
    carrier = shapes.model.body_weldid[shapes.model.body(rig.require_camera().frame).id]
    return str(shapes.model.body(carrier).name) if carrier else next(iter(shapes.bases.values()))


def with_camera_at(rig: Rig, position: Array, rotation: Array) -> Calibration:
    """The rig's calibration, with the optical frame at this pose in its `anchor`."""
    shapes, calibration = Shapes(rig), rig.calibration
    (origin, axes), (eye, sight) = map(shapes.frame, (anchor(rig), rig.require_camera().frame))
    shift = (origin + axes @ position - eye) @ sight
    camera = calibration.camera.then(shift, sight.T @ axes @ rotation)
    kept = {key: value for key, value in calibration.residuals.items() if key not in RESIDUALS}
    return calibration.model_copy(update={"camera": camera, "residuals": kept})
