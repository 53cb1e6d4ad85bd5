"""Rotating the master key, and carrying shreds over to a restored backup."""
