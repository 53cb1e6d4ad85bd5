"""Input far past each stated limit is refused, by a service and a database that are capped."""

import json
import re
from contextlib import closing
from pathlib import Path
from uuid import uuid4

import psutil
import pytest

from tests.security.functions import STAFF
from tests.support.cases import VALUES, Case, claim_of
from tests.support.servers import Server

MEBIBYTE = 2**20
MORE_MEMORY = 512 * MEBIBYTE
# Of the processor, so that a busy machine changes nothing.
MORE_SECONDS = 20
CLAIM = claim_of(VALUES["income"])
CLAIMS = "POST /v1/persons/{person}/income/claims"
HUGE = "x" * 1_000_000


def endless():
    for _ in range(64):
        yield b" " * MEBIBYTE


def wage(**fields):
    return CLAIM | {"value": VALUES["income"] | fields}


def member(**fields):
    return claim_of({"relationship": "self"}, person={"first_name": "A", "last_name": "B"}, **fields)


def nested(depth):
    return b'{"items": [{"value": ' + b'{"a":' * depth + b"1" + b"}" * depth + b"}]}"


def closes(how_many):
    return [{"action": "close", "fact_id": str(uuid4())}] * how_many


BATCH, FINALIZE = "POST /v1/claims/batch", f"PUT /v1/finalizations/{uuid4()}"
# The request, what makes its body, and the refusal.
PAST_A_LIMIT = {
    "a body": (CLAIMS, endless, "body_too_large"),
    "a batch's body": (BATCH, endless, "body_too_large"),
    "a batch": (BATCH, lambda: {"items": closes(200_000)}, "too_many_items"),
    "a batch read": (
        "POST /v1/persons/batch",
        lambda: {"person_ids": [str(uuid4())] * 25_000},
        "too_many_items",
    ),
    "members": (FINALIZE, lambda: {"members": [member()] * 5000}, "too_many_items"),
    "members' facts": (FINALIZE, lambda: {"members": [member(income=[CLAIM] * 900)] * 6}, "too_many_items"),
    "a page": ("GET /v1/persons?limit=1001", None, "invalid_field"),
    "months": ("GET /v1/households/{household}/months?from=1850-01&to=2199-12", None, "range_too_long"),
    "parameters": ("GET /v1/persons?" + "a=&" * 5000, None, "invalid_field"),
    "a name": ("POST /v1/persons", lambda: {"first_name": HUGE, "last_name": "B"}, "too_long"),
    "a search": ("POST /v1/persons/search", lambda: {"external_id": "e\u0301" * 100_000}, "too_long"),
    "a text": (CLAIMS, lambda: wage(employer=" " * 999_000 + "x" * 501), "too_long"),
    "a note": (CLAIMS, lambda: CLAIM | {"note": HUGE}, "too_long"),
    "a code": (CLAIMS, lambda: CLAIM | {"source": HUGE}, "unknown_code"),
    "money": (CLAIMS, lambda: wage(amount="9" * 1_000_000), "invalid_money"),
    "a quantity": (CLAIMS, lambda: wage(hours_per_week="1" * 1_000_000), "invalid_field"),
    "a date": (CLAIMS, lambda: CLAIM | {"valid_from": "2200-01-01"}, "date_out_of_range"),
    "nesting": (BATCH, lambda: nested(1_000_000), "malformed_body"),
    "tiny parts": (BATCH, lambda: b'{"items": [' + b"[]," * 5_000_000 + b"[]]}", "invalid_field"),
}


def spent(process):
    return sum(process.cpu_times()[:2])


def peak_memory(process):
    return 1024 * int(re.search(r"VmHWM:\s+(\d+)", Path(f"/proc/{process.pid}/status").read_text())[1])


@pytest.fixture(scope="module")
def capped(module_store):
    """The kernel ends a worker that passes its caps. The one backend is another user's, so it is measured."""
    environment = module_store.environment | {"TESSERA_POOL_SIZE": 1}
    with Server(environment, store=module_store) as server, closing(Case(server)) as case:
        workers = psutil.Process(server.process.pid).children(recursive=True)
        for worker in workers:
            worker.rlimit(psutil.RLIMIT_DATA, (worker.memory_info().data + MORE_MEMORY,) * 2)
            worker.rlimit(psutil.RLIMIT_CPU, (int(spent(worker)) + MORE_SECONDS,) * 2)
        pids = module_store.superuser().column("""
            select pid from pg_stat_activity
            where datname = current_database() and application_name = 'tessera'""")
        assert workers and pids
        yield case, [psutil.Process(pid) for pid in pids]


@pytest.mark.parametrize("limit", PAST_A_LIMIT)
def test_input_past_a_limit_is_refused(capped, limit):
    (case, backends), (request, make_body, code) = capped, PAST_A_LIMIT[limit]
    method, path = request.split()
    body = make_body and make_body()
    reply = case.server.client(*STAFF).request(
        method,
        path.format(person=case.person_id, household=case.household_id),
        content=json.dumps(body) if isinstance(body, dict) else body,
    )
    assert reply.status_code in (400, 413, 422), reply.text[:300]
    assert reply.json()["code"] == code
    assert len(reply.content) < 1000
    assert all(peak_memory(b) < MORE_MEMORY and spent(b) < MORE_SECONDS for b in backends)
