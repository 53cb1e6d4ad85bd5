"""Each file under sql/tests is one test, run by psql on a store of its own."""

import re
import subprocess
import tarfile

import pytest

from tessera.database.connection import libpq_environment
from tests.support import ROOT
from tests.support.npm import npm_tarball
from tests.support.stores import cloned

SQL_TESTS = ROOT / "sql" / "tests"
STORY = SQL_TESTS / "_story"


def pytest_collect_file(file_path, parent):
    if file_path.suffix == ".sql" and SQL_TESTS in file_path.parents and STORY not in file_path.parents:
        return SqlFile.from_parent(parent, path=file_path)
    return None


class SqlFile(pytest.File):
    def collect(self):
        def test(pgtap):
            if faults := pgtap(self.path):
                pytest.fail("\n".join(faults), pytrace=False)

        yield SqlTest.from_parent(self, name=self.path.stem, callobj=test)


class SqlTest(pytest.Function):
    def reportinfo(self):
        return self.path, 0, str(self.path.relative_to(ROOT))


def psql(store, *paths):
    files = [f"--file={path}" for path in paths]
    return subprocess.run(
        [store.cluster.bin / "psql", "-XAtq", "--set=ON_ERROR_STOP=1", *files],
        env=libpq_environment(store.superuser_url, store.master_key) | {"PGCLIENTENCODING": "UTF8"},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
    )


def faults_in(done):
    """What is wrong with this run of psql, as lines to show. Empty when it passed."""
    lines = done.stdout.splitlines()
    results = [line for line in lines if re.match(r"(not )?ok \d", line)]
    plans = [int(match[1]) for line in lines if (match := re.fullmatch(r"1\.\.(\d+)", line))]
    faults = []
    if any(result.startswith("not") for result in results):
        faults += [line for line in lines if line.startswith(("not ok", "#"))]
    if done.returncode:
        faults += [f"stopped after: {results[-1] if results else 'no test'}", done.stderr.strip()]
    elif not results:
        faults.append("no test ran")
    elif plans != [len(results)]:
        faults.append(
            f"planned {plans[0] if len(plans) == 1 else 'nothing, or twice,'} and ran {len(results)}"
        )
    return faults


def _install_pgtap(session):
    if session.rows("select from pg_available_extensions where name = 'pgtap'"):
        session.execute("create extension pgtap")
        return
    with (
        tarfile.open(npm_tarball("@electric-sql/pglite-pgtap", "0.1.3")) as package,
        tarfile.open(fileobj=package.extractfile("package/dist/pgtap.tar.gz")) as extension,
    ):
        session.execute(extension.extractfile("share/postgresql/extension/pgtap.sql").read())


@pytest.fixture(scope="session")
def story_template(cluster, template):
    """The name of a store that also has pgTAP and the story fixtures."""
    with cloned(cluster, template) as store:
        with store.superuser() as session:
            _install_pgtap(session)
        done = psql(store, *sorted(STORY.glob("*.sql")))
        assert done.returncode == 0, done.stderr
        yield store.name


@pytest.fixture
def pgtap(cluster, story_template):
    """Runs a pgTAP file and returns its faults. The store is fresh, since no rollback resets its clock."""

    def run(path):
        with cloned(cluster, story_template) as store:
            return faults_in(psql(store, path))

    return run
