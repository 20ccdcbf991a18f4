"""One ament_python package. For pip, `packaging/pip_backend.py` adds ROS and the interfaces."""

import os
from pathlib import Path
from xml.etree import ElementTree

from setuptools import Distribution, find_packages, setup


class CompiledDistribution(Distribution):
    """A distribution whose data files include the compiled interfaces."""

    def has_ext_modules(self) -> bool:
        return True  # Tags the wheel for this Python and platform.

    def has_data(self) -> bool:
        return True  # Without it, setuptools leaves data files out of an editable install.


def requirements(name: str) -> list[str]:
    checkout = Path(__file__).resolve().parent  # `--symlink-install` runs a link to this file.
    lines = (checkout / "packaging" / name).read_text().splitlines()
    return [line for line in lines if not line.startswith("#")]


def tree(source: str, destination: str) -> list[tuple[str, list[str]]]:
    """The `data_files` that copy a folder with its subfolders."""
    return [
        (str(destination / path.parent.relative_to(source)), [str(path)])
        for path in sorted(Path(source).rglob("*"))
        if path.is_file() and "__pycache__" not in path.parts
    ]


manifest = ElementTree.parse("package.xml")
interfaces = os.environ.get("DEVROBO_INTERFACES")  # Set in pip builds only.

setup(
    name="devrobo",
    version=manifest.findtext("version"),
    description=manifest.findtext("description"),
    license=manifest.findtext("license"),
    python_requires=">=3.11",
    packages=find_packages(include=["devrobo", "devrobo.*", "devrobo_cli*", "devrobo_nodes*"]),
    # Puts an editable checkout on sys.path. With setuptools' import hook instead, a clone named
    # `devrobo` in the working directory would hide the package.
    package_dir={"": "."} if interfaces else {},
    package_data={"": ["py.typed", "*.j2", "*.css", "*.js"]},
    data_files=[
        ("share/ament_index/resource_index/packages", ["resource/devrobo"]),
        ("share/devrobo", ["package.xml"]),
        *tree("config", "share/devrobo/config"),
        *tree("launch", "share/devrobo/launch"),
        *tree("urdf", "share/devrobo/urdf"),
        # Where `ros2 run` looks. As console scripts, names such as `watchdog` would be on PATH.
        *tree("resource/libexec", "lib/devrobo"),
        *(tree(interfaces, ".") if interfaces else []),
    ],
    install_requires=[
        *requirements("requirements.txt"),
        *(requirements("ros-wheels.txt") if interfaces else []),
    ],
    extras_require={name: requirements(f"{name}.txt") for name in ("dask", "torch")},
    entry_points={"console_scripts": ["devrobo = devrobo_cli.main:main"]},
    distclass=CompiledDistribution if interfaces else Distribution,
    zip_safe=False,
)
