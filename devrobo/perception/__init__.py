"""Perception: from sensor traces to perceptual states."""

from devrobo.perception.haptic_classifier import HapticClassifier
from devrobo.perception.haptic_validation import HeldOut, cross_validate

__all__ = ["HapticClassifier", "HeldOut", "cross_validate"]
