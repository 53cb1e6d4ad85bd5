from datetime import datetime, timedelta, timezone

import pytest


@pytest.mark.parametrize("hours", [-23.5, 16, 23.5])
def test_an_instant_means_the_same_in_any_offset(case, hours):
    recorded = datetime.fromisoformat(case.state()["recorded_at"]).astimezone(
        timezone(timedelta(hours=hours))
    )

    def income(known_at):
        path = f"/v1/persons/{case.person_id}/income"
        return case.worker.ok("GET", path, params={"known_at": known_at.isoformat()})["items"]

    assert len(income(recorded)) == 1
    assert income(recorded - timedelta(microseconds=1)) == []


@pytest.mark.parametrize("known_at", ["9999-12-31T23:59:59-23:59", "0001-01-01T00:00:00+23:59"])
def test_an_offset_may_reach_past_the_calendar(case, known_at):
    reply = case.worker.get("/v1/persons", params={"known_at": known_at, "limit": 1})
    assert reply.status_code == 200 or reply.json()["field"] == "known_at"
