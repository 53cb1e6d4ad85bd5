"""The console's sources pass Biome, as the Python passes ruff."""

import os
import subprocess

from tests.support import ROOT
from tests.support.npm import node_path, npm_install


def test_the_sources_are_formatted_and_free_of_lint():
    biome = npm_install("@biomejs/biome", "2.6.12") / "node_modules/.bin/biome"
    checked = subprocess.run(
        [biome, "ci", "--error-on-warnings", "--colors=off"],
        cwd=ROOT,
        env=os.environ | {"PATH": node_path()},
        capture_output=True,
        text=True,
    )
    assert checked.returncode == 0, checked.stdout + checked.stderr
