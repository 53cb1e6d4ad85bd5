"""What one worker process holds, and the store as one request sees it."""

import asyncio
from collections.abc import AsyncGenerator, AsyncIterator, Awaitable, Callable
from contextlib import AbstractAsyncContextManager, AsyncExitStack, asynccontextmanager
from typing import Any

from msgspec import Struct
from msgspec.structs import asdict

from tessera.database.calls import AsyncDatabase
from tessera.database.standby import Standby
from tessera.http.responses import Response
from tessera.logs import describe, log
from tessera.problems import Problem
from tessera.settings import Settings
from tessera.tokens import Authenticator

Lifespan = Callable[["Service"], AbstractAsyncContextManager[None]]
Task = Callable[["Service"], Awaitable[None]]
# Told of each request: method, path template, status and seconds taken.
Observer = Callable[[str, str, int, float], None]

_LIFESPANS: list[Lifespan] = []


class Service:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.database = AsyncDatabase(settings)
        self.standby = Standby(settings) if settings.standby_url else None
        self.authenticator = Authenticator(settings)
        self.observers: list[Observer] = []
        # For what a topic's lifespan sets up and its handlers use, under the topic's name.
        self.state: dict[str, Any] = {}

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        async with AsyncExitStack() as stack:
            await stack.enter_async_context(self.database.pool)
            if self.standby:
                await stack.enter_async_context(self.standby.running())
            for topic_lifespan in _LIFESPANS:
                await stack.enter_async_context(topic_lifespan(self))
            yield


class Store:
    """The store's public functions, called as the request's caller and with its idempotency key."""

    __slots__ = ("caller", "idempotency_key", "service", "standby")

    def __init__(self, service: Service, caller: str, idempotency_key: str | None, fresh: bool) -> None:
        self.service = service
        self.caller = caller
        self.idempotency_key = idempotency_key
        self.standby = None if fresh else service.standby

    async def call(self, function: str, /, *structs: Struct | None, **arguments: Any) -> Response[Any]:
        """Send the structs' fields and `arguments` as named arguments; the JSON comes back untouched."""
        named = self._named(structs, arguments)
        if self.standby and (reply := await self.standby.read(function, named, self.caller)):
            return Response(reply)
        return Response(await self.service.database.call(function, named, self.caller))

    def stream(
        self, function: str, /, *structs: Struct | None, **arguments: Any
    ) -> AsyncGenerator[str, None]:
        """Likewise for a set-returning function: each row, as text."""
        return self.service.database.stream(function, self._named(structs, arguments), self.caller)

    def _named(self, structs: tuple[Struct | None, ...], arguments: dict[str, Any]) -> dict[str, Any]:
        named: dict[str, Any] = {"idempotency_key": self.idempotency_key}
        for struct in structs:
            if struct is not None:
                named |= asdict(struct)
        return named | arguments


def lifespan(generator: Callable[[Service], AsyncIterator[None]]) -> Lifespan:
    """Run an async generator up to its `yield` when a worker starts, and the rest when it stops."""
    _LIFESPANS.append(asynccontextmanager(generator))
    return _LIFESPANS[-1]


def every(seconds: float) -> Callable[[Task], Task]:
    """Run a task in each worker, with this pause between runs. A failure is logged, and the task goes on."""

    def register(task: Task) -> Task:
        @lifespan
        async def keep_running(service: Service) -> AsyncIterator[None]:
            repeating = asyncio.create_task(_repeat(task, service, seconds))
            try:
                yield
            finally:
                repeating.cancel()
                await asyncio.wait([repeating])

        return task

    return register


async def _repeat(task: Task, service: Service, seconds: float) -> None:
    while True:
        try:
            await task(service)
        except Problem as refusal:
            log("task failed", "warning", task=task.__name__, code=refusal.code)
        except Exception as error:
            log("task failed", "error", task=task.__name__, **describe(error))
        await asyncio.sleep(seconds)
