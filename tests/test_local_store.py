"""`tessera serve` on a local store. The tests share one home, and each leaves it serving."""

import os
import re
import signal
import stat
import subprocess

import psycopg
import pytest

from tessera.local.cluster import Cluster
from tessera.settings import load_settings
from tests.support import TESSERA
from tests.support.cli import run_cli
from tests.support.isolation import open_folder
from tests.support.servers import Server
from tests.support.stores import QUICK
from tests.support.waiting import wait_until


@pytest.fixture(scope="module")
def home():
    """Too long for a socket's path, and with a space."""
    with open_folder() as folder:
        yield folder / ("a long name " * 10).strip()


@pytest.fixture(scope="module")
def local(home):
    with Server({"TESSERA_HOME": home}, "--demo", start_new_session=True) as running:
        yield running


def tessera(local, *arguments):
    return subprocess.run(
        [TESSERA, *arguments], env=os.environ | local.environment, capture_output=True, text=True
    )


def psql(local, statement):
    return tessera(local, "psql", "--", "-XAtq", "-c", statement)


def add_person(local):
    """The path of a new person."""
    person = local.client("worker").ok("POST", "/v1/persons", {"first_name": "Ada", "last_name": "Okafor"})
    return f"/v1/persons/{person['id']}"


def first_requests(local):
    """The path that each start suggested."""
    return re.findall(r"curl .*\$TESSERA_URL(\S+)", local.output())


def pid_file(home):
    return home / "postgres/data/postmaster.pid"


def test_the_printed_link_opens_the_console_on_the_demo_with_every_page(local):
    address, fragment = local.console_link().split("#")
    place = dict(part.split("=") for part in fragment.split("&"))
    visitor = local.client(token=place["token"])
    assert visitor.get(address).status_code == 200
    assert visitor.ok("GET", f"/v1/households/{place['household']}")["external_id"] == "DEMO"
    assert visitor.ok("GET", "/v1/whoami")["roles"] == ["auditor", "data_steward", "worker"]


def test_the_printed_token_and_the_token_command_both_work(local):
    assert local.client(token=local.welcome_token()).ok("GET", first_requests(local)[-1])["members"]
    printed = run_cli("token", "--role", "reader", "--role", "auditor", "--sub", "ann", env=local.environment)
    caller = local.client(token=printed.stdout.strip()).ok("GET", "/v1/whoami")
    assert (caller["sub"], set(caller["roles"])) == ("ann", {"reader", "auditor"})


def test_psql_is_an_administrator_on_a_durable_store(local):
    roles = psql(local, "select jsonb_array_elements_text(tessera.whoami() -> 'roles')").stdout.split()
    assert sorted(roles) == ["admin", "auditor", "data_steward", "monitor", "reader", "service", "worker"]
    names = "'fsync', 'synchronous_commit', 'full_page_writes', 'data_checksums'"
    assert (
        psql(local, f"select setting from pg_settings where name in ({names})").stdout.split() == ["on"] * 4
    )


def test_the_service_has_no_rights_of_its_own(local):
    with psycopg.connect(load_settings(local.environment).database_url) as service:
        granted = "select roleid::regrole::text from pg_auth_members where member = current_user::regrole"
        assert service.execute(granted).fetchall() == [("tessera_http",)]
        assert service.info.parameter_status("is_superuser") == "off"


def test_no_login_gets_in_without_its_password_and_no_file_gives_one_away(local, home):
    with pytest.raises(psycopg.OperationalError, match="password authentication failed"):
        psycopg.connect(load_settings(local.environment).database_url, user="postgres")
    files = [path for path in [*home.iterdir(), *(home / "postgres").iterdir()] if path.is_file()]
    assert {"master.key", "token.secret", "database.url"} <= {path.name for path in files}
    assert {stat.S_IMODE(path.stat().st_mode) for path in files} == {0o600}


def test_a_failed_statement_leaves_no_value_in_the_log(local, home):
    assert (
        "Okafor"
        in psql(local, "create temp table t (n text check (n = '')); insert into t values ('Okafor')").stderr
    )
    log = (home / "postgres/postgres.log").read_text()
    assert "violates check constraint" in log
    assert "Okafor" not in log


def test_a_second_server_is_told_about_the_home_or_the_port(local):
    same_home = tessera(local, "serve", "--port", "0")
    assert (same_home.returncode, same_home.stdout) == (1, "")
    assert f"already running on the store in {local.environment['TESSERA_HOME']}" in same_home.stderr
    assert f"Port {local.port} is taken" in tessera(local, "serve", "--port", str(local.port)).stderr
    add_person(local)


def test_postgresql_is_restarted_when_it_dies(local, home):
    person, worker = add_person(local), local.client("worker")
    os.kill(int(pid_file(home).read_text().split()[0]), signal.SIGKILL)
    wait_until(lambda: "automatic recovery" in (home / "postgres/postgres.log").read_text(), "recovery")
    wait_until(lambda: worker.get(person).status_code == 200, "the service to answer again")


def test_kill_9_leaves_nothing_running_and_loses_nothing(local, home):
    person = add_person(local)
    local.kill()
    wait_until(lambda: not pid_file(home).exists(), "PostgreSQL to stop")
    local.start()
    assert len(set(first_requests(local))) == 1, "the demo is loaded once"
    assert local.client("worker").ok("GET", person)["first_name"] == "Ada"


def test_ctrl_c_and_then_a_lost_key(local, home):
    person = add_person(local)
    os.killpg(local.process.pid, signal.SIGINT)  # as a terminal does
    assert local.process.wait() == 0
    assert not pid_file(home).exists()
    assert "Traceback" not in local.output()
    assert "is not running" in psql(local, "select").stderr

    kept = (home / "master.key").rename(home / "kept")
    assert "master key is missing" in run_cli("migrate", env=local.environment).stderr
    assert not (home / "master.key").exists(), "a new key would hide the loss"
    kept.rename(home / "master.key")
    local.start()
    assert local.client("worker").ok("GET", person)["first_name"] == "Ada"


def test_after_a_power_cut_a_stranger_may_have_the_old_process_id(folder):
    cluster = Cluster(folder, settings=QUICK)
    with cluster:
        old_pid = str(cluster.pid)
        cluster.kill()
    owner = {"user": cluster.data.stat().st_uid} if os.geteuid() == 0 else {}
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE, **owner) as stranger:
        for path in (folder / "started.pid", cluster.data / "postmaster.pid", *folder.glob("run/.*.lock")):
            path.write_text(path.read_text().replace(old_pid, str(stranger.pid), 1))
        with cluster:
            assert cluster.answers()
        assert stranger.poll() is None


def test_a_home_that_cannot_be_made_is_explained(tmp_path):
    (tmp_path / "file").touch()
    result = run_cli("migrate", env={"TESSERA_HOME": str(tmp_path / "file/store")})
    assert result.exit_code == 1
    assert "Cannot keep a store in" in result.stderr
