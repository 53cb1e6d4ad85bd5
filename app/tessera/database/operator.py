"""An operator command's way into the store."""

import getpass
import json

from tessera.database.calls import Database
from tessera.database.connection import connection_parameters
from tessera.settings import Settings


def as_operator(settings: Settings, *roles: str) -> Database:
    """A login that may serve speaks for these roles, so one URL does for all. Others have their grants."""
    if settings.is_local:
        return Database(settings)
    login = connection_parameters(settings.require("database_url")).get("user") or getpass.getuser()
    return Database(settings, json.dumps({"sub": login, "roles": roles}))
