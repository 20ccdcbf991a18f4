"""`python -m devrobo_cli` is the `devrobo` command."""

from devrobo_cli.main import main

main()
