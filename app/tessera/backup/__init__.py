"""Backups over pg_dump, and restores that are verified before anything may serve them."""
