"""A sidecar large enough to reuse its files."""

import json
from datetime import UTC, datetime
from uuid import uuid4

from tessera.orphans import sidecar
from tessera.orphans.manifest import Manifest
from tessera.orphans.sidecar import Result, Sidecar


def test_it_is_whole_after_each_save_while_two_files_take_turns(tmp_path, monkeypatch):
    monkeypatch.setattr(sidecar, "REUSE_FROM_BYTES", 300)
    manifest = Manifest(store_id=uuid4(), discovered_at=datetime.now(UTC))
    expected = {}
    for _ in range(2):  # The second run finds the first one's spare, as after a kill.
        saved = Sidecar(tmp_path / "manifest.json", manifest)
        for number in range(10):
            saved.record(household_id := uuid4(), Result(f"refused_409: {number}"))
            expected[str(household_id)] = {"status": f"refused_409: {number}"}
            assert json.loads(saved.path.read_text())["results"] == expected
        (spare,) = tmp_path.glob(".*")
        assert list(json.loads(spare.read_text())["results"]) == list(expected)[:-1]
    saved.remove_spares()
    assert list(tmp_path.iterdir()) == [saved.path]
