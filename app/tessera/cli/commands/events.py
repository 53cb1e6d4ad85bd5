"""The feed, and the relays' subscriptions."""

import click

from tessera.cli.declare import RouteCommand, body, query
from tessera.cli.display import table
from tessera.cli.flags import PAGING

TYPE_HELP = "Only this type, such as income.claimed or 'asset.*'; repeatable."

commands = [
    click.Group("event", help="Read the feed of events."),
    RouteCommand(
        "event list",
        "GET /v1/events",
        "List the events after a position.",
        query("--type", TYPE_HELP, multiple=True),
        query("--wait", "Wait this long while there is no event.", metavar="SECONDS"),
        query("--after-id", "Refuse unless this is the event at --after.", metavar="ID"),
        PAGING,
        show=table(
            position="position",
            timestamp="timestamp",
            type="event_type",
            person="payload.person_id",
            household="payload.household_id",
            fact="payload.fact_id",
        ),
    ),
    RouteCommand("metrics", "GET /metrics", "Print the service's metrics, as Prometheus reads them."),
    click.Group("subscription", help="See and steer what relays deliver."),
    RouteCommand(
        "subscription list",
        "GET /v1/subscriptions",
        "List subscriptions, with their lag.",
        show=table(
            name="name",
            types=lambda item: item["event_types"] or "*",
            position="position",
            lag="lag",
            seconds="lag_seconds",
            running="running",
            failure="failure",
        ),
    ),
    RouteCommand(
        "subscription set",
        "PUT /v1/subscriptions/{name}",
        "Add a subscription, change its types, or move it.",
        body("--type", TYPE_HELP, name="event_types", multiple=True),
        body("--after", "Deliver from the event after this position.", type=int, metavar="POSITION"),
        keyed=False,
    ),
    RouteCommand(
        "subscription remove",
        "DELETE /v1/subscriptions/{name}",
        "Forget a subscription and its position.",
        keyed=False,
    ),
]
