"""Learning by play: the environment model, and the players that learn and perform skills."""

from devrobo.play.creativity import compositions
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
from devrobo.play.method import Method, Result, World
from devrobo.play.model import EnvironmentModel, Model
from devrobo.play.player import Player
from devrobo.play.policy import Preparation, frozen_policy
from devrobo.play.projective import ProjectivePlayer

__all__ = [
    "Attempt",
    "Attempted",
    "Began",
    "Choice",
    "EnvironmentModel",
    "Event",
    "Knowledge",
    "Method",
    "Model",
    "Path",
    "Player",
    "Preparation",
    "ProjectivePlayer",
    "Ran",
    "Reading",
    "Result",
    "Run",
    "Sense",
    "Sensed",
    "World",
    "compositions",
    "frozen_policy",
]
