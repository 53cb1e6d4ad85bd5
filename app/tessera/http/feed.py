"""Keeping the ledger sequenced, and waiting for it to grow."""

import asyncio
from time import monotonic

import msgspec

from tessera.database.calls import AsyncDatabase

# A NOTIFY in each write would halve the write rate, so waiting is polling.
_POLL_SECONDS = 0.1


class Progress(msgspec.Struct):
    """What a waiting reader needs of a page. The events stay as the bytes that they are."""

    items: list[msgspec.Raw]
    next: int | None
    resume_after: int
    resume_after_id: str | None


class Sequencer:
    """One for each worker. However many readers wait, they share one poll and hold no connection."""

    def __init__(self, database: AsyncDatabase) -> None:
        self._database = database
        self._turn = asyncio.Lock()
        self._head = 0
        self._asked_at = float("-inf")

    async def catch_up(self, since: float) -> int:
        """The head, once all that was committed by that monotonic time has its position."""
        async with self._turn:
            while self._asked_at < since:
                asked_at = monotonic()
                outcome = msgspec.json.decode(await self._database.call("sequence_ledger", {}))
                self._head = outcome["head"]
                if not outcome["more"]:
                    self._asked_at = asked_at
            return self._head

    async def wait_past(self, position: int, deadline: float) -> None:
        while (left := deadline - monotonic()) > 0:
            await asyncio.sleep(min(left, _POLL_SECONDS))
            if await self.catch_up(monotonic() - _POLL_SECONDS) != position:
                return
