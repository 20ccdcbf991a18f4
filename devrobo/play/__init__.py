"""Learning by play: the environment model, and the player that fills it and acts on it."""

from devrobo.play.events import (
    Attempt,
    Attempted,
    Began,
    Choice,
    Event,
    Ran,
    Reading,
    Run,
    Sense,
    Sensed,
)
from devrobo.play.knowledge import Knowledge, Path
from devrobo.play.model import EnvironmentModel, Model
from devrobo.play.player import Player, Result, World
from devrobo.play.policy import Preparation, frozen_policy

__all__ = [
    "Attempt",
    "Attempted",
    "Began",
    "Choice",
    "EnvironmentModel",
    "Event",
    "Knowledge",
    "Model",
    "Path",
    "Player",
    "Preparation",
    "Ran",
    "Reading",
    "Result",
    "Run",
    "Sense",
    "Sensed",
    "World",
    "frozen_policy",
]
