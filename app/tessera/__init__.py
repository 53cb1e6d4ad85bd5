"""Tessera: a store of record for the facts that benefits programs decide on."""
