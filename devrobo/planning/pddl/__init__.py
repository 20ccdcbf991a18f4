"""PDDL: its text, what it means, and errors that say where."""
