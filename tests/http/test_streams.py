"""Rows as they come, and background tasks: the parts of the framework that a plain route does not use."""

import asyncio
from contextlib import aclosing

import pytest

from tessera.database.calls import AsyncDatabase, Database
from tessera.http import service
from tessera.http.responses import Stream
from tessera.problems import Problem

NUMBERS = """
    create function tessera.numbers(count integer, tags text[] default '{}') returns setof text
    language sql as 'select concat(generate_series(1, count), array_to_string(tags, ''|''))';
    grant execute on function tessera.numbers to public"""


@pytest.fixture(scope="module")
def settings(module_store):
    module_store.superuser().execute(NUMBERS)
    return module_store.settings(TESSERA_POOL_SIZE="1")


def test_an_operator_streams_rows_and_a_tuple_is_an_array(settings):
    with Database(settings) as database:
        assert list(database.stream("numbers", count=2)) == ["1", "2"]
        assert list(database.stream("numbers", count=1, tags=('a"b', "c\\,{d}", "NULL"))) == [
            '1a"b|c\\,{d}|NULL'
        ]


async def send_stream(database, function, arguments, leave_after=None):
    """The body that a client gets, who may hang up after some chunks."""
    sent, left = [], asyncio.Event()

    async def lines():
        async with aclosing(database.stream(function, arguments)) as rows:
            async for row in rows:
                yield f"{row}\n".encode()
                await asyncio.sleep(0)

    async def receive():
        await left.wait()
        return {"type": "http.disconnect"}

    async def send(message):
        sent.append(message.get("body", b""))
        if len(sent) == leave_after:
            left.set()

    stream = await Stream.start(lines(), "text/plain")
    stream.status = 200
    await stream.send({"type": "http"}, receive, send, b"id")
    return b"".join(sent)


def test_a_stream_gives_its_connection_back_however_it_ends(settings):
    async def scenario():
        database = AsyncDatabase(settings)
        async with database.pool:
            with pytest.raises(Problem, match="may not"):
                await send_stream(database, "list_persons", {})
            assert 0 < len(await send_stream(database, "numbers", {"count": 10**6}, leave_after=3)) < 100
            assert await send_stream(database, "numbers", {"count": 3}) == b"1\n2\n3\n"

    asyncio.run(scenario())


def test_a_repeating_task_outlives_a_failure_and_ends_with_the_service(settings, monkeypatch, capsys):
    monkeypatch.setattr(service, "_LIFESPANS", [])
    runs = asyncio.Queue()

    @service.every(0.001)
    async def stumble(_):
        runs.put_nowait(asyncio.current_task())
        raise ValueError("Zephyrine")

    async def scenario():
        async with service.Service(settings).running():
            await runs.get()
            task = await runs.get()
        assert task.cancelled()

    asyncio.run(scenario())
    logged = capsys.readouterr().err
    assert '"task":"stumble","error":"ValueError"' in logged
    assert "Zephyrine" not in logged
