"""A sort or a set of rows that outgrows work_mem goes to a temporary file, which nothing seals."""

import json

import pytest

from tests.security.functions import code_of, views_of
from tests.security.plants import NOTE, WAGE, found_under
from tests.support.cases import claim_of

LONG_NOTE = NOTE * 200
# Any temporary file at all then fails the statement that wanted it.
NO_SPILLS = "set work_mem = '64kB'; set temp_file_limit = 0"


@pytest.fixture(scope="module")
def crowded(module_store, functions):
    """The planted household, with many times 64 kB of facts, versions and proposals."""
    known, person = functions.known, {"person_id": functions.known["person_id"]}
    wages = [claim_of(WAGE, kind="income", note=LONG_NOTE, **person)] * 40
    versions = [
        claim_of(WAGE, f"{2030 + n}-01-01", kind="income", note=LONG_NOTE, fact_id=known["fact_id"])
        for n in range(40)
    ]
    made = functions.session.call("claim_batch", items=wages + versions)
    functions.working["undo"]["change_id"] = made["items"][-1]["version_id"]
    module_store.caller("service").call("claim_batch", items=wages)
    functions.session.call("sequence_ledger")
    functions.working["claim_batch"]["items"] = wages
    functions.working["finalize"]["members"][0]["income"] = [claim_of(WAGE, note=LONG_NOTE)] * 40
    (row,) = functions.working["stage_import"]["rows"]
    functions.working["stage_import"]["rows"] = [
        row | {"line": line, "external_id": str(line), "note": LONG_NOTE} for line in range(1, 40)
    ]
    # Only a superuser may set the limit.
    functions.session = module_store.superuser()
    functions.session.execute(NO_SPILLS)
    return functions


def test_no_function_spills_however_small_the_servers_work_mem(crowded):
    codes = {name: code_of(crowded.attempt(name)) for name in crowded.types}
    assert {name: code for name, code in codes.items() if code} == {}


def test_a_function_would_spill_without_its_own_work_mem(crowded):
    with crowded.session.transaction(force_rollback=True):
        crowded.session.execute("alter function tessera.history reset work_mem")
        assert code_of(crowded.attempt("history")).startswith("53400")


def test_the_largest_batch_does_not_spill(crowded):
    wide = "\N{GRINNING FACE}"
    item = claim_of(WAGE, kind="income", note=wide * 4000, person_id=crowded.known["person_id"])
    assert len(json.dumps([item] * 1000, ensure_ascii=False).encode()) > 15 * 2**20
    assert code_of(crowded.attempt("claim_batch", {"items": [item] * 1000})) is None


def spilled_by(store, query):
    """The plants in temporary files, which last while the query's cursor is open."""
    with store.superuser(autocommit=False) as session:
        session.execute("set work_mem = '64kB'; set cursor_tuple_fraction = 1")
        session.execute(f"declare unfinished no scroll cursor for {query}")
        found = set()
        while session.execute("move 20 in unfinished").statusmessage == "MOVE 20":
            found.update(*found_under(store.cluster.data / "base" / "pgsql_tmp").values())
        return found


def test_a_view_that_is_only_read_spills_nothing_but_sealed_rows(crowded, module_store):
    spilled = {view: spilled_by(module_store, f"table {view}") for view in views_of(crowded.session)}
    assert {view: plants for view, plants in spilled.items() if plants} == {}


def test_a_users_own_sort_of_a_view_does_spill_in_the_clear(crowded, module_store):
    """The manual warns of this. It also shows that the search can find a plant in such a file."""
    assert NOTE in spilled_by(module_store, "table tessera.income_versions order by amount")
