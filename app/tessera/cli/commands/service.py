"""The service's own state, and the caller's."""

from tessera.cli.declare import RouteCommand

commands = [
    RouteCommand("whoami", "GET /v1/whoami", "Show the roles and rights of TESSERA_TOKEN."),
    RouteCommand("health", "GET /healthz", "Check that the service is alive."),
    RouteCommand("ready", "GET /readyz", "Check that the service can reach its store."),
]
