"""How a trace's samples lie on disk: as float32, compressed without further loss."""

import io
import zlib

import numpy as np

from devrobo.arrays import Array


def pack(table: Array) -> bytes:
    """A row for each byte of each column: sign and exponent change seldom, so zlib shrinks them."""
    buffer = io.BytesIO()
    np.save(buffer, np.ascontiguousarray(np.ascontiguousarray(table, "<f4").view(np.uint8).T))
    return zlib.compress(buffer.getvalue(), level=1)


def unpack(blob: bytes) -> Array:
    """The table that was packed."""
    planes = np.load(io.BytesIO(zlib.decompress(blob)), allow_pickle=False)
    return np.ascontiguousarray(planes.T).view("<f4").astype(float)
