"""Behaviours, skills and the scenarios that hold them; how a skill is practised and performed."""
