"""Reads the Point Cloud Library's PCD files: as text, binary or compressed."""

import struct
from io import BytesIO
from pathlib import Path
from typing import BinaryIO

import numpy as np

from devrobo.arrays import Array
from devrobo.errors import BadInputError
from devrobo.perception.table import Cloud

MOST_BYTES = 2**28
HEADER_LINES = 100
LINE_BYTES = 10_000


def read_pcd(path: Path) -> tuple[Cloud, Array]:
    """A file's points, and where it says that they were seen from."""
    try:
        with path.open("rb") as file:
            header = _read_header(file)
            if len(body := file.read(MOST_BYTES + 1)) > MOST_BYTES:
                raise ValueError(f"it is larger than {MOST_BYTES >> 20} MB")
        x, y, z = map(float, header.get("VIEWPOINT", ["0"] * 3)[:3])
        return _read_points(header, body), np.array([x, y, z])
    except OSError as error:
        raise BadInputError(f"{path} cannot be read: {error.strerror}.") from None
    except KeyError as error:
        cause = f"its header lacks {error}"
    except (IndexError, struct.error):
        cause = "it is cut off or damaged"
    except (TypeError, ValueError) as error:
        cause = str(error).rstrip(".")
    raise BadInputError(f"{path} is not a usable PCD file: {cause}. Export the cloud again.")


def _read_header(file: BinaryIO) -> dict[str, list[str]]:
    header: dict[str, list[str]] = {}
    for _ in range(HEADER_LINES):
        key, *values = file.readline(LINE_BYTES).decode(errors="replace").split() or [""]
        header[key] = values
        if key == "DATA":
            return header
    raise KeyError("DATA")


def _read_points(header: dict[str, list[str]], body: bytes) -> Cloud:
    names, [points], [storage] = header["FIELDS"], map(int, header["POINTS"]), header["DATA"]
    if not set(names) >= set("xyz"):
        raise ValueError("it lacks the fields x, y and z")
    counts = [int(count) for count in header.get("COUNT", ["1"] * len(names))]
    types = zip(header["TYPE"], header["SIZE"], counts, strict=True)
    row = np.dtype([("", f"<{kind.lower()}{size}", (count,)) for kind, size, count in types])
    wanted = [f"f{names.index(axis)}" for axis in "xyz"]
    if not 0 < points * row.itemsize <= MOST_BYTES:
        raise ValueError(f"it claims {points} points")
    if storage == "binary_compressed":  # Stored field by field, and not point by point.
        packed, _ = struct.unpack_from("<II", body)
        body = _expand(body[8:][:packed], points * row.itemsize)
        fields = [(row.fields or {})[name] for name in wanted]
        axes = [np.frombuffer(body, kind, points, offset * points) for kind, offset, *_ in fields]
    elif storage in ("ascii", "binary"):
        is_text = storage == "ascii"
        rows = (
            np.loadtxt(BytesIO(body), row, ndmin=1) if is_text else np.frombuffer(body, row, points)
        )
        if len(rows) != points:
            raise ValueError(f"it holds {len(rows)} of its {points} points")
        axes = [rows[name] for name in wanted]
    else:
        raise ValueError(f"its data are stored as {storage!r}")
    return np.array([axis[:, 0] for axis in axes], np.float32)


def _expand(packed: bytes, size: int) -> bytes:
    """Undo LZF, in which each token gives either some bytes or a place to copy earlier ones from."""
    plain, at = bytearray(), 0
    while len(plain) < size:
        length, low = divmod(packed[at], 32)
        at += 1
        if not length:
            plain += packed[at : at + low + 1]
            at += low + 1
            continue
        if length == 7:
            length, at = length + packed[at], at + 1
        back, length, at = low * 256 + packed[at] + 1, length + 2, at + 1
        if (start := len(plain) - back) < 0:
            raise IndexError(start)
        plain += (plain[start : start + length] * (length // back + 1))[:length]
    return bytes(plain)
