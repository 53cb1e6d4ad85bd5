"""What a monitor scrapes."""

from collections.abc import AsyncIterator
from http import HTTPStatus

import msgspec

from tessera.http.metrics import Metrics
from tessera.http.responses import Response
from tessera.http.routing import get
from tessera.http.service import Service, Store, every, lifespan
from tessera.problems import Problem

EXPOSITION = "text/plain; version=0.0.4; charset=utf-8"


@lifespan
async def count_requests(service: Service) -> AsyncIterator[None]:
    metrics = service.state["metrics"] = Metrics()
    service.observers.append(metrics.observe)
    yield


@every(1.0)
async def note_the_pool(service: Service) -> None:
    on_standby = bool(service.standby and service.standby.is_usable)
    service.state["metrics"].note_pool(service.database.pool.get_stats() | {"on_standby": on_standby})


@get("/metrics", media_types=(EXPOSITION,))
async def get_metrics(store: Store) -> Response[str]:
    """Give requests, latency, pool, ledger and relay lag in Prometheus's format.

    While the database is away, the workers' own figures are still given.
    """
    try:
        lag = msgspec.json.decode((await store.call("lag")).body)
    except Problem as refusal:
        if refusal.status != HTTPStatus.SERVICE_UNAVAILABLE:
            raise
        lag = None
    return Response(store.service.state["metrics"].render(lag), media_type=EXPOSITION)
