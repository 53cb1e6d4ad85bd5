"""Proposals."""

from uuid import UUID

from tessera.http.responses import Response
from tessera.http.routing import get, post
from tessera.http.service import Store
from tessera.http.structs.casework import Acceptance, ProposalFilter, QueuedProposal, Rejected, Rejection
from tessera.http.structs.common import Page
from tessera.http.structs.facts import Preview, Previewing, Recorded


@get("/v1/proposals")
async def list_proposals(query: ProposalFilter, store: Store) -> Response[Page[QueuedProposal]]:
    """List the proposals that await a worker, oldest first."""
    return await store.call("list_proposals", query)


@post("/v1/proposals/{proposal_id:uuid}/accept", other_replies={200: Preview})
async def accept_proposal(
    proposal_id: UUID, query: Previewing, data: Acceptance | None, store: Store
) -> Response[Recorded]:
    """Accept a proposal, as it is or with another value or window.

    It becomes the worker's own change, tiled against the timeline as it is now.
    """
    return await store.call("accept_proposal", data, query, proposal_id=proposal_id)


@post("/v1/proposals/{proposal_id:uuid}/reject")
async def reject_proposal(proposal_id: UUID, data: Rejection, store: Store) -> Response[Rejected]:
    """Reject a proposal, with a reason."""
    return await store.call("reject_proposal", data, proposal_id=proposal_id)
