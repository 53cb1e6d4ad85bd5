"""Run `tessera` in this process, which spares a Python start for each command."""

import pytest
from click.testing import CliRunner

from tessera.cli import main


def run_cli(*arguments, env=None, input=None):
    """A click Result, with exit_code, stdout, stderr and output. A traceback fails the test."""
    words = [str(argument) for argument in arguments]
    return CliRunner().invoke(main, words, input, env, catch_exceptions=False, prog_name="tessera")


@pytest.fixture
def cli(server):
    """`run_cli` against the shared server, as a worker unless `roles` or `env` says otherwise."""

    def run(*arguments, roles=("worker",), env=None, input=None):
        defaults = {"TESSERA_URL": server.url, "TESSERA_TOKEN": server.token(*roles)}
        return run_cli(*arguments, env=server.store.admin_environment | defaults | (env or {}), input=input)

    return run
