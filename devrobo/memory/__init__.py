"""The experience log: every robot action, from which all models are derived."""
