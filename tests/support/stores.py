"""One PostgreSQL for each test process, and a migrated store cloned for whoever asks."""

import itertools
import json
from contextlib import ExitStack, contextmanager
from types import SimpleNamespace

import pytest
from pytest_postgresql.factories import postgresql_noproc
from pytest_postgresql.janitor import DatabaseJanitor

from tessera.database.connection import connect
from tessera.database.migrate import migrate
from tessera.database.provision import HTTP_ROLE
from tessera.local.cluster import SUPERUSER, Cluster
from tessera.local.store import ADMIN_LOGIN, ADMIN_ROLES, SERVICE_LOGIN, ensure_login
from tessera.settings import load_settings
from tests.support.isolation import open_folder
from tests.support.sessions import Session
from tests.support.waiting import wait_until

MASTER_KEY = "5eed" * 16
TOKEN_SECRET = "c0de" * 16
PASSWORD = "for-tests"
TESTER_LOGIN = "tester"
# For clusters whose data nobody will miss.
QUICK = {"fsync": "off", "full_page_writes": "off", "shared_buffers": "128MB", "max_connections": "200"}

_GRANTED = "select from pg_auth_members where roleid = to_regrole(%s) and member = to_regrole(%s)"
_numbers = itertools.count(1)


class Store:
    """One database, and the ways into it. Every session is closed when the database is dropped."""

    def __init__(self, cluster, name):
        self.cluster, self.name = cluster, name
        self.master_key = MASTER_KEY
        self.url = self.url_of(SERVICE_LOGIN)
        self.admin_url = self.url_of(ADMIN_LOGIN)
        self.superuser_url = self.url_of(TESTER_LOGIN)
        self._sessions = []

    def url_of(self, login):
        return self.cluster.url(self.name, login, PASSWORD)

    @property
    def environment(self):
        """What `tessera serve` needs for this store."""
        return {
            "TESSERA_DATABASE_URL": self.url,
            "TESSERA_MASTER_KEY": self.master_key,
            "TESSERA_TOKEN_SECRET": TOKEN_SECRET,
        }

    @property
    def admin_environment(self):
        """What an operator's command needs."""
        return self.environment | {"TESSERA_DATABASE_URL": self.admin_url}

    def settings(self, **environment):
        return load_settings(self.environment | environment)

    def caller(self, *roles, sub="tester", autocommit=True, **claims):
        """The service's login, speaking for a token with these roles and claims, such as household_id."""
        caller = {"sub": sub, "roles": roles, "exact_audience": True, "machine": False, **claims}
        return self.session(self.url, json.dumps(caller, default=str), autocommit=autocommit)

    def login(self, *roles, autocommit=True):
        """A login of its own, no superuser, that was granted these roles, such as "reader"."""
        name = "_".join(["login", *roles])
        with connect(self.cluster.url()) as connection:
            ensure_login(connection, name, PASSWORD, [f"tessera_{role}" for role in roles])
        return self.session(self.url_of(name), autocommit=autocommit)

    def superuser(self, *, autocommit=True):
        """A superuser who was granted tessera_http and every role but applicant."""
        return self.session(self.superuser_url, autocommit=autocommit)

    def session(self, url, caller="", *, autocommit=True):
        session = Session.connect(url, autocommit=True)
        self._sessions.append(session)
        session.master_key, session.caller = self.master_key, caller
        session.execute(
            "select set_config('tessera.master_key', %s, false), set_config('tessera.caller', %s, false)",
            [self.master_key, caller],
        )
        session.autocommit = autocommit
        return session

    def wait_until_blocked(self, session=None, *, count=1):
        """Wait until that session, or else any `count` sessions of this database, wait for a lock."""
        waiting = """
            select count(*) from pg_stat_activity
            where datname = current_database() and pid = coalesce(%s, pid)
              and pg_blocking_pids(pid) <> '{}'"""
        with Session.connect(self.cluster.url(self.name), autocommit=True) as observer:
            pid = session.pid if session else None
            wait_until(lambda: observer.value(waiting, pid) >= count, "a session to block on a lock")

    def close(self):
        for session in self._sessions:
            session.close()


def create_logins(cluster):
    """Make the logins that a Store uses, once the cluster has a migrated database."""
    with connect(cluster.url()) as connection:
        ensure_login(connection, SERVICE_LOGIN, PASSWORD, [HTTP_ROLE])
        ensure_login(connection, ADMIN_LOGIN, PASSWORD, ADMIN_ROLES, superuser=True)
        ensure_login(connection, TESTER_LOGIN, PASSWORD, [HTTP_ROLE, *ADMIN_ROLES], superuser=True)


def install_store(cluster, name="tessera"):
    """A migrated store on a cluster of the caller's own, for crash tests and benchmarks."""
    with connect(cluster.url()) as connection:
        connection.execute(f'create database "{name}"')
    migrate(cluster.url(name), MASTER_KEY)
    create_logins(cluster)
    return Store(cluster, name)


def _address(cluster):
    host = str(cluster.socket_folder)
    return {"host": host, "port": cluster.port, "user": SUPERUSER, "password": cluster.password}


@contextmanager
def cloned(cluster, template):
    store = Store(cluster, f"store_{next(_numbers)}")
    try:
        with DatabaseJanitor(**_address(cluster), dbname=store.name, template_dbname=template):
            yield store
    finally:
        store.close()
    with connect(cluster.url()) as connection:
        granted = connection.execute(_GRANTED, [HTTP_ROLE, ADMIN_LOGIN]).rowcount
    assert not granted, "Roles outlive a test: migrate as the superuser, whose login may serve already."


@pytest.fixture(scope="session")
def cluster(request):
    """Shared, so never stop it: a test that must makes a Cluster of its own."""
    major = load_settings().postgres_version
    # Autovacuum would discard plans and change statistics at a moment of its own. A soak needs it.
    settings = QUICK if request.config.getoption("--soak") else QUICK | {"autovacuum_naptime": "1d"}
    with open_folder() as folder, Cluster(folder, major=major, settings=settings) as running:
        yield running


@pytest.fixture(scope="session")
def cluster_address(cluster):
    return SimpleNamespace(
        **_address(cluster), options="", maintenance_dbname="postgres", template_dbname=None
    )


postgres = postgresql_noproc(dbname="tessera", depends_on="cluster_address")


@pytest.fixture(scope="session")
def template(cluster, postgres):
    """The name of the migrated database that stores are cloned from."""
    migrate(cluster.url(postgres.template_dbname), MASTER_KEY)
    create_logins(cluster)
    return postgres.template_dbname


@pytest.fixture
def new_store(cluster, template):
    """Makes as many stores as a test needs. With migrated=False, an empty database."""
    with ExitStack() as stack:
        yield lambda migrated=True: stack.enter_context(cloned(cluster, template if migrated else None))


@pytest.fixture
def store(new_store):
    return new_store()


@pytest.fixture(scope="module")
def module_store(cluster, template):
    with cloned(cluster, template) as shared:
        yield shared
