import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.cases import VALUES, claim_of


def raises_for(person_ids):
    return [claim_of(VALUES["income"], kind="income", person_id=person_id) for person_id in person_ids]


@pytest.fixture
def persons(store):
    query = "select tessera.create_person('Ada', 'O') ->> 'id' from generate_series(1, 300)"
    return store.superuser().column(query)


def test_a_refusal_lists_each_item_over_http_and_the_cli(server, cli):
    worker = server.client("worker")
    ada = worker.ok("POST", "/v1/persons", {"first_name": "Ada", "last_name": "O"})["id"]
    (good,) = raises_for([ada])
    items = [good, good | {"valid_from": "soon"}, good | {"value": VALUES["income"] | {"amount": 15.5}}]
    reply = worker.post("/v1/claims/batch", json={"items": items})
    assert reply.status_code == 422
    assert [(e["index"], e["field"]) for e in reply.json()["errors"]] == [
        (1, "valid_from"),
        (2, "value.amount"),
    ]
    complaint = cli("batch", "-", input=json.dumps(items)).stderr
    assert "item 1: valid_from" in complaint and "item 2: value.amount" in complaint
    assert worker.ok("GET", f"/v1/persons/{ada}/income")["items"] == []
    assert "accepted_verified" in cli("batch", "-", input=json.dumps([good])).stdout


def test_batches_that_name_persons_in_opposite_orders_both_finish(store, persons):
    holder, *rivals = (store.caller("worker", autocommit=place > 0) for place in range(3))
    holder.call("claim_batch", items=raises_for(persons[10:11]))
    with ThreadPoolExecutor(2) as pool:
        orders = (persons[:20], persons[19::-1])
        replies = [
            pool.submit(r.call, "claim_batch", items=raises_for(o))
            for r, o in zip(rivals, orders, strict=True)
        ]
        store.wait_until_blocked(count=2)
        holder.commit()
        assert [len(reply.result()["items"]) for reply in replies] == [20, 20]


def test_a_third_large_batch_waits_before_it_takes_any_lock(store, persons):
    holder, first, second, third = (store.caller("worker", autocommit=place > 0) for place in range(4))
    holder.call("claim_batch", items=raises_for(persons[:1]))
    held = "select count(*) from pg_locks where pid = %s and locktype = 'advisory' and granted"
    with ThreadPoolExecutor(3) as pool:
        replies = []
        for session in (first, second, third):
            replies.append(pool.submit(session.call, "claim_batch", items=raises_for(persons)))
            store.wait_until_blocked(session)
        assert [store.superuser().value(held, s.pid) > 0 for s in (first, second, third)] == [
            True,
            True,
            False,
        ]
        holder.commit()
        assert [len(reply.result()["items"]) for reply in replies] == [300] * 3


def test_a_mass_change_builds_on_a_correction_in_flight_and_its_twin_adds_nothing(store):
    worker = store.caller("worker", autocommit=False)
    ada = worker.call("create_person", first_name="Ada", last_name="O")["id"]
    claim = claim_of(VALUES["income"], kind="income", person_id=ada)
    fact_id = worker.call("claim", **claim)["fact_id"]
    worker.commit()
    worker.call("claim", **claim | {"fact_id": fact_id, "value": VALUES["income"] | {"amount": "2000.00"}})
    rise = "call tessera.mass_change('rise', 'income', '{}', '2027-01-01', percent => 10)"
    with ThreadPoolExecutor(2) as pool:
        runs = [pool.submit(store.superuser().value, rise) for _ in range(2)]
        store.wait_until_blocked(count=2)
        worker.commit()
        assert [run.result()["changed"] for run in runs] == [1, 1]
    amounts = store.superuser().column("select value ->> 'amount' from tessera.timeline(%s)", fact_id)
    assert amounts == ["2000.00", "2200.00"]
