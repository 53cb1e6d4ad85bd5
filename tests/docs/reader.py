"""Someone who types a page's examples in order: one shell, one psql, one folder."""

import json
import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
from contextlib import ExitStack, suppress
from pathlib import Path

from tessera.local.programs import conda_prefix
from tests.docs.examples import examples_in
from tests.docs.matching import json_matches, text_matches
from tests.support import TESSERA
from tests.support.waiting import PATIENCE

_DONE = "-- end of example"


class Reader:
    def __init__(self, folder, environment):
        fetched = [str(conda_prefix(tool) / "bin") for tool in ("curl", "jq") if not shutil.which(tool)]
        path = os.pathsep.join([str(Path(TESSERA).parent), os.environ["PATH"], *fetched])
        plain = {"PATH": path, "PSQLRC": os.devnull, "PGTZ": "UTC", "no_proxy": "127.0.0.1"}
        self._folder, self._environment = folder, os.environ | plain | environment
        self._cleanup, self._psql = ExitStack(), None

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._cleanup.close()

    def first_fault(self, markdown):
        """What is wrong with the first example that does not do as shown, or None."""
        for example in examples_in(markdown):
            succeeded, printed = getattr(self, f"_run_{example.language}")(example.code)
            matches = json_matches if example.result_is_json else text_matches
            if succeeded == example.fails:
                return f"line {example.line}: it {'succeeded' if succeeded else 'failed'}:\n{printed}"
            if example.result is not None and not matches(example.result, printed):
                return f"line {example.line}: the page shows\n{example.result}\nbut it printed\n{printed}"
        return None

    def _start(self, command, **streams):
        process = subprocess.Popen(
            command,
            cwd=self._folder,
            env=self._environment,
            stderr=subprocess.STDOUT,
            start_new_session=True,
            encoding="utf-8",
            **streams,
        )
        self._cleanup.enter_context(process)
        self._cleanup.callback(_end_with_its_jobs, process)
        return process

    def _run(self, *command):
        # A file, because a background job would keep a pipe open.
        with tempfile.TemporaryFile("w+", encoding="utf-8") as output:
            status = self._start(command, stdin=subprocess.DEVNULL, stdout=output).wait(PATIENCE)
            output.seek(0)
            return status == 0, output.read()

    def _run_sh(self, code):
        with tempfile.NamedTemporaryFile() as variables:
            outcome = self._run("bash", "-aeo", "pipefail", "-c", f"{code}\njq -n env > {variables.name}")
            self._environment = json.loads(variables.read() or "null") or self._environment
        return outcome

    def _run_python(self, code):
        return self._run(sys.executable, "-c", code)

    def _run_sql(self, code):
        if self._psql is None:
            self._psql = self._start([TESSERA, "psql"], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        # The lone semicolon sends a statement that the page left open.
        print(code, ";", rf"\echo '{_DONE}'", sep="\n", file=self._psql.stdin, flush=True)
        printed = ""
        for line in self._psql.stdout:
            if line.strip() == _DONE:
                return not re.search(r"^(ERROR:|invalid command|no rows returned)", printed, re.M), printed
            printed += line
        return False, printed


def _end_with_its_jobs(process):
    with suppress(ProcessLookupError):
        os.killpg(process.pid, signal.SIGTERM)
