"""Measures how a cell differs from its description, by touch and from depth."""

from devrobo.calibration.camera import Depth
from devrobo.calibration.procedure import calibrate

__all__ = ["Depth", "calibrate"]
