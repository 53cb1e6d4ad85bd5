"""`tessera backup` and `tessera restore`."""

from pathlib import Path

import click

from tessera.settings import load_settings

_FOLDER = click.argument("folder", type=click.Path(path_type=Path))
_JOBS = click.option(
    "--jobs", type=click.IntRange(1, 64), default=1, show_default=True, help="Tables to work on at once."
)


@click.command()
@_FOLDER
@_JOBS
def backup(folder: Path, jobs: int) -> None:
    """Write a backup of the running store to a new folder.

    Its values are sealed, and it holds no master key: keep a copy of that elsewhere.
    """
    from tessera.backup import dump
    from tessera.local.store import running_admin_url

    taken = dump.take(running_admin_url(load_settings()), folder, jobs)
    click.echo(f"Backed up store {taken.store_id} to {folder}.")
    for generation, fingerprint in taken.master_keys.items():
        click.echo(f"It needs the master key of generation {generation}, fingerprint {fingerprint[:12]}.")


@click.command()
@_FOLDER
@click.option(
    "--shreds",
    "shred_list",
    type=click.Path(dir_okay=False, path_type=Path),
    help="The newest list from `tessera keys export-shreds`.",
)
@click.option(
    "--no-shreds", is_flag=True, help="Replay none: all that was erased since the backup comes back."
)
@_JOBS
def restore(folder: Path, shred_list: Path | None, no_shreds: bool, jobs: int) -> None:
    """Restore a backup, replay the later shreds, and verify the result.

    It restores into the empty database in TESSERA_DATABASE_URL, or else into a new TESSERA_HOME.
    Nothing serves the store until every step has passed. If it is stopped, run it again.
    """
    from tessera.backup.restore import Restore

    if no_shreds == bool(shred_list):
        raise click.UsageError(
            "Give either --shreds FILE or --no-shreds. A backup still holds all that was erased after it."
        )
    Restore(folder, shred_list, jobs, say=click.echo).into(load_settings())
    click.echo("The store is ready to serve.")


commands = [backup, restore]
