"""Whether a window can be opened."""

import os

from devrobo.errors import BadInputError


def require_display() -> None:
    """Raise unless there is a display to open a window on."""
    if not (os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")):
        raise BadInputError(
            "There is no display to show the simulation on: neither DISPLAY nor WAYLAND_DISPLAY "
            "is set. Leave out --view or gui:=true, or run from a desktop or through `ssh -X`."
        )
