"""`tessera seed`."""

import sys

import click

from tessera.settings import load_settings


@click.command()
@click.option("--households", type=click.IntRange(1), required=True, help="How many the series should have.")
@click.option("--seed", "series", type=click.IntRange(0), default=1, show_default=True, help="Which series.")
def seed(households: int, series: int) -> None:
    """Write invented households, with origin `seed`, straight to the store.

    The same seed gives the same households, dated over the last two years, and a second run adds
    only those that are missing. Nothing is ever deleted from a store: keep this away from a real one.
    """
    from tessera import demo

    cases = demo.seed(load_settings(), households, series)
    with click.progressbar(cases, length=households, file=sys.stderr, hidden=not sys.stderr.isatty()) as bar:
        sizes = [len(case.members) for case in bar]
    found = households - len(sizes)
    already = f" {found:,} were there already." if found else ""
    click.echo(f"Added {len(sizes):,} households with {sum(sizes):,} persons.{already}")


commands = [seed]
