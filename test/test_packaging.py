"""What pip and colcon install, and what a broken install says."""

import ast
import os
import re
import subprocess
import sys
from importlib.metadata import packages_distributions
from importlib.util import find_spec
from pathlib import Path
from xml.etree import ElementTree

import pytest

from devrobo.resources import share_directory
from devrobo_nodes.process import NODES

ROOT = Path(__file__).resolve().parents[1]
RENAMED = {"gz", "moveit", "tf2_ros"}  # Gazebo's bindings, moveit_py and tf2_ros_py.
PACKAGES = ("devrobo", "devrobo_cli", "devrobo_nodes")
SITE_PACKAGES = f"lib/python{sys.version_info.major}.{sys.version_info.minor}/site-packages"


def python(*arguments: str, cwd: Path, **environment: str) -> subprocess.CompletedProcess[str]:
    command = [sys.executable, *arguments]
    return subprocess.run(
        command, cwd=cwd, env=os.environ | environment, capture_output=True, text=True, timeout=60
    )


def files(root: Path, *folders: str) -> set[Path]:
    paths = (path for folder in folders for path in (root / folder).rglob("*"))
    return {p.relative_to(root) for p in paths if p.is_file() and "__pycache__" not in p.parts}


def imported_packages() -> set[str]:
    """The top-level names that the source imports, apart from the standard library and its own."""
    modules = set()
    for path in (path for package in PACKAGES for path in (ROOT / package).rglob("*.py")):
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.Import):
                modules |= {alias.name for alias in node.names}
            elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
                modules.add(node.module)
    return {module.split(".")[0] for module in modules} - {*sys.stdlib_module_names, *PACKAGES}


def ament_prefix(prefix: Path, package: str) -> str:
    """Register `package` in the ament index of `prefix`."""
    index = prefix / "share/ament_index/resource_index/packages"
    index.mkdir(parents=True)
    (index / package).touch()
    return str(prefix)


@pytest.fixture(scope="module")
def colcon_prefix(tmp_path_factory: pytest.TempPathFactory) -> Path:
    """The package, installed by the `setup.py` command that colcon runs."""
    build = tmp_path_factory.mktemp("build")
    prefix = tmp_path_factory.mktemp("install")
    result = python(
        *("setup.py", "egg_info", f"--egg-base={build}", "build", f"--build-base={build}"),
        *("install", f"--prefix={prefix}", f"--record={build / 'record'}", "--no-compile"),
        "--single-version-externally-managed",
        cwd=ROOT,
    )
    assert result.returncode == 0, result.stderr
    return prefix


def test_a_checkout_is_its_own_share_directory() -> None:
    assert share_directory() == ROOT


def test_an_install_finds_its_share_directory(colcon_prefix: Path, tmp_path: Path) -> None:
    code = "from devrobo.resources import share_directory; print(share_directory())"
    result = python("-c", code, cwd=tmp_path, PYTHONPATH=str(colcon_prefix / SITE_PACKAGES))
    assert result.stdout.strip() == str(colcon_prefix / "share/devrobo")


def test_an_install_leaves_no_file_behind(colcon_prefix: Path) -> None:
    shared = ("config", "launch", "urdf")
    assert files(colcon_prefix / "share/devrobo", *shared) == files(ROOT, *shared)
    assert files(colcon_prefix / SITE_PACKAGES, *PACKAGES) == files(ROOT, *PACKAGES)


def test_only_the_command_goes_on_the_path(colcon_prefix: Path) -> None:
    assert [path.name for path in (colcon_prefix / "bin").iterdir()] == ["devrobo"]


def test_ros2_run_finds_the_nodes(colcon_prefix: Path) -> None:
    scripts = list((colcon_prefix / "lib/devrobo").iterdir())
    assert {script.name for script in scripts} == set(NODES)
    for script in scripts:
        assert os.access(script, os.X_OK)
        assert script.name in script.read_text()
        assert find_spec(NODES[script.name].partition(":")[0])


def test_a_colcon_build_requires_no_ros_wheel(colcon_prefix: Path) -> None:
    (requirements,) = (colcon_prefix / SITE_PACKAGES).glob("*.egg-info/requires.txt")
    assert "mujoco" in requirements.read_text()
    assert "ros-" not in requirements.read_text()


def test_every_import_is_declared() -> None:
    pip_text = "".join(
        (ROOT / f"packaging/{name}.txt").read_text() for name in ("requirements", "dask", "torch")
    )
    pip_names = set(re.findall(r"^[\w-]+", pip_text, re.MULTILINE))
    ros_names = {key.text for key in ElementTree.parse(ROOT / "package.xml").iter("exec_depend")}
    providers = packages_distributions()
    undeclared = {
        name
        for name in imported_packages() - ros_names - RENAMED
        if pip_names.isdisjoint(provider.lower() for provider in providers.get(name, [name]))
    }
    assert not undeclared


def test_both_packages_have_one_version() -> None:
    manifests = (ROOT / "package.xml", ROOT / "devrobo_msgs/package.xml")
    assert len({ElementTree.parse(path).findtext("version") for path in manifests}) == 1


def test_every_interface_loads_outside_the_checkout(tmp_path: Path) -> None:
    code = [
        f"from devrobo_msgs.{path.parent.name} import {path.stem}; check({path.stem})"
        for kind in ("action", "msg", "srv")
        for path in (ROOT / "devrobo_msgs" / kind).glob(f"*.{kind}")
    ]
    imports = "import devrobo_nodes; from rclpy.type_support import check_for_type_support as check"
    result = python("-c", "\n".join([imports, *code]), cwd=tmp_path)
    assert result.returncode == 0, result.stderr


def test_the_interfaces_name_no_build_folder() -> None:
    libraries = [
        *Path(sys.prefix, "lib").glob("libdevrobo_msgs*.so"),
        *Path(sys.prefix, SITE_PACKAGES, "devrobo_msgs").glob("*.so"),
    ]
    dynamic = subprocess.check_output(["readelf", "--dynamic", *libraries], text=True)
    assert not re.search(r"RPATH|RUNPATH|NEEDED.*/", dynamic)


def test_another_sourced_ros_is_refused(tmp_path: Path) -> None:
    other = ament_prefix(tmp_path, "rclpy")
    result = python("-c", "import devrobo_nodes", cwd=tmp_path, AMENT_PREFIX_PATH=other)
    message = result.stderr.splitlines()[-1]
    assert "DevroboError" in message
    assert other in message
    assert "colcon" in message


def test_an_overlay_on_the_wheels_is_accepted(tmp_path: Path) -> None:
    prefixes = os.pathsep.join([ament_prefix(tmp_path, "launch"), sys.prefix])
    result = python("-c", "import devrobo_nodes", cwd=tmp_path, AMENT_PREFIX_PATH=prefixes)
    assert result.returncode == 0, result.stderr


@pytest.mark.parametrize("in_checkout", [True, False], ids=["unbuilt folder", "missing"])
def test_absent_interfaces_print_the_fix(colcon_prefix: Path, in_checkout: bool) -> None:
    folder = ROOT if in_checkout else colcon_prefix / SITE_PACKAGES
    result = python("-S", "-E", "-c", "import devrobo_nodes", cwd=folder)  # No site-packages.
    message = result.stderr.splitlines()[-1]
    assert "make install" in message
    assert "colcon build" in message
