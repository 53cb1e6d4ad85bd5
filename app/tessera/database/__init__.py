"""Everything that talks to PostgreSQL: calls, the pool and migration."""
