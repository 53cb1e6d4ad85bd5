"""Declaring routes. A handler's signature says what it takes, and its docstring documents it.

A handler may ask for `store`, for `data` (the body, a struct), for `query` (the query parameters, a struct)
and for each parameter of its path. It returns `Response[Reply]`.
"""

import re
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypedDict, TypeVar, Unpack, get_args, get_type_hints

from litestar.handlers import HTTPRouteHandler
from litestar.types import ControllerRouterHandler

from tessera.discovery import import_modules_of
from tessera.http import routes
from tessera.http.decoding import BodyDecoder, QueryDecoder
from tessera.http.responses import JSON, Response

MEBIBYTE = 1024 * 1024
Handler = Callable[..., Awaitable[Response[Any]]]
H = TypeVar("H", bound=Handler)


class Options(TypedDict, total=False):
    status: int
    name: str
    public: bool
    keyed: bool
    max_body: int
    media_types: tuple[str, ...]
    other_replies: Mapping[int, Any]


@dataclass
class Route:
    method: str
    # In Litestar's form: /v1/persons/{person_id:uuid}
    path: str
    handler: Handler
    # The operation's id; the handler's name unless given.
    name: str
    # Whether an Idempotency-Key header goes to the function, as `idempotency_key`.
    keyed: bool
    status: int = 200
    # Needs no token.
    public: bool = False
    max_body: int = MEBIBYTE
    media_types: tuple[str, ...] = (JSON,)
    # Further successes by status, each with its struct or None.
    other_replies: Mapping[int, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        hints = get_type_hints(self.handler, include_extras=True)
        self.wants_store = "store" in hints
        self.body = BodyDecoder(hints["data"]) if "data" in hints else None
        self.query = QueryDecoder(hints.get("query"))
        self.reply: Any = get_args(hints["return"])[0]

    @cached_property
    def template(self) -> str:
        """The path as documents and logs show it: /v1/persons/{person_id}"""
        return re.sub(r":\w+}", "}", self.path)

    @property
    def label(self) -> str:
        return f"{self.method} {self.template}"

    @property
    def replies(self) -> dict[int, list[Any]]:
        """The shapes that each successful status may have."""
        replies = {self.status: [self.reply]}
        for status, reply in self.other_replies.items():
            replies.setdefault(status, []).append(reply)
        return replies

    @property
    def topic(self) -> str:
        return self.handler.__module__.rpartition(".")[2]


# A newcomer needs these first, so the documents open with them.
_TOPICS_FIRST = {"persons": 0, "households": 1, "facts": 2}
_ROUTES: list[Route] = []
_MOUNTS: list[ControllerRouterHandler] = []


class _Method:
    def __init__(self, method: str) -> None:
        self._method = method

    def __call__(self, path: str, **options: Unpack[Options]) -> Callable[[H], H]:
        def register(handler: H) -> H:
            given: dict[str, Any] = {"name": handler.__name__, "keyed": self._method != "GET", **options}
            _ROUTES.append(Route(self._method, path, handler, **given))
            return handler

        return register


get, post, put, patch, delete = map(_Method, ("GET", "POST", "PUT", "PATCH", "DELETE"))


def get_or_head(path: str, **options: Any) -> HTTPRouteHandler:
    """Decorates a plain Litestar handler, to `mount`. The server leaves the body out of a reply to HEAD."""
    return HTTPRouteHandler(path, http_method=["GET", "HEAD"], **options)


def mount(handler: ControllerRouterHandler) -> None:
    """Serve a plain Litestar handler or router, such as static files: no token, and not in the API."""
    _MOUNTS.append(handler)


def all_routes() -> list[Route]:
    import_modules_of(routes)
    return sorted(
        _ROUTES, key=lambda route: (_TOPICS_FIRST.get(route.topic, len(_TOPICS_FIRST)), route.topic)
    )


def all_mounts() -> list[ControllerRouterHandler]:
    import_modules_of(routes)
    return list(_MOUNTS)
