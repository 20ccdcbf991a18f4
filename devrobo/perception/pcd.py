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
    fields = [(f"<{kind.lower()}{size}", count) for kind, size, count in types]
    row = np.dtype([("", kind, (count,)) for kind, count in fields])
    if not 0 < points * row.itemsize <= MOST_BYTES:
        raise ValueError(f"it claims {points} points")
    if storage == "binary_compressed":  # Stored field by field, and not point by point.
        packed, _ = struct.unpack_from("<II", body)
        body = _expand(body[8:][:packed], points * row.itemsize)
        table = np.frombuffer(body, [("", kind, (points, count)) for kind, count in fields], 1)[0]
    elif storage == "binary":
        table = np.frombuffer(body, row, min(points, len(body) // row.itemsize))
    elif storage == "ascii":
        table = np.loadtxt(BytesIO(body), row, ndmin=1)
    else:
        raise ValueError(f"its data are stored as {storage!r}")
    cloud = np.array([table[f"f{names.index(axis)}"][:, 0] for axis in "xyz"], np.float32)
    if cloud.shape[1] != points:
        raise ValueError(f"it holds {cloud.shape[1]} of its {points} points")
    return cloud


def _expand(packed: bytes, size: int) -> bytes:
    """Undo LZF, in which each token gives some bytes, or a place to copy earlier ones from."""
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
