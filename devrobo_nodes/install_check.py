"""Explains a broken install before importing ROS turns it into an obscure error or a crash."""

import os
import sys
from importlib.util import find_spec
from pathlib import Path

from devrobo.errors import DevroboError, ErrorCode


def refuse_mixed_ros() -> None:
    """Fail if this Python holds the ROS wheels and the shell has sourced another ROS.

    Overlays that bring no client library of their own, such as `launch`, are welcome.
    """
    if find_spec("ros_wheels_bootstrapper") is None:
        return
    for prefix in filter(None, os.environ.get("AMENT_PREFIX_PATH", "").split(os.pathsep)):
        has_rclpy = Path(prefix, "share/ament_index/resource_index/packages/rclpy").exists()
        if has_rclpy and not Path(prefix).samefile(sys.prefix):
            raise DevroboError(
                ErrorCode.FAILED,
                f"pip installed devrobo with its own ROS 2 in {sys.prefix}, and that cannot be "
                f"mixed with the ROS sourced from {prefix}. Build devrobo with colcon to use that "
                "ROS (see docs/install.md), or open a shell that has not sourced it.",
            )


def require_interfaces() -> None:
    """Fail unless `devrobo_msgs` is built and importable."""
    spec = find_spec("devrobo_msgs")
    # The source folder imports too, as a namespace package: it has no origin and no messages.
    if spec is None or spec.origin is None:
        raise DevroboError(
            ErrorCode.FAILED,
            f"The devrobo_msgs interfaces are not built for {sys.executable}. Without a ROS "
            "install, run `make install` in the checkout and use .venv/bin/python. With one, run "
            "`colcon build --base-paths src src/devrobo/devrobo_msgs` in the workspace, then "
            "`source install/setup.bash`.",
        )
