"""The `devrobo` command."""
