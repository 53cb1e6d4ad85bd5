"""Delivering the feed to a broker or a webhook: at least once, and in order."""
