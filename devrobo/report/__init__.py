"""Tells people what a memory holds."""
