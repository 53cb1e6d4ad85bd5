"""The local store: a real PostgreSQL, its logins and its keys, all under one folder."""
