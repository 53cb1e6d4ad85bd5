"""One request, from its headers to its log line.

This is the hot path, so it speaks ASGI directly: no middleware, injection or request object.
"""

import random
import re
from time import perf_counter
from typing import Any

from litestar.types import Receive, Scope, Send

from tessera.http.responses import Headers, Response, problem_response
from tessera.http.routing import Route
from tessera.http.service import Service, Store
from tessera.logs import describe, log
from tessera.problems import Problem, problem

_REQUEST_ID = re.compile(rb"[A-Za-z0-9._-]{8,64}")
_IDEMPOTENCY_KEY = re.compile(rb"[ -~]{1,255}")
# Paths are routed once decoded, so a slash that a client escaped in an id would lead to another route.
_NUL_OR_SLASH = re.compile(rb"%00|%2[Ff]")


def request_id_of(headers: dict[bytes, bytes]) -> bytes:
    """A proxy's id is kept, so that its log and ours can be joined."""
    given = headers.get(b"x-request-id")
    return given if given and _REQUEST_ID.fullmatch(given) else b"%016x" % random.getrandbits(64)


def leaving_body_unread(headers: dict[bytes, bytes]) -> Headers:
    """The server drops a connection with a body still on it. Untold, a client would lose its next request."""
    has_body = b"transfer-encoding" in headers or headers.get(b"content-length", b"0") != b"0"
    return ((b"connection", b"close"),) if has_body else ()


async def exchange(service: Service, route: Route, scope: Scope, receive: Receive, send: Send) -> None:
    started = perf_counter()
    headers = dict(scope["headers"])
    request_id = request_id_of(headers)
    notes: dict[str, Any] = {"request_id": request_id.decode()}
    body = None
    try:
        caller, arguments = await _admit(service, route, scope, headers)
        body = b"" if route.method == "GET" else await _read_body(receive, headers, route.max_body)
        response = await _answer(service, route, headers, caller, arguments, body)
    except Exception as error:
        refusal = error if isinstance(error, Problem) else problem("internal_error")
        closing = leaving_body_unread(headers) if body is None else ()
        response = problem_response(refusal, notes["request_id"], closing)
        notes["code"] = refusal.code
        if refusal.status == 500:
            notes |= {"level": "error", **describe(error)}
    status = response.status = response.status or route.status
    try:
        await response.send(scope, receive, send, request_id)
    except Exception as error:
        notes |= {"level": "error", **describe(error)}
        # Raising makes the server drop the link, so that a cut stream cannot pass for a whole one.
        raise ConnectionAbortedError("The reply was cut short.") from None
    finally:
        record(service, route.method, route.template, status, perf_counter() - started, notes)


def record(
    service: Service, method: str, template: str, status: int, seconds: float, notes: dict[str, Any]
) -> None:
    # The template, not the path or the query, which hold whatever the caller put there.
    log("request", method=method, route=template, status=status, ms=round(seconds * 1000, 2), **notes)
    for observer in service.observers:
        observer(method, template, status, seconds)


async def _admit(
    service: Service, route: Route, scope: Scope, headers: dict[bytes, bytes]
) -> tuple[str, dict[str, Any]]:
    """The caller, and the arguments in the address. No body is read for a request that fails here."""
    if b"%" in scope["raw_path"] and _NUL_OR_SLASH.search(scope["raw_path"]):
        raise problem("no_such_route")
    caller = "" if route.public else await service.authenticator.caller(_bearer_token(headers))
    # A copy, because Litestar caches the parameters of a path.
    arguments: dict[str, Any] = dict(scope["path_params"])
    query = route.query(scope["query_string"])
    if query is not None:
        arguments["query"] = query
    return caller, arguments


async def _answer(
    service: Service,
    route: Route,
    headers: dict[bytes, bytes],
    caller: str,
    arguments: dict[str, Any],
    body: bytes,
) -> Response[Any]:
    if route.body:
        arguments["data"] = route.body(body)
    elif body.strip() not in (b"", b"{}"):
        raise problem("unknown_field", "this route takes no body", "Leave the body out.")
    if route.wants_store:
        fresh = b"no-cache" in headers.get(b"cache-control", b"").lower()
        arguments["store"] = Store(service, caller, _idempotency_key(headers) if route.keyed else None, fresh)
    try:
        return await route.handler(**arguments)
    except Problem as refusal:
        _use_public_names(refusal, route)
        raise


def _bearer_token(headers: dict[bytes, bytes]) -> str:
    scheme, _, token = headers.get(b"authorization", b"").partition(b" ")
    if scheme.lower() != b"bearer" or not token:
        raise problem("token_missing")
    return token.strip().decode("latin-1")


def _idempotency_key(headers: dict[bytes, bytes]) -> str | None:
    key = headers.get(b"idempotency-key")
    if key is None:
        return None
    if not _IDEMPOTENCY_KEY.fullmatch(key):
        detail = "Idempotency-Key must be 1 to 255 printable ASCII characters"
        raise problem("invalid_field", detail, "A UUID makes a good key.", field="Idempotency-Key")
    return key.decode()


async def _read_body(receive: Receive, headers: dict[bytes, bytes], limit: int) -> bytes:
    body = bytearray()
    declared = int(headers.get(b"content-length", 0))
    while max(declared, len(body)) <= limit:
        message = await receive()
        if message["type"] != "http.request":
            raise problem("malformed_body", "the connection closed before the body was whole")
        body += message.get("body", b"")
        if not message.get("more_body") and len(body) <= limit:
            return bytes(body)
    raise problem("body_too_large", f"the body is larger than {limit:,} bytes")


def _use_public_names(refusal: Problem, route: Route) -> None:
    """The store names its own arguments, such as close_date for the parameter as_of."""
    for argument, parameter in route.query.public_names.items():
        if refusal.members.get("field") == argument:
            refusal.members["field"] = parameter
            refusal.detail = refusal.detail.replace(argument, parameter, 1)
        if "_" in argument:  # any other could be a plain word of the sentence
            refusal.hint = re.sub(rf"\b{argument}\b", parameter, refusal.hint)
