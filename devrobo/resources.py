"""Where the files that ship with devrobo are."""

from pathlib import Path


def share_directory() -> Path:
    """The folder that holds `config/`, `launch/` and `urdf/`."""
    root = Path(__file__).resolve().parents[1]
    if (root / "package.xml").is_file():  # A checkout: `pip install -e` or `--symlink-install`.
        return root
    prefix = root.parents[2]  # pip and colcon both install to PREFIX/lib/python3.X/site-packages.
    return prefix / "share" / "devrobo"
