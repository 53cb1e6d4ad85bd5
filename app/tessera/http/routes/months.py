"""Months, and how they have changed."""

from uuid import UUID

from tessera.http.diff_csv import CSV, caseload_csv, household_csv
from tessera.http.responses import JSON, Response
from tessera.http.routing import get
from tessera.http.service import Store
from tessera.http.structs.months import CaseloadDiff, CaseloadQuery, Diff, DiffQuery, Months, MonthsQuery


@get("/v1/households/{household_id:uuid}/months")
async def list_months(household_id: UUID, query: MonthsQuery, store: Store) -> Response[Months]:
    """Add up a household's income, expenses and assets for each of up to 120 months.

    These are sums of facts, not eligibility rules.
    """
    return await store.call("household_months", query, household_id=household_id)


@get("/v1/households/{household_id:uuid}/diff", media_types=(JSON, CSV))
async def diff_household(household_id: UUID, query: DiffQuery, store: Store) -> Response[Diff]:
    """List the months that have changed since a moment: by how much, and through which changes."""
    if query.format == "csv":
        return await household_csv(store, query, household_id)
    return await store.call("household_diff", query, household_id=household_id, format=None)


@get("/v1/diff", media_types=(JSON, CSV))
async def diff_caseload(query: CaseloadQuery, store: Store) -> Response[CaseloadDiff]:
    """List the households that have had a past month changed since a moment.

    It covers the 120 months that have begun, unless told otherwise. The CSV holds every page.
    """
    if query.format == "csv":
        return await caseload_csv(store, query)
    return await store.call("caseload_diff", query, format=None)
