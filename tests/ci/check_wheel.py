"""The package, installed outside the checkout with only its own dependencies. Run as root."""

import os
import pwd
import subprocess
import sys

import pytest

from tests.support import ROOT
from tests.support.isolation import open_folder
from tests.support.servers import Server


@pytest.fixture(scope="module")
def program():
    with open_folder() as venv:
        # The system's Python, because another user may have no way into the one that runs the tests.
        subprocess.run(["/usr/bin/python3", "-m", "venv", "--without-pip", venv], check=True, umask=0o022)
        pip = [sys.executable, "-m", "pip", "--python", venv / "bin/python"]
        install = ["install", "--quiet", "--no-compile", "--constraint", ROOT / "constraints.txt", ROOT]
        subprocess.run([*pip, *install], check=True, umask=0o022)
        yield venv / "bin/tessera"


def assert_serves(server, home):
    worker = server.client(token=server.welcome_token())
    person = worker.ok("POST", "/v1/persons", {"first_name": "Ada", "last_name": "Okafor"})
    assert worker.ok("GET", f"/v1/persons/{person['id']}")["last_name"] == "Okafor"
    for path in ("/docs", "/console/", "/console/assets/main.js", "/console/assets/styles/base.css"):
        assert worker.get(path).status_code == 200
    assert server.stop() == 0
    assert not (home / "postgres/data/postmaster.pid").exists()


def test_it_serves_as_root_below_a_private_folder(program, folder):
    assert os.geteuid() == 0
    folder.chmod(0o700)
    with Server({"TESSERA_HOME": folder / "store"}, program=program, cwd=folder) as server:
        assert_serves(server, folder / "store")


def test_it_serves_as_an_ordinary_user_who_must_fetch_postgresql(program, folder):
    user = pwd.getpwnam("nobody")
    os.chown(folder, user.pw_uid, user.pw_gid)
    unset = dict.fromkeys(["TESSERA_HOME", "TESSERA_CACHE", "XDG_DATA_HOME", "XDG_CACHE_HOME"], "")
    environment = unset | {"HOME": folder, "TESSERA_POSTGRES_VERSION": 17}
    identity = {"user": user.pw_uid, "group": user.pw_gid, "extra_groups": []}
    with Server(environment, program=program, cwd=folder, **identity) as server:
        assert (folder / ".local/share/tessera/postgres/data/PG_VERSION").read_text() == "17\n"
        assert_serves(server, folder / ".local/share/tessera")
