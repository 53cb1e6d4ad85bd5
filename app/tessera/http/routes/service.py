"""The service's own state, and the caller's."""

from collections.abc import AsyncIterator

from tessera.http.responses import Response
from tessera.http.routing import get
from tessera.http.service import Service, Store, lifespan
from tessera.http.structs.service import Caller, Status
from tessera.logs import log
from tessera.problems import Problem


@get("/v1/whoami")
async def whoami(store: Store) -> Response[Caller]:
    """Show the caller's roles and rights, and the store's date."""
    return await store.call("whoami")


@get("/healthz", public=True)
async def health() -> Response[Status]:
    """Tell that the process is alive, without asking the database."""
    return Response(b'{"status":"alive"}')


@get("/readyz", public=True)
async def readiness(store: Store) -> Response[Status]:
    """Tell that the database answers and accepts the master key."""
    await store.call("readiness")
    return Response(b'{"status":"ready"}')


@lifespan
async def refuse_to_start_on_the_wrong_store(service: Service) -> AsyncIterator[None]:
    try:
        await service.database.call("readiness", {})
    except Problem as refusal:
        log("not ready", "error", code=refusal.code)
        # A worker that starts during an outage must be there when the database comes back.
        if refusal.code not in ("database_unavailable", "overloaded", "interrupted"):
            raise
    yield
