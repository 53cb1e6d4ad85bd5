"""A nested statement needs a function call, so equal calls mean equal statements."""

import pytest

from tests.support.cases import VALUES

CALLS = (
    "select funcname, calls from pg_stat_xact_user_functions where schemaname like 'tessera%' order by 1, 2"
)


@pytest.mark.parametrize("function", ["household_months", "household_diff"])
def test_the_work_in_sql_does_not_grow_with_the_range(module_store, function):
    with module_store.superuser() as session:
        person_id = session.call("create_person", first_name="Ada", last_name="Okafor")["id"]
        household_id = session.call("create_household")["id"]
        claim = {"person_id": person_id, "valid_from": "2015-01-01", "source": "document"}
        session.call("claim", kind="income", value=VALUES["income"], **claim)
        session.call(
            "claim",
            kind="household_member",
            household_id=household_id,
            value={"relationship": "self"},
            **claim,
        )

    def calls(to_month, months):
        asked = {"known_then": "2000-01-01T00:00:00Z"} if function == "household_diff" else {}
        with module_store.superuser() as session, session.transaction():
            session.execute("set track_functions = 'all'")
            reply = session.call(
                function, household_id=household_id, from_month="2016-01", to_month=to_month, **asked
            )
            assert len(reply["items"]) == months
            return dict(session.rows(CALLS))

    one_month = calls("2016-01", 1)
    assert one_month[function] == 1
    assert calls("2025-12", 120) == one_month
