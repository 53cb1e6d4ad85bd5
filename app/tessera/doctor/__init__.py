"""`tessera doctor`: checks that change nothing, each of which says how to fix what it finds."""
