"""A rig's depth camera."""

from math import pi, tan
from typing import Self

import numpy as np
from pydantic import Field, PositiveFloat, model_validator

from devrobo.arrays import Array
from devrobo.config import RosName, Section


class Camera(Section):
    """A pinhole depth camera with square pixels.

    Attributes:
        frame: The optical frame: z ahead, x to the image's right and y down it.
        field_of_view: From the image's left edge to its right.
        near: The least depth that it measures, and `far` the greatest.
        depth: The topic of its images, and `info` that of their intrinsics.
        cloud: A PointCloud2 topic in the optical frame, to be read in place of the images.
    """

    frame: str
    width: int = Field(ge=8, le=4096)
    height: int = Field(ge=8, le=4096)
    field_of_view: float = Field(ge=0.1, lt=pi)
    near: PositiveFloat
    far: PositiveFloat
    rate: PositiveFloat
    depth: RosName
    info: RosName
    cloud: RosName | None = None

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.near >= self.far:
            raise ValueError(f"near, {self.near}, must be less than far, {self.far}")
        return self

    @property
    def intrinsics(self) -> Array:
        """The 3×3 camera matrix. As in ROS, the first pixel's centre is at (0, 0)."""
        focal = self.width / 2 / tan(self.field_of_view / 2)
        return np.array(
            [[focal, 0, (self.width - 1) / 2], [0, focal, (self.height - 1) / 2], [0, 0, 1]]
        )

    def rays(self) -> Array:
        """For each row and column, the point in the optical frame that it sees at depth one."""
        rows, columns = np.indices((self.height, self.width))
        return np.dstack([columns, rows, np.ones_like(rows)]) @ np.linalg.inv(self.intrinsics).T
