import json
from uuid import uuid4

import pytest

from tests.support.cli import run_cli
from tests.support.orphans import APPLICATIONS, graph, orphan
from tests.support.servers import Server
from tests.support.stores import cloned


class Agency:
    """A served store, and an applications database that names one of its households."""

    def __init__(self, server, applications, folder):
        self.server, self.store = server, server.store
        self.service, self.steward = self.store.caller("service"), self.store.caller("data_steward")
        self.applications = applications.superuser()
        self.applications.execute(f"drop table if exists applications; {APPLICATIONS}")
        self.manifest = folder / "reports" / "manifest.json"
        self.sidecar = folder / "reports" / "manifest.json.results.json"
        self.environment = {"TESSERA_URL": server.url, "TESSERA_APPLICATIONS_URL": applications.superuser_url}
        # What earlier tests left in the shared store has an application too.
        orphan(self.service)
        self.file(*self.steward.column("select id from tessera.households"))

    def file(self, *household_ids):
        self.applications.execute("insert into applications select unnest(%s::uuid[])", [list(household_ids)])

    def finalize(self):
        return self.service.call("finalize", finalization_id=uuid4(), **graph())

    def run(self, *arguments, role, **environment):
        token = {"TESSERA_TOKEN": self.server.token(role)}
        return run_cli(*arguments, env=self.environment | token | environment)

    def sweep(self, *arguments, role="data_steward", **environment):
        command = ("sweep-finalize-orphans", "--manifest", self.manifest)
        return self.run(*command, *arguments, role=role, **environment)

    def discover(self, **environment):
        result = self.sweep("--min-age", "0", **environment)
        assert result.exit_code == 0, result.output
        return json.loads(self.manifest.read_text())

    def results(self):
        return json.loads(self.sidecar.read_text())["results"]

    def statuses(self):
        return {household_id: result["status"] for household_id, result in self.results().items()}

    def is_active(self, household_id):
        return self.steward.call("household", household_id=household_id)["active"]

    def changes(self):
        with self.store.superuser() as dba:
            return dba.value("select count(*) from tessera_store.changes")


@pytest.fixture(scope="module")
def module_server(module_store):
    with Server(module_store.environment, store=module_store) as running:
        yield running


@pytest.fixture(scope="module")
def applications(cluster):
    with cloned(cluster, None) as empty:
        yield empty


@pytest.fixture
def agency(module_server, applications, tmp_path):
    yield Agency(module_server, applications, tmp_path)
    module_server.store.close()
    applications.close()
