"""Motions that a person teaches: recording, smoothing, storing and replaying them."""
