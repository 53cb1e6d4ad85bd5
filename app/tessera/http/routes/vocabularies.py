"""Vocabularies."""

from tessera.http.responses import Response
from tessera.http.routing import delete, get, post
from tessera.http.service import Store
from tessera.http.structs.common import Page
from tessera.http.structs.vocabularies import NewCode, VocabularyCode


@get("/v1/vocabularies")
async def list_vocabularies(store: Store) -> Response[Page[VocabularyCode]]:
    """List every code of every vocabulary, retired ones too."""
    return await store.call("list_vocabularies")


@post("/v1/vocabularies/{vocabulary:str}/codes", status=201, keyed=False)
async def add_code(vocabulary: str, data: NewCode, store: Store) -> Response[VocabularyCode]:
    """Add a code to a vocabulary."""
    return await store.call("add_code", data, vocabulary=vocabulary)


@delete("/v1/vocabularies/{vocabulary:str}/codes/{code:str}", keyed=False)
async def retire_code(vocabulary: str, code: str, store: Store) -> Response[VocabularyCode]:
    """Retire a code.

    New claims cannot use it. Facts that have it keep it.
    """
    return await store.call("retire_code", vocabulary=vocabulary, code=code)
