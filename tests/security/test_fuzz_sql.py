"""Any value of an argument's type gets an answer or a registered error, which repeats no value."""

from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.security.functions import code_of
from tests.security.plants import MISFIT, found_in, places_in, replaced

_MOMENTS = ["infinity", "-infinity", "4713-01-01 BC", "0001-01-01", "1850-01-01", "2199-12-31", "9999-12-31"]
EDGES = {
    "text": ["", " ", MISFIT, MISFIT * 200, "%s{}\\'(", "0000-00", "9999-12"],
    "uuid": ["00000000-0000-0000-0000-000000000000", "ffffffff-ffff-ffff-ffff-ffffffffffff"],
    "date": [*_MOMENTS, "5874897-12-31"],
    "timestamp with time zone": [*_MOMENTS, "294276-12-31"],
    "interval": ["0", "-1 day", "178000000 years", "-178000000 years"],
    "boolean": [True, False],
    "integer": [0, -1, 1, 100_000, 2**31 - 1, -(2**31)],
    "bigint": [0, -1, 2**63 - 1, -(2**63)],
    "numeric": ["NaN", "Infinity", "-Infinity", "1e131071", "1e-16383", "-100", "0"],
    "regclass": ["pg_class", "pg_class_oid_index"],
    "uuid[]": [(), (None,), "{{00000000-0000-0000-0000-000000000000},{null}}", "[5:5]={null}"],
    "text[]": [(), (None,), (MISFIT,), ("*", "%"), "{{a},{b}}"],
    "jsonb": [MISFIT, "", 10**30, -1, 1.5, True, [], {}, [None], [MISFIT], [[]], [{}], {MISFIT: MISFIT}],
}
TEXT = st.text(st.characters(codec="utf-8", exclude_characters="\0"), max_size=12)
JSON = st.recursive(
    st.none() | st.integers() | TEXT | st.dates().map(str) | st.sampled_from(EDGES["jsonb"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(TEXT, inner, max_size=3),
    max_leaves=4,
)
ANY = {
    "text": TEXT,
    "date": st.dates(),
    "timestamp with time zone": st.datetimes(),
    "integer": st.integers(-(2**31), 2**31 - 1),
    "bigint": st.integers(-(2**63), 2**63 - 1),
    "numeric": st.decimals(allow_nan=False),
    "jsonb": JSON,
}


@pytest.fixture(scope="module")
def judge(functions):
    """Says what is wrong with the outcome of a call, if anything."""
    registry = dict(functions.session.rows("select code, sqlstate from tessera.error_codes"))
    functions.session.execute("set statement_timeout = '30s'")

    def fault_of(outcome):
        code = code_of(outcome)
        if code and registry.get(code) != outcome.sqlstate:
            return code.splitlines()[0]
        if code and found_in([str(outcome), outcome.diag.context]):
            return f"{code} repeats a value"
        return None

    return fault_of


def edges_of(functions, name):
    """One change at a time to a working call: each edge of each argument, and of each part of its JSON."""
    for argument, sql_type in functions.types[name].items():
        for edge in [None, *EDGES[sql_type]]:
            yield {argument: edge}
        if sql_type == "jsonb":
            document = functions.working[name].get(argument)
            for path in list(places_in(document))[1:]:
                for edge in (None, MISFIT, 10**30, [], {MISFIT: 1}):
                    yield {argument: replaced(document, path, edge)}


def test_the_edges_of_every_argument(functions, judge, soak):
    faults, calls = {}, 0
    for name, working in functions.working.items():
        with functions.ready_for(name):
            for changes in edges_of(functions, name):
                calls += 1
                if fault := judge(functions.outcome(*functions.statement(name, working | changes))):
                    faults.setdefault(f"{name}({', '.join(changes)}): {fault[:90]}", str(changes)[:200])
    assert not faults, "\n".join(f"{fault} <- {changes}" for fault, changes in faults.items())
    soak.count("SQL functions", len(functions.working))
    soak.count("calls with one argument at an edge", calls)


def values_for(functions, name, argument):
    sql_type = functions.types[name][argument]
    choices = [st.sampled_from([None, *EDGES[sql_type]]), ANY.get(sql_type, st.nothing())]
    if sql_type == "uuid":
        choices.append(
            st.sampled_from(
                [
                    value
                    for key, value in functions.known.items()
                    if key.endswith("_id") and key != "external_id"
                ]
            )
        )
    elif sql_type == "jsonb" and (document := functions.working[name].get(argument)):
        choices.append(
            st.builds(replaced, st.just(document), st.sampled_from(list(places_in(document))), JSON)
        )
    return st.one_of(choices)


def test_any_arguments(functions, judge, seeded, soak):
    answered = Counter()

    @seeded(quick=300, long=5000)
    @given(st.data())
    def call_one(data):
        name = data.draw(st.sampled_from([name for name, types in functions.types.items() if types]))
        arguments = data.draw(st.lists(st.sampled_from(list(functions.types[name])), min_size=1, max_size=3))
        changes = {
            argument: data.draw(values_for(functions, name, argument), label=argument)
            for argument in arguments
        }
        outcome = functions.attempt(name, changes)
        assert judge(outcome) is None
        answered[code_of(outcome) is None] += 1

    call_one()
    assert answered[True] and answered[False]
    soak.count("calls with random arguments", answered.total())
