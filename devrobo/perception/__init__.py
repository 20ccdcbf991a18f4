"""Perception: haptic states, the success of a run, and objects from depth."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from devrobo.perception.haptic_classifier import HapticClassifier
    from devrobo.perception.haptic_validation import HeldOut, cross_validate

__all__ = ["HapticClassifier", "HeldOut", "cross_validate"]

_MODULES = {
    "HapticClassifier": "haptic_classifier",
    "HeldOut": "haptic_validation",
    "cross_validate": "haptic_validation",
}


def __getattr__(name: str) -> object:
    """Import on first use: scikit-learn takes a second, which the other modules do not need."""
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
