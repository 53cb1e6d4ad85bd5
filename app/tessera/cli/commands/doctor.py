"""`tessera doctor`."""

import json
import sys

import click

from tessera.cli.display import printable
from tessera.settings import load_settings


@click.command()
@click.option("--json", "as_json", is_flag=True, help="Print the findings as JSON.")
def doctor(as_json: bool) -> None:
    """Check versions, extensions, durability, logging, grants, keys and lag.

    It changes nothing, and says how to fix each finding. It exits with 1 when there is a problem,
    and with 0 when there are only warnings. Run it with the service's settings.
    """
    from tessera.doctor.examine import examine

    report = dict(examine(load_settings()))
    healthy = all(finding.level != "problem" for findings in report.values() for finding in findings)
    if as_json:
        checks = {
            subject: [finding._asdict() for finding in findings] for subject, findings in report.items()
        }
        click.echo(json.dumps({"ok": healthy, "checks": checks}))
    else:
        for subject, findings in report.items():
            if not findings:
                click.echo(f"{'ok':8} {subject}")
            for finding in findings:
                click.echo(f"{finding.level:8} {subject}: {printable(finding.what)}")
                click.echo(f"{'':8} {printable(finding.fix)}")
    sys.exit(0 if healthy else 1)


commands = [doctor]
