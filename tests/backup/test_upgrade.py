"""A store that an earlier commit wrote opens whole on this one."""

import os
import shutil
import subprocess
import sys

import pytest

from tessera.database.migrate import migrate, require_servable
from tessera.database.sources import Sources
from tests.support import ROOT
from tests.support.cli import run_cli
from tests.support.histories import amounts, answers, fill, wage
from tests.support.sessions import refused

# The commit or tag of the latest release. None stands for this checkout, while no format is released.
RELEASED = None


@pytest.fixture(scope="module")
def released_tessera(tmp_path_factory):
    """Runs the released program, with its own SQL."""
    folder = tmp_path_factory.mktemp("released")
    if RELEASED is None:
        for part in ("app", "sql"):
            shutil.copytree(ROOT / part, folder / part)
    else:
        subprocess.run(
            ["git", "archive", "-o", folder / "source.zip", RELEASED, "app", "sql"], cwd=ROOT, check=True
        )
        shutil.unpack_archive(folder / "source.zip", folder)

    def run(*arguments, env):
        command = [sys.executable, "-c", "from tessera.cli import main; main()", *arguments]
        subprocess.run(command, env=os.environ | env | {"PYTHONPATH": str(folder / "app")}, check=True)

    return run


def migrating(store):
    """Migrating grants tessera_http, and roles outlive a test. This login has it already."""
    return store.environment | {"TESSERA_DATABASE_URL": store.superuser_url}


def test_an_upgrade_and_a_restore_of_an_older_backup_change_no_answer(released_tessera, new_store, tmp_path):
    store, restored = new_store(migrated=False), new_store(migrated=False)
    released_tessera("migrate", env=migrating(store))
    case = fill(old_session := store.superuser())
    before = answers(old_session, case)
    released_tessera("backup", tmp_path / "backup", env=store.admin_environment)

    assert run_cli("migrate", "--reload", env=migrating(store)).exit_code == 0
    assert run_cli("restore", tmp_path / "backup", "--no-shreds", env=migrating(restored)).exit_code == 0
    for upgraded in (store, restored):
        require_servable(upgraded.url, upgraded.master_key)
        session = upgraded.superuser()
        session.call("retire_code", vocabulary="income_type", code="wages")
        assert answers(session, case) == before
        with refused("unknown_code"):
            wage(session, case.ada, "1.00")
        session.call("close", fact_id=case.wage, close_date="2026-04-01", until="2026-05-01")
        assert amounts(session, case.wage) == ["100.00", "200.00", "200.00", "100.00"]
        assert run_cli("audit", "verify", env=upgraded.admin_environment).exit_code == 0


def test_a_later_migration_may_rewrite_the_tables_and_change_no_answer(store, tmp_path):
    case = fill(session := store.superuser())
    before = answers(session, case)
    later = shutil.copytree(Sources().folder, tmp_path / "sql")
    (later / "migrations/9999_later.sql").write_text(
        "alter table tessera_store.changes add column later uuid default gen_random_uuid();"
    )
    assert migrate(store.superuser_url, store.master_key, sources=Sources(later)).migrations == ["9999_later"]
    assert answers(store.superuser(), case) == before
    assert run_cli("audit", "verify", env=store.admin_environment).exit_code == 0
