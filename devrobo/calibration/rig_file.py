"""Writes a calibration into a rig file, and leaves the rest of its text as it is."""

import os
import shutil
from itertools import count
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import cast

import yaml

from devrobo.errors import BadInputError
from devrobo.resources import share_directory
from devrobo.robot.calibration import Calibration
from devrobo.robot.rig import Rig

KEY = "calibration"
HEADING = "# Written by `devrobo calibrate`. Units are metres, radians, kilograms and newtons."


class RigFile:
    """A rig file and where its calibrated version goes. What would fail later is refused now.

    Attributes:
        rig: As the file had it when it was opened.
    """

    def __init__(self, source: Path, output: Path | None = None) -> None:
        self._source = source.resolve()
        self.path = (output or source).expanduser().resolve()
        if self.path.is_relative_to((share_directory() / "config").resolve()):
            raise BadInputError(
                f"{self.path} is shipped with devrobo. Name a file of your own with --output FILE."
            )
        if self.path.exists() and not (self.path.is_file() and os.access(self.path, os.W_OK)):
            raise BadInputError(f"{self.path} is not a writable file. Name one with --output FILE.")
        self.rig = Rig.load(self._source)
        self._draft(Calibration(residuals={"rehearsal": 1})).unlink()

    def write(self, calibration: Calibration) -> Path | None:
        """Replace the file in one step. Gives the backup of what was there, if anything was."""
        draft, backup = self._draft(calibration), None
        try:
            if self.path.exists():
                names = (Path(f"{self.path}.{number}.bak") for number in count(1))
                backup = next(name for name in names if not name.exists())
                shutil.copy2(self.path, backup)
            shutil.copymode(self.path if backup else self._source, draft)
            draft.replace(self.path)
        except OSError as error:
            draft.unlink()
            raise self._unwritable(error) from None
        return backup

    def _draft(self, calibration: Calibration) -> Path:
        """The new text in a file beside the output, once it is shown to change nothing else."""
        rig = Rig.load(self._source)  # Anew: it may have been edited while the arms measured.
        try:
            text = _with_entry(self._source.read_bytes().decode(), KEY, _plain(calibration))
            if self.path.parent != self._source.parent and not _is_shipped(rig.description):
                text = _with_entry(text, "description", str(rig.description))
            with NamedTemporaryFile(dir=self.path.parent, suffix=".yaml", delete=False) as file:
                file.write(text.encode())
                file.flush()
                os.fsync(file.fileno())
        except (OSError, UnicodeError) as error:
            raise self._unwritable(error) from None
        draft = Path(file.name)
        try:
            is_faithful = Rig.load(draft).model_dump() == rig.calibrated(calibration).model_dump()
        except BadInputError:
            is_faithful = False
        if not is_faithful:
            draft.unlink()
            raise BadInputError(
                f"`{KEY}:` cannot be replaced in {self._source} without changing the rest. Give "
                f"each top-level key its own lines, and refer to no anchor within `{KEY}:`."
            )
        return draft

    def _unwritable(self, error: Exception) -> BadInputError:
        return BadInputError(f"{self.path} cannot be written: {error}")


def _is_shipped(description: Path) -> bool:
    return description.parent == (share_directory() / "urdf").resolve()


def _plain(calibration: Calibration) -> dict[str, object]:
    return calibration.model_dump(mode="json", exclude_defaults=True)


class _Dumper(yaml.SafeDumper):
    """A key a line, and a vector on one."""


_Dumper.add_representer(
    list, lambda dumper, row: dumper.represent_sequence("tag:yaml.org,2002:seq", row, True)
)


def _with_entry(text: str, key: str, value: object) -> str:
    """The text with a top-level entry replaced where it stands, or added at the end."""
    newline = "\r\n" if "\r\n" in text else "\n"
    root = cast(yaml.MappingNode, yaml.compose(text, yaml.SafeLoader))
    margin = " " * root.value[0][0].start_mark.column
    lines = yaml.dump(
        {key: value}, Dumper=_Dumper, sort_keys=False, allow_unicode=True
    ).splitlines()
    entry: str = (newline + margin).join(lines)
    for name, node in root.value:
        if name.value == key:
            return text[: name.start_mark.index] + entry + text[_end(node) :]
    end = root.end_mark.index
    before = text[:end].rstrip("\r\n")
    return newline.join([before, "", margin + HEADING, margin + entry, text[end:]])


def _end(node: yaml.Node) -> int:
    """Where a value ends. PyYAML ends a block after the comments that lead the next key."""
    if isinstance(node, yaml.CollectionNode) and not node.flow_style:
        last = node.value[-1]
        return _end(last[1] if isinstance(node, yaml.MappingNode) else last)
    return int(node.end_mark.index)
