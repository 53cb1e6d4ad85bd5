"""Who may use each route. One module a topic, each with `ACCESS`: a route's label and its `Access`."""

import importlib
from collections.abc import Callable
from dataclasses import dataclass

from tessera.discovery import import_modules_of

READERS = frozenset({"reader", "worker", "service", "auditor", "data_steward"})
ROLES = READERS | {"applicant", "admin", "monitor"}
CASE_READERS = READERS | {"applicant"}
WRITERS = frozenset({"worker", "service"})
CLAIMANTS = WRITERS | {"applicant"}


@dataclass(frozen=True)
class Access:
    """The roles that a route admits, and a request that succeeds for each of them.

    `request` takes a `Case` (tests/support/cases.py), may add to it, and returns httpx's options, such as
    `json` and `params`. Its `path` gives the path's parameters, other than the case's person and household.
    """

    roles: frozenset[str] | set[str]
    request: Callable = lambda case: {}


def all_access():
    modules = import_modules_of(importlib.import_module(__name__))
    return {label: access for module in modules for label, access in module.ACCESS.items()}
