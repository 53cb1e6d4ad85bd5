"""What a handler returns, and what a problem becomes."""

import asyncio
from collections.abc import AsyncGenerator, Sequence
from http import HTTPStatus
from typing import Any, Generic, TypeVar

import msgspec
from litestar.types import Receive, Scope, Send

from tessera.problems import Problem

T = TypeVar("T")
Headers = Sequence[tuple[bytes, bytes]]

JSON = "application/json"
PROBLEM_JSON = "application/problem+json"
_ALWAYS = ((b"cache-control", b"no-store"), (b"x-content-type-options", b"nosniff"))
_HEADERS_BY_STATUS = {401: ((b"www-authenticate", b"Bearer"),), 503: ((b"retry-after", b"1"),)}


class Response(Generic[T]):
    """Bytes to send as they are. `T` documents them; with no `status`, the route's own is sent."""

    __slots__ = ("body", "headers", "media_type", "status")

    def __init__(
        self, body: bytes = b"", status: int | None = None, media_type: str = JSON, headers: Headers = ()
    ) -> None:
        self.body = body
        self.status = status
        self.media_type = media_type
        self.headers = headers

    async def send(self, scope: Scope, receive: Receive, send: Send, request_id: bytes) -> None:
        assert self.status is not None
        headers = [*_ALWAYS, (b"x-request-id", request_id), *self.headers]
        if self.status != HTTPStatus.NO_CONTENT:
            headers += (
                (b"content-type", self.media_type.encode()),
                (b"content-length", b"%d" % len(self.body)),
            )
        await send({"type": "http.response.start", "status": self.status, "headers": headers})
        await send({"type": "http.response.body", "body": self.body, "more_body": False})


class Stream(Response[T]):
    """A reply of any length. Make it with `await Stream.start(...)`."""

    __slots__ = ("_rest",)
    _rest: AsyncGenerator[bytes, None]

    @classmethod
    async def start(
        cls, chunks: AsyncGenerator[bytes, None], media_type: str, headers: Headers = ()
    ) -> "Stream[Any]":
        """Waits for the first chunk, so that a refusal is still a problem with its own status."""
        stream = cls(await anext(chunks, b""), None, media_type, headers)
        stream._rest = chunks
        return stream

    async def send(self, scope: Scope, receive: Receive, send: Send, request_id: bytes) -> None:
        # Litestar's streaming reply cancels its source when the client leaves, cleanup and all.
        assert self.status is not None
        headers = [*_ALWAYS, (b"x-request-id", request_id), (b"content-type", self.media_type.encode())]
        client_left = asyncio.create_task(_disconnect(receive))
        try:
            await send(
                {"type": "http.response.start", "status": self.status, "headers": [*headers, *self.headers]}
            )
            if scope.get("method") != "HEAD":
                await send({"type": "http.response.body", "body": self.body, "more_body": True})
                async for chunk in self._rest:
                    if client_left.done():
                        return
                    await send({"type": "http.response.body", "body": chunk, "more_body": True})
            await send({"type": "http.response.body", "body": b"", "more_body": False})
        finally:
            client_left.cancel()
            await self._rest.aclose()


async def _disconnect(receive: Receive) -> None:
    while (await receive())["type"] != "http.disconnect":
        pass


def problem_response(problem: Problem, request_id: str, headers: Headers = ()) -> Response[Any]:
    """RFC 9457. The type is left at about:blank, since `code` identifies the problem."""
    body = {
        "title": HTTPStatus(problem.status).phrase,
        "status": problem.status,
        "code": problem.code,
        "detail": problem.detail,
        "hint": problem.hint,
        **problem.members,
        "request_id": request_id,
    }
    headers = [*headers, *_HEADERS_BY_STATUS.get(problem.status, ())]
    return Response(msgspec.json.encode(body), problem.status, PROBLEM_JSON, headers)
