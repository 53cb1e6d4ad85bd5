"""The ASGI application. Litestar routes, serves static files and runs the lifespan."""

from collections import defaultdict
from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any, cast

import litestar
from litestar import HttpMethod, Litestar, Request
from litestar.datastructures import State
from litestar.exceptions import HTTPException
from litestar.handlers import HTTPRouteHandler
from litestar.types import ASGIApp, HTTPScope, Middleware, Receive, Send

from tessera.http.exchange import exchange, leaving_body_unread, record, request_id_of
from tessera.http.responses import Response, problem_response
from tessera.http.routing import Route, all_mounts, all_routes
from tessera.http.service import Service
from tessera.logs import capture_library_logs, describe
from tessera.problems import problem
from tessera.settings import Settings, load_settings

_CODE_BY_STATUS = {400: "malformed_request", 404: "no_such_route", 405: "method_not_allowed"}


def create_app(settings: Settings | None = None) -> Litestar:
    capture_library_logs()
    service = Service(settings or load_settings())
    by_path: dict[str, dict[str, Route]] = defaultdict(dict)
    for route in all_routes():
        if by_path[route.path].setdefault(route.method, route) is not route:
            raise ValueError(f"{route.label} is declared twice.")
    return Litestar(
        [*(_path_handler(service, path, routes) for path, routes in by_path.items()), *all_mounts()],
        lifespan=[lambda _: service.running()],
        state=State({"service": service}),
        exception_handlers={Exception: partial(_outside_routes, service)},
        # Litestar's own would log paths and error messages, and load its pages from other hosts.
        logging_config=None,
        openapi_config=None,
    )


def _path_handler(service: Service, path: str, routes: dict[str, Route]) -> HTTPRouteHandler:
    """The exchange stands in as the path's whole stack, so Litestar's lax decoding never sees a request."""

    if "GET" in routes:
        routes = routes | {"HEAD": routes["GET"]}

    def whole_stack(app: ASGIApp) -> Callable[[HTTPScope, Receive, Send], Awaitable[None]]:
        return lambda scope, receive, send: exchange(service, routes[scope["method"]], scope, receive, send)

    async def placeholder() -> None:
        """Litestar wants a function to route to."""

    methods = [HttpMethod(method) for method in routes]
    return HTTPRouteHandler(path, http_method=methods, middleware=[cast(Middleware, whole_stack)])(
        placeholder
    )


def _outside_routes(
    service: Service, request: Request[Any, Any, Any], error: Exception
) -> litestar.Response[bytes]:
    """The problem for a request that reached no route."""
    status, headers = (
        (error.status_code, error.headers or {}) if isinstance(error, HTTPException) else (500, {})
    )
    refusal = problem(_CODE_BY_STATUS.get(status, "internal_error"))
    sent = dict(request.scope["headers"])
    request_id = request_id_of(sent).decode()
    closing = {name.decode(): text.decode() for name, text in leaving_body_unread(sent)}
    notes = {"request_id": request_id, "code": refusal.code}
    if refusal.status == 500:
        notes |= {"level": "error", **describe(error)}
    record(service, "*", "*", refusal.status, 0.0, notes)
    response: Response[Any] = problem_response(refusal, request_id)
    return litestar.Response(
        response.body,
        status_code=refusal.status,
        media_type=response.media_type,
        headers={**headers, **closing, "cache-control": "no-store", "x-request-id": request_id},
    )
