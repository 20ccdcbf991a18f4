"""The build backend that pip uses: setuptools, plus `devrobo_msgs` compiled on the ROS wheels.

colcon runs `setup.py` directly, so nothing here reaches a build on a ROS install.
"""

import os
import subprocess
import sys
from importlib.metadata import distribution
from pathlib import Path
from tempfile import TemporaryDirectory

from setuptools import build_meta
from setuptools.build_meta import (  # noqa: F401  Hooks that need no change.
    build_sdist,
    get_requires_for_build_sdist,
    prepare_metadata_for_build_editable,
    prepare_metadata_for_build_wheel,
)

Settings = dict[str, str | list[str]] | None

HERE = Path(__file__).resolve().parent

# setup.py ships whatever is in this folder, and requires the ROS wheels when it is named.
_staging = TemporaryDirectory(prefix="devrobo-interfaces-")
os.environ["DEVROBO_INTERFACES"] = _staging.name


def get_requires_for_build_wheel(config_settings: Settings = None) -> list[str]:
    text = (HERE / "build-tools.txt").read_text() + (HERE / "ros-wheels.txt").read_text()
    return [line for line in text.splitlines() if not line.startswith("#")]


get_requires_for_build_editable = get_requires_for_build_wheel


def build_wheel(
    wheel_directory: str, config_settings: Settings = None, metadata_directory: str | None = None
) -> str:
    _compile_interfaces()
    return build_meta.build_wheel(wheel_directory, config_settings, metadata_directory)


def build_editable(
    wheel_directory: str, config_settings: Settings = None, metadata_directory: str | None = None
) -> str:
    _compile_interfaces()
    return build_meta.build_editable(wheel_directory, config_settings, metadata_directory)


def _compile_interfaces() -> None:
    # pip's build environment is not sys.prefix, so ask one of the wheels where it is.
    prefix = Path(str(distribution("ros-ament-package").locate_file(""))).parents[2]
    environment = {
        **os.environ,
        "AMENT_PREFIX_PATH": str(prefix),
        "CMAKE_PREFIX_PATH": str(prefix),
        "PATH": f"{prefix / 'bin'}{os.pathsep}{os.environ['PATH']}",
    }
    with TemporaryDirectory(prefix="devrobo-cmake-") as build:
        configure = [
            *("cmake", "-S", str(HERE.parent / "devrobo_msgs"), "-B", build, "-G", "Ninja"),
            "-Wno-dev",
            "-DBUILD_TESTING=OFF",
            "-DCMAKE_BUILD_TYPE=Release",
            f"-DCMAKE_INSTALL_PREFIX={_staging.name}",
            f"-DCMAKE_PROJECT_INCLUDE={HERE / 'ros_wheels.cmake'}",
            "-DCMAKE_SKIP_RPATH=ON",  # The build environment is gone when the wheel is used.
            f"-DPython3_EXECUTABLE={sys.executable}",
        ]
        subprocess.run(configure, env=environment, check=True)
        install = ["cmake", "--build", build, "--target", "install/strip"]
        subprocess.run(install, env=environment, check=True)
