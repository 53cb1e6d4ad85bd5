"""The OpenAPI document, made from the same structs that decode the requests."""

import inspect
import re
from collections.abc import Callable, Iterator
from http import HTTPStatus
from importlib.metadata import metadata
from typing import Any, get_type_hints

import msgspec

from tessera.http.responses import JSON, PROBLEM_JSON
from tessera.http.routing import Route, all_routes
from tessera.http.structs.common import ProblemDetails

Json = dict[str, Any]
SchemaOf = Callable[[Any], Json]

_PATH_TYPES = {
    "uuid": {"type": "string", "format": "uuid"},
    "int": {"type": "integer"},
    "str": {"type": "string"},
}
_IDEMPOTENCY_KEY = {
    "name": "Idempotency-Key",
    "in": "header",
    "description": "A retry with the same key and request returns the first reply and writes nothing.",
    "schema": {"type": "string", "pattern": "^[!-~]([ -~]{0,253}[!-~])?$"},
}


def openapi_document() -> Json:
    routes = all_routes()
    types = list(dict.fromkeys(kind for route in routes for kind in _types_of(route)))
    schemas, components = msgspec.json.schema_components(types, ref_template="#/components/schemas/{name}")
    schema_of = dict(zip(types, schemas, strict=True)).__getitem__
    paths: dict[str, Json] = {}
    for route in routes:
        paths.setdefault(route.template, {})[route.method.lower()] = _operation(route, schema_of)
    package = metadata("tessera-facts")
    document = {
        "openapi": "3.1.0",
        "info": {"title": "Tessera", "version": package["Version"], "description": package["Summary"]},
        "security": [{"bearer": []}],
        "paths": paths,
        "components": {
            "schemas": dict(sorted(components.items())),
            "securitySchemes": {"bearer": {"type": "http", "scheme": "bearer", "bearerFormat": "JWT"}},
        },
    }
    return _with_plain_names(document)


def _with_plain_names(document: Json) -> Json:
    """msgspec's names for generics carry module paths. Page[Version[Income]] becomes PageVersionIncome."""
    text = msgspec.json.encode(document).decode()
    text = re.sub(r"tessera\.http\.structs\.\w+\.", "", text)
    text = re.sub(r"dict_str__typing\.Any|dict\[str, typing\.Any\]", "Any", text)
    text = re.sub(r'(?<=["/])(?:[A-Z][A-Za-z]*_+)+(?=")', lambda name: name[0].replace("_", ""), text)
    return msgspec.json.decode(text, type=Json)


def summary_and_description(route: Route) -> tuple[str, str]:
    summary, _, description = (inspect.getdoc(route.handler) or "").partition("\n\n")
    return summary, description


def _query_types(route: Route) -> dict[str, Any]:
    hints = get_type_hints(route.query.struct, include_extras=True) if route.query.struct else {}
    return {field.name: hints[field.name] for field in route.query.fields}


def _types_of(route: Route) -> Iterator[Any]:
    yield from (ProblemDetails, route.reply, *route.other_replies.values(), *_query_types(route).values())
    if route.body:
        yield route.body.struct


def _operation(route: Route, schema_of: SchemaOf) -> Json:
    summary, description = summary_and_description(route)
    responses = {str(status): _response(route, status, schema_of) for status in route.replies}
    refusal = {"description": "A problem", "content": {PROBLEM_JSON: {"schema": schema_of(ProblemDetails)}}}
    operation: Json = {
        "operationId": route.name,
        "tags": [route.topic],
        "summary": summary,
        "description": description,
        "parameters": list(_parameters(route, schema_of)),
        "responses": responses | {"default": refusal},
    }
    if route.body:
        content = {JSON: {"schema": schema_of(route.body.struct)}}
        operation["requestBody"] = {"required": route.body.required, "content": content}
    return {name: part for name, part in operation.items() if part} | (
        {"security": []} if route.public else {}
    )


def _response(route: Route, status: int, schema_of: SchemaOf) -> Json:
    response: Json = {"description": HTTPStatus(status).phrase}
    if status != HTTPStatus.NO_CONTENT:
        shapes = [schema_of(reply) for reply in route.replies[status]]
        schema = shapes[0] if len(shapes) == 1 else {"oneOf": shapes}
        response["content"] = {
            media_type: {"schema": schema if media_type == JSON else {"type": "string"}}
            for media_type in route.media_types
        }
    return response


def _parameters(route: Route, schema_of: SchemaOf) -> Iterator[Json]:
    for name, kind in re.findall(r"{(\w+):(\w+)}", route.path):
        yield {"name": name, "in": "path", "required": True, "schema": _PATH_TYPES[kind]}
    types = _query_types(route)
    for field in route.query.fields:
        schema = _without_null(schema_of(types[field.name]))
        parameter = {"name": field.encode_name, "in": "query", "required": field.required, "schema": schema}
        if "description" in schema:
            parameter["description"] = schema.pop("description")
        yield parameter | ({"explode": False} if schema.get("type") == "array" else {})
    if route.keyed:
        yield _IDEMPOTENCY_KEY


def _without_null(schema: Json) -> Json:
    """A query parameter is given or left out, and is never null."""
    choices = [choice for choice in schema.get("anyOf", []) if choice != {"type": "null"}]
    rest = {name: part for name, part in schema.items() if name != "anyOf"}
    return rest | choices[0] if len(choices) == 1 else dict(schema)
