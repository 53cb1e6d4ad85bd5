"""The `tessera` command. Importing it loads no server, driver or HTTP library: commands import their own."""

from tessera.cli.tree import build_tree

__all__ = ["main"]

main = build_tree()
