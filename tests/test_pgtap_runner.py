"""The runner of sql/tests must be able to fail."""

import pytest


@pytest.mark.parametrize(
    ("script", "fault"),
    [
        ("select plan(1); select is(1, 2, 'sums');", "not ok 1 - sums"),
        ("select plan(2); select pass(); select * from finish();", "planned 2 and ran 1"),
        ("select plan(1); select pass(); select pass();", "planned 1 and ran 2"),
        ("select 'ok 1';", "planned nothing"),
        ("select plan(1); select pass(); select 1 / 0;", "division by zero"),
        ("select plan(0);", "no test ran"),
        ("", "no test ran"),
    ],
)
def test_a_faulty_file_fails(pgtap, tmp_path, script, fault):
    (tmp_path / "case.sql").write_text(script)
    assert fault in "\n".join(pgtap(tmp_path / "case.sql"))


def test_a_sound_file_passes_with_the_key_and_roles_in_place(pgtap, tmp_path):
    (tmp_path / "case.sql").write_text(
        "select plan(1); select is(tessera.create_person('Ada', 'Okafor') ->> 'first_name', 'Ada');"
    )
    assert pgtap(tmp_path / "case.sql") == []
