"""Keeps node graphs apart: one to a namespace."""

import os
import re
import socket
from zlib import crc32

from devrobo.errors import BadInputError, DevroboError, ErrorCode


def normalise_namespace(namespace: str) -> str:
    """An absolute ROS namespace, from one with or without its slashes."""
    if not re.fullmatch(r"/?[A-Za-z_]\w*(/[A-Za-z_]\w*)*/?", namespace, re.ASCII):
        raise BadInputError(
            f"{namespace!r} is no namespace. Use letters, digits and underscores, as in /cell_2."
        )
    return "/" + namespace.strip("/")


def claim(namespace: str) -> socket.socket:
    """Reserve a namespace in this ROS domain until the returned socket is closed.

    The name is abstract: it holds across users, and the kernel frees it with its process.
    """
    holder = socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM)
    try:
        holder.bind(_address(namespace))
    except OSError:
        holder.close()
        raise DevroboError(
            ErrorCode.BUSY,
            f"devrobo is already running in the namespace {namespace} on this machine. "
            "Choose another namespace, or another ROS_DOMAIN_ID.",
        ) from None
    return holder


def is_claimed(namespace: str) -> bool:
    """Whether a graph on this machine is running, or starting, in a namespace."""
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as probe:
        return probe.connect_ex(_address(namespace)) == 0


def _address(namespace: str) -> str:
    return f"\0devrobo/{os.environ.get('ROS_DOMAIN_ID') or 0}/{crc32(namespace.encode())}"
